//! The logarithm of the gamma function. See Note [Derivatives by order].

use core::f64::consts::PI;

use super::recurrences::riccati;
use crate::scalar::Real;

/// The Bernoulli numbers B₂, B₄ and so on, for Stirling's series.
const BERNOULLI: [f64; 8] =
    [1.0 / 6.0, -1.0 / 30.0, 1.0 / 42.0, -1.0 / 30.0, 5.0 / 66.0, -691.0 / 2730.0, 7.0 / 6.0, -3617.0 / 510.0];

/// From here on, those terms give digamma to the last bit.
const LARGE: f64 = 10.0;

/// The positive zero of digamma, as a sum.
const ROOT: [f64; 2] = [1.461_632_144_968_362_2, 9.549_995_429_965_697e-17];

#[inline]
pub(crate) fn ln_gamma(order: usize, x: f64) -> f64 {
    if order == 0 { libm::lgamma(x) } else { digamma(order - 1, x) }
}

#[inline]
pub(crate) fn digamma(order: usize, x: f64) -> f64 {
    let sign = if order.is_multiple_of(2) { -1.0 } else { 1.0 };
    match order {
        _ if x == 0.0 => sign * pole(order, x),
        _ if x < 0.0 => -sign * digamma(order, 1.0 - x) - cotangent(order, x),
        0 if x < LARGE => from_root(x),
        0 => Real::ln(x) - 0.5 / x - stirling(1.0 / (x * x), 0.0).0,
        _ => sign * sum_of_poles(order, x),
    }
}

/// `order! / x^(order + 1)`, of which either part may overflow alone.
#[inline]
fn pole(order: usize, x: f64) -> f64 {
    (1..=order).fold(x.recip(), |product, k| product * (k as f64 / x))
}

/// The sum of [`pole`] at `x`, `x + 1` and so on for ever, by the Euler-Maclaurin formula.
#[inline]
fn sum_of_poles(order: usize, x: f64) -> f64 {
    let n = order as f64;
    let steps = (LARGE + 2.0 * n + 1.0 - x) as usize;
    let far = x + steps as f64;
    let (mut factor, mut correction) = (1.0, 0.0);
    for (bernoulli, k) in BERNOULLI.into_iter().zip((2..).step_by(2).map(f64::from)) {
        factor *= (n + k - 2.0) * (n + k - 1.0) / ((k - 1.0) * k * far * far);
        correction += bernoulli * factor;
    }
    let tail = pole(order - 1, far) * (1.0 + (0.5 * n / far + correction));
    (0..steps).rev().fold(tail, |sum, step| sum + pole(order, x + step as f64))
}

/// The sum `s(u)` of `B₂ₖ uᵏ / 2k`, and the divided difference `(s(u) - s(v)) / (u - v)`.
#[inline(always)]
fn stirling(u: f64, v: f64) -> (f64, f64) {
    BERNOULLI.iter().enumerate().rev().fold((0.0, 0.0), |(sum, difference), (index, bernoulli)| {
        let inner = sum + bernoulli / (2 * index + 2) as f64;
        (inner * u, difference * v + inner)
    })
}

/// Digamma less its value at the root. Each term then has the distance from the root as a factor, and none cancels.
#[inline]
fn from_root(x: f64) -> f64 {
    let (distance, a, b) = ((x - ROOT[0]) - ROOT[1], x + LARGE, ROOT[0] + LARGE);
    let (u, v) = (1.0 / (a * a), 1.0 / (b * b));
    let tail = Real::ln_1p(distance / b) + distance * (0.5 / (a * b) + (a + b) * u * v * stirling(u, v).1);
    (0..LARGE as u32).rev().map(f64::from).fold(tail, |sum, step| sum + distance / ((x + step) * (ROOT[0] + step)))
}

/// A derivative of `π cot(πx)`. At a pole it is NaN, unless both sides agree.
#[inline]
fn cotangent(order: usize, x: f64) -> f64 {
    let offset = x - Real::round(x);
    let value = match offset.abs() {
        0.0 => return if order.is_multiple_of(2) { f64::NAN } else { f64::NEG_INFINITY },
        ..0.25 => PI / Real::tan(PI * offset),
        _ => PI * Real::tan(PI * (0.5_f64.copysign(offset) - offset)),
    };
    riccati(order, value, -(PI * PI + value * value))
}
