//! `nalgebra`'s types in differentiated code.

mod constants;
mod geometry;
mod matrices;
mod programs;
mod rotations;
mod short_cuts;

#[track_caller]
fn assert_near(actual: &[f64], expected: &[f64], tolerance: f64) {
    let is_near = |(a, b): (&f64, &f64)| (a - b).abs() <= tolerance;
    assert!(
        actual.len() == expected.len() && actual.iter().zip(expected).all(is_near),
        "{actual:?} is not {expected:?}"
    );
}

/// Holds a function of a slice to differences: its gradient to those of its value, and its Hessian to those of its gradient.
macro_rules! assert_two_orders {
    ($function:path, $point:expr) => {{
        let point: &[f64] = &$point;
        let (value, gradient) = cotangent::value_and_gradient!($function, point);
        assert_eq!(value, $function(point));
        let hessian = cotangent::hessian!($function, point);
        for k in 0..point.len() {
            const STEP: f64 = 1e-4;
            let [above, below] = [STEP, -STEP].map(|step| {
                let mut moved = point.to_vec();
                moved[k] += step;
                cotangent::value_and_gradient!($function, &moved[..])
            });
            $crate::assert_near(&[gradient[k]], &[(above.0 - below.0) / (2.0 * STEP)], 1e-5);
            let row: Vec<_> = above.1.iter().zip(&below.1).map(|(a, b)| (a - b) / (2.0 * STEP)).collect();
            $crate::assert_near(hessian.row(k), &row, 1e-5);
        }
    }};
}
use assert_two_orders;
