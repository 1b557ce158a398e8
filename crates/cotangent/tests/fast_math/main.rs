//! `#[differentiable(fast_math)]`: its bounds, where it holds, and its derivatives.

mod accuracy;
mod extremes;
#[path = "../common/points.rs"]
mod points;
mod scope;
mod sums;

use points::point;

#[track_caller]
fn assert_close(got: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(got.len(), expected.len());
    for (at, (got, expected)) in got.iter().zip(expected).enumerate() {
        assert!((got - expected).abs() <= tolerance * expected.abs(), "entry {at} is {got}, not {expected}");
    }
}
