//! The compiled tier, against closed forms and finite differences.

#[path = "../common/allocations.rs"]
mod allocations;
mod audit;
mod boundary;
mod constructs;
#[path = "../common/differences.rs"]
mod differences;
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
#[path = "../common/points.rs"]
mod points;
mod traffic;

use differences::differences;
use points::point;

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

#[track_caller]
fn assert_close(got: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(got.len(), expected.len());
    for (at, (got, expected)) in got.iter().zip(expected).enumerate() {
        assert!((got - expected).abs() <= tolerance * expected.abs().max(1.0), "entry {at} is {got}, not {expected}");
    }
}
