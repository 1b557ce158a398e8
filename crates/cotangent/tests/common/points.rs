//! Where to take derivatives.

/// Distinct numbers between 0.2 and 1.2.
pub fn point(length: usize) -> Vec<f64> {
    (0..length).map(|at| 0.7 + 0.5 * (1.0 + 2.3 * at as f64).sin()).collect()
}
