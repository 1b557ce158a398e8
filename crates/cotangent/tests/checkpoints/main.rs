//! Checkpoints, against closed forms and finite differences.

#[path = "../common/differences.rs"]
mod differences;
#[path = "../common/points.rs"]
mod points;
mod sweeps;
mod tape;

use differences::differences;
use points::point;

#[track_caller]
fn assert_close(got: &[f64], expected: &[f64]) {
    assert_eq!(got.len(), expected.len());
    for (at, (got, expected)) in got.iter().zip(expected).enumerate() {
        assert!((got - expected).abs() <= 1e-6 * expected.abs().max(1.0), "entry {at} is {got}, not {expected}");
    }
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
