//! The integrals of the bell curve. See Note [Derivatives by order].

use core::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};

use super::recurrences::{of_logarithm, with_scratch};
use crate::scalar::Real;

const FRAC_1_SQRT_TAU: f64 = 0.398_942_280_401_432_7;

/// Beyond this, the bell and all its derivatives have underflowed.
const REACH: f64 = 60.0;

#[inline]
pub(crate) fn erf(order: usize, x: f64) -> f64 {
    if order == 0 { libm::erf(x) } else { FRAC_2_SQRT_PI * bell(order - 1, 2.0, x) }
}

#[inline]
pub(crate) fn erfc(order: usize, x: f64) -> f64 {
    if order == 0 { libm::erfc(x) } else { -erf(order, x) }
}

#[inline]
pub(crate) fn normal_cdf(order: usize, x: f64) -> f64 {
    if order > 0 {
        return FRAC_1_SQRT_TAU * bell(order - 1, 1.0, x);
    }
    let scaled = -x * FRAC_1_SQRT_2;
    let rough = 0.5 * libm::erfc(scaled);
    if !(1.0..REACH).contains(&scaled) {
        return rough;
    }
    // The tail falls as `exp(-scaled²)`, which magnifies the rounding of `scaled`.
    let ([wanted, wanted_rest], [got, got_rest]) = (square(x), square(scaled));
    rough - rough * ((0.5 * wanted - got) + (0.5 * wanted_rest - got_rest))
}

#[inline]
pub(crate) fn ln_normal_cdf(order: usize, x: f64) -> f64 {
    // The direct form is quicker. It serves until it nearly underflows, or until it starts to cancel.
    let start_of_tail = match order {
        0 | 1 => -30.0,
        2 => -2.5,
        _ => -1.0,
    };
    if x < start_of_tail {
        return in_lower_tail(order, x);
    }
    match order {
        0 if x > 0.0 => Real::ln_1p(-normal_cdf(0, -x)),
        0 => Real::ln(normal_cdf(0, x)),
        _ => with_scratch(order, |ratios| {
            let value = normal_cdf(0, x);
            ratios.iter_mut().zip(1..).for_each(|(ratio, order)| *ratio = normal_cdf(order, x) / value);
            of_logarithm(ratios)
        }),
    }
}

/// The distribution function is the density times Mills's ratio. The logarithm of the first is a parabola. The second
/// is `1 / (z + r₁)` in Laplace's continued fraction `rₖ = k / (z + rₖ₊₁)`, where `z = -x`, and its derivative of order
/// `k` is `r₁ ⋯ rₖ` times itself.
#[inline]
fn in_lower_tail(order: usize, x: f64) -> f64 {
    // The error of the last term that is used falls as `exp(-2z (√depth - √order))`.
    let root_of_depth = Real::sqrt(order as f64) + 20.0 / -x;
    let depth = (root_of_depth * root_of_depth) as usize + 12;
    with_scratch(order.max(1), |ratios| {
        let mut rest = 0.0;
        for k in (0..depth).rev() {
            rest = (k + 1) as f64 / (rest - x);
            if let Some(ratio) = ratios.get_mut(k) {
                *ratio = rest;
            }
        }
        (1..order).for_each(|k| ratios[k] *= ratios[k - 1]);
        match order {
            0 => -0.5 * x * x + Real::ln(FRAC_1_SQRT_TAU) - Real::ln(rest - x),
            1 => rest - x,
            2 => of_logarithm(ratios) - 1.0,
            _ => of_logarithm(ratios),
        }
    })
}

/// A derivative of `exp(-precision · x² / 2)`, by Hermite's recurrence. The precision is a power of two.
#[inline]
fn bell(order: usize, precision: f64, x: f64) -> f64 {
    if x.abs() > REACH {
        return 0.0;
    }
    let (mut lower, mut polynomial) = (0.0, 1.0);
    for k in 0..order {
        (lower, polynomial) = (polynomial, -precision * (x * polynomial + k as f64 * lower));
    }
    // The exponential comes in halves, since it underflows before its product with the polynomial does.
    let [exponent, rest] = square(x).map(|part| -0.5 * precision * part);
    let half = Real::exp(0.5 * exponent);
    (polynomial + polynomial * rest) * half * half
}

/// `x²` as it is rounded, and what that lost.
fn square(x: f64) -> [f64; 2] {
    let (rounded, head) = (x * x, f64::from(x as f32));
    [rounded, (head * head - rounded) + (x - head) * (x + head)]
}
