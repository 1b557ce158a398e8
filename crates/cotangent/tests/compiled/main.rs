//! The compiled tier, against closed forms and finite differences.

mod allocations;
mod audit;
mod boundary;
mod constructs;
mod duals;
mod enums;
mod explain;
mod lanes;
mod linking;
mod macros;
mod memory;
mod methods;
mod parallel;
mod plain_data;
mod traffic;

/// Checks that a function of a slice is compiled, and that its gradient is that of central differences.
macro_rules! check {
    ($function:path, $point:expr) => {{
        let explanation = cotangent::explain!($function);
        assert_eq!(explanation.tier(), cotangent::Tier::Compiled, "{explanation}");
        let point: &[f64] = &$point;
        let (value, gradient) = cotangent::value_and_gradient!($function, point);
        assert_eq!(value.to_bits(), $function(point).to_bits());
        crate::assert_close(&gradient, &crate::differences($function, point), 1e-6);
    }};
}
use check;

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
fn assert_close(got: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(got.len(), expected.len());
    for (at, (got, expected)) in got.iter().zip(expected).enumerate() {
        assert!((got - expected).abs() <= tolerance * expected.abs().max(1.0), "entry {at} is {got}, not {expected}");
    }
}

/// Distinct numbers between 0.2 and 1.2.
fn point(length: usize) -> Vec<f64> {
    (0..length).map(|at| 0.7 + 0.5 * (1.0 + 2.3 * at as f64).sin()).collect()
}
