//! The reference for a gradient that has no closed form.

/// The gradient by central differences.
pub fn differences(function: impl Fn(&[f64]) -> f64, point: &[f64]) -> Vec<f64> {
    const STEP: f64 = 1e-6;
    let moved = |at: usize, by: f64| {
        let mut point = point.to_vec();
        point[at] += by;
        function(&point)
    };
    (0..point.len()).map(|at| (moved(at, STEP) - moved(at, -STEP)) / (2.0 * STEP)).collect()
}
