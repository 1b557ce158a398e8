//! Hessian-vector products and Hessians, against closed forms.

mod arguments;
mod hessians;
mod sweeps;

#[track_caller]
fn assert_close(got: &[f64], expected: &[f64], tolerance: f64) {
    let size = expected.iter().fold(1.0, |size, entry| entry.abs().max(size));
    let is_close =
        got.len() == expected.len() && got.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance * size);
    assert!(is_close, "got {got:?}, expected {expected:?}");
}

fn point(length: usize, phase: f64) -> Vec<f64> {
    (0..length).map(|index| (phase + 1.7 * index as f64).sin()).collect()
}
