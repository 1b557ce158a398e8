//! Checkpoints, against closed forms and finite differences.

mod sweeps;
mod tape;

fn differences(function: impl Fn(&[f64]) -> f64, point: &[f64]) -> Vec<f64> {
    const STEP: f64 = 1e-6;
    let moved = |at: usize, by: f64| {
        let mut point = point.to_vec();
        point[at] += by;
        function(&point)
    };
    (0..point.len()).map(|at| (moved(at, STEP) - moved(at, -STEP)) / (2.0 * STEP)).collect()
}

#[track_caller]
fn assert_close(got: &[f64], expected: &[f64]) {
    assert_eq!(got.len(), expected.len());
    for (at, (got, expected)) in got.iter().zip(expected).enumerate() {
        assert!((got - expected).abs() <= 1e-6 * expected.abs().max(1.0), "entry {at} is {got}, not {expected}");
    }
}

fn point(length: usize) -> Vec<f64> {
    (0..length).map(|at| 0.7 + 0.5 * (1.0 + 2.3 * at as f64).sin()).collect()
}

/// Holds a function of a slice to differences: as it is called, behind a tape, on the tape alone, and at second order.
macro_rules! check {
    ($function:ident, $length:expr) => {{
        use cotangent::{gradient, hvp, jvp, pullback, value_and_gradient};
        let point = &crate::point($length)[..];
        let expected = crate::differences($function, point);
        let (value, gradient) = value_and_gradient!($function, point);
        assert_eq!(value, $function(point));
        crate::assert_close(&gradient, &expected);

        let mut on_tape = || {
            let (_, back) = pullback!(|x: &[f64]| $function(x) + $function(x), point);
            crate::assert_close(&back(0.5), &expected);
            crate::assert_close(&back(0.5), &expected);
        };
        on_tape();
        cotangent::__private::without_sweeps(&mut on_tape);

        let along = |x: &[f64]| gradient!($function, x).iter().zip(point).map(|(g, v)| g * v).sum();
        crate::assert_close(&[jvp!($function, point => point).1], &[along(point)]);
        let curvature = crate::differences(along, point);
        let mut second_order = || crate::assert_close(&hvp!($function, point => point), &curvature);
        second_order();
        cotangent::__private::without_sweeps(&mut second_order);
    }};
}
use check;
