//! `#[differentiable(fast_math)]`: its bounds, where it holds, and its derivatives.

mod accuracy;
mod extremes;
mod scope;
mod sums;

#[track_caller]
fn assert_close(got: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(got.len(), expected.len());
    for (at, (got, expected)) in got.iter().zip(expected).enumerate() {
        assert!((got - expected).abs() <= tolerance * expected.abs(), "entry {at} is {got}, not {expected}");
    }
}

/// Distinct numbers between 0.2 and 1.2.
fn point(length: usize) -> Vec<f64> {
    (0..length).map(|at| 0.7 + 0.5 * (1.0 + 2.3 * at as f64).sin()).collect()
}
