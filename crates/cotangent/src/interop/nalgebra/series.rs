//! Even functions of an angle, as functions of its square. So they are smooth at 0, where the angle itself has a kink.

use crate::scalar::{Mode, Num, Real, constant};

/// Whether the series below are exact to rounding at this square. Beyond it, closed forms do not cancel badly.
pub fn is_small<F: Real>(square: F) -> bool {
    square.abs() < F::narrow(1.0 / 64.0)
}

/// The alternating series that starts with 1, in which `ratio(k)` takes the size of each coefficient to that of the `k`th.
fn alternating<F: Real, M: Mode>(square: Num<F, M>, ratio: impl Fn(f64) -> f64) -> Num<F, M> {
    let terms = (1..10 + M::ORDER).rev();
    terms.fold(constant(F::ONE), |rest, k| -(rest * square * F::narrow(ratio(k as f64))) + F::ONE)
}

/// `cos θ`, for a small square.
pub fn cosine<F: Real, M: Mode>(square: Num<F, M>) -> Num<F, M> {
    alternating(square, |k| 1.0 / (2.0 * k * (2.0 * k - 1.0)))
}

/// `sin θ / θ`, for any square that is small or positive.
pub fn sine_ratio<F: Real, M: Mode>(square: Num<F, M>) -> Num<F, M> {
    if is_small(square.value) {
        return alternating(square, |k| 1.0 / (2.0 * k * (2.0 * k + 1.0)));
    }
    let angle = square.sqrt();
    angle.sin() / angle
}

/// `atan t / t`, for a small square.
pub fn arctangent_ratio<F: Real, M: Mode>(square: Num<F, M>) -> Num<F, M> {
    alternating(square, |k| (2.0 * k - 1.0) / (2.0 * k + 1.0))
}
