//! The logistic function and its integral. See Note [Derivatives by order].

use super::recurrences::riccati;
use crate::scalar::Real;

#[inline]
pub(crate) fn logistic(order: usize, x: f64) -> f64 {
    let decay = Real::exp(-x.abs());
    let slope = decay / ((1.0 + decay) * (1.0 + decay));
    match order {
        0 => (if x < 0.0 { decay } else { 1.0 }) / (1.0 + decay),
        1 => slope,
        // The function less ½, which would cancel near 0, is half a `tanh`.
        _ => riccati(order, 0.5 * Real::tanh(0.5 * x), slope),
    }
}

#[inline]
pub(crate) fn softplus(order: usize, x: f64) -> f64 {
    match order {
        0 => x.max(0.0) + Real::ln_1p(Real::exp(-x.abs())),
        _ => logistic(order - 1, x),
    }
}
