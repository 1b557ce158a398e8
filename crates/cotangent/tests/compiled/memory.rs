//! What a gradient allocates, and the values of sums that are long enough to be reversed in batches.

use cotangent::{differentiable, gradient, gradient_into, hvp};

use crate::allocations::allocated_by;
use crate::{assert_close, point};

/// `ln Σ exp(w₀ x + scale · y)`
#[differentiable(compiled)]
fn evidence(w: &[f64], scale: f64, samples: &[(f64, f64)]) -> f64 {
    samples.iter().map(|&(x, y)| (w[0] * x + scale * y).exp()).sum::<f64>().ln()
}

#[differentiable(compiled)]
fn with_scratch(w: &[f64], xs: &[f64]) -> f64 {
    let mut total = 0.0;
    for x in xs {
        let terms: Vec<f64> = w.iter().map(|w| (w * x).sin()).collect();
        total += terms.iter().map(|t| t * t).sum::<f64>();
    }
    3.0 * total
}

#[test]
fn a_long_sum_under_a_logarithm_keeps_one_batch() {
    let samples: Vec<(f64, f64)> = point(200_000).chunks(2).map(|pair| (pair[0], pair[1])).collect();
    let (bytes, (dw, d_scale)) = allocated_by(|| gradient!(|w: &[f64], s: f64| evidence(w, s, &samples), &[0.5], -1.0));
    assert!(bytes < 200_000, "{bytes}");

    let weighted = |of: fn(f64, f64) -> f64| samples.iter().map(|&(x, y)| of(x, y) * (0.5 * x - y).exp()).sum::<f64>();
    let total = weighted(|_, _| 1.0);
    assert_close(&[dw[0], d_scale], &[weighted(|x, _| x) / total, weighted(|_, y| y) / total], 1e-11);
}

#[test]
fn the_buffers_of_a_sums_iterations_are_used_again() {
    let (w, xs) = (point(5), point(20_000));
    let (bytes, g) = allocated_by(|| gradient!(|w| with_scratch(w, &xs), &w));
    assert!(bytes < 200_000, "{bytes}");
    let expected: Vec<f64> = w.iter().map(|w| xs.iter().map(|x| 3.0 * x * (2.0 * w * x).sin()).sum()).collect();
    assert_close(&g, &expected, 1e-11);
}

#[test]
fn a_warm_gradient_allocates_nothing() {
    let (w, xs, mut g) = (point(5), point(1000), vec![0.0; 5]);
    let mut run = || allocated_by(|| gradient_into!(with_scratch, &w => &mut g, &xs)).0;
    assert!(run() > 0);
    assert_eq!(run(), 0);
}

#[test]
fn a_warm_hvp_allocates_only_its_product() {
    let samples = vec![(0.5, 0.25); 5000];
    let product = || hvp!(|w: &[f64]| evidence(w, 2.0, &samples), &[1.0; 8] => [1.0; 8]);
    product();
    assert_eq!(allocated_by(product).0, size_of::<[f64; 8]>());
}

#[test]
fn a_second_order_tape_is_used_again() {
    let product = || hvp!(|x: f64| (0..10_000).fold(x, |y: f64, _| (x * y).cos()), 0.5 => 1.0);
    product();
    assert_eq!(allocated_by(product).0, 0);
}
