//! Recurrences that give a derivative from the lower ones.

/// Lends `count` zeros. No practical order needs the heap.
pub(super) fn with_scratch(count: usize, work: impl FnOnce(&mut [f64]) -> f64) -> f64 {
    match [0.0; 12].get_mut(..count) {
        Some(few) => work(few),
        None => work(&mut alloc::vec![0.0; count]),
    }
}

/// The sum of `(n choose k) · term(k)` over `k < count`.
fn binomial_sum(n: usize, count: usize, term: impl Fn(usize) -> f64) -> f64 {
    let (mut sum, mut weight) = (0.0, 1.0);
    for k in 0..count {
        sum += weight * term(k);
        weight = weight * (n - k) as f64 / (k + 1) as f64;
    }
    sum
}

/// A derivative of a function `v` for which `v' + v²` is constant, from its value and its slope.
#[inline]
pub(super) fn riccati(order: usize, value: f64, slope: f64) -> f64 {
    with_scratch(order + 2, |v| {
        (v[0], v[1]) = (value, slope);
        for n in 1..order {
            v[n + 1] = -binomial_sum(n, n + 1, |k| v[k] * v[n - k]);
        }
        v[order]
    })
}

/// The last derivative of `ln f`, from the first, second and further derivatives of `f`, each over `f`.
#[inline]
pub(super) fn of_logarithm(ratios: &[f64]) -> f64 {
    with_scratch(ratios.len(), |logarithmic| {
        for n in 0..ratios.len() {
            logarithmic[n] = ratios[n] - binomial_sum(n, n, |k| logarithmic[k] * ratios[n - 1 - k]);
        }
        logarithmic[ratios.len() - 1]
    })
}
