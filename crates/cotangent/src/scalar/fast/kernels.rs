//! Elementary functions from arithmetic, selections and shifts alone. Each works in `f64`, to the precision of `F`.
//!
//! Note [Fast polynomials]
//! Each function reduces its argument to a short interval, and writes the first terms of its series exactly, so that it
//! is right at zero. A polynomial stands for the rest. It interpolates that remainder at the Chebyshev nodes of the
//! interval, widened by 0.01%; the fit was made with 60 digits and then rounded. No product is fused with a sum, so the
//! bits are the same on every processor and in every lane.

use core::f64::consts::{FRAC_1_SQRT_2, FRAC_2_PI, LOG2_E};
use core::hint::select_unpredictable as select;

use crate::scalar::Real;

/// Coefficients for each width, the constant one first. See Note [Fast polynomials].
struct Polynomial<const DOUBLE: usize, const SINGLE: usize>([f64; DOUBLE], [f64; SINGLE]);

/// `(eʳ - 1 - r) / r²`, for `|r| ≤ ln 2 / 2`.
const EXP: Polynomial<10, 6> = Polynomial(
    [
        0.5000000000000001,
        0.16666666666666669,
        0.04166666666662413,
        0.008333333333330062,
        0.0013888888917213717,
        0.00019841269863053618,
        2.4801521295954376e-5,
        2.7557268459997064e-6,
        2.7620088445409746e-7,
        2.510038549551032e-8,
    ],
    [
        0.500000001346581,
        0.16666666681623232,
        0.041666464925285904,
        0.0083333109254809,
        0.0013933649996309251,
        0.00019890990824673654,
    ],
);

/// `(2 atanh s - 2s) / s³` in `s²`, for `|s| ≤ 3 - 2√2`.
const ATANH: Polynomial<7, 3> = Polynomial(
    [
        0.666666666666667,
        0.39999999999899444,
        0.2857142862600327,
        0.22222211130259878,
        0.18182889455674947,
        0.15331710618210767,
        0.14616585424888667,
    ],
    [0.6666668504515603, 0.39988778282162807, 0.29580053043188476],
);

/// `(sin r - r) / r³` in `r²`, for `|r| ≤ π / 4`.
const SIN: Polynomial<6, 4> = Polynomial(
    [
        -0.16666666666666666,
        0.008333333333330946,
        -0.0001984126983675497,
        2.755731610068303e-6,
        -2.5051131455427946e-8,
        1.591810123027412e-10,
    ],
    [-0.16666666663853044, 0.008333331873837089, -0.00019840086263755443, 2.7249864655139585e-6],
);

/// `(cos r - 1 + r² / 2) / r⁴` in `r²`, for `|r| ≤ π / 4`.
const COS: Polynomial<6, 3> = Polynomial(
    [
        0.041666666666666664,
        -0.0013888888888887395,
        2.4801587298763433e-5,
        -2.7557317270560326e-7,
        2.0876146024689747e-9,
        -1.1382614868556325e-11,
    ],
    [0.04166666465830042, -0.0013888302802309161, 2.454789161981386e-5],
);

/// `ln 2` in two parts. The first has 40 bits, so its product with any exponent is exact.
const LN_2_PARTS: [f64; 2] = [0.6931471805592082, 7.371002565167799e-13];

/// `π / 2` in four parts. The first three have 32 bits, so their products with a count of quadrants are exact.
const QUADRANT_PARTS: [f64; 4] =
    [1.5707963267341256, 6.077100506303966e-11, 2.0222662487111665e-21, 8.4784276603689e-32];

pub const LARGEST_ANGLE: f64 = (1 << 21) as f64;

const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
const BIAS: f64 = (f64::MAX_EXP - 1) as f64;

/// Adding it rounds a number to an integer, which the sum holds in its lowest bits.
const ROUNDER: f64 = (3_u64 << (FRACTION_BITS - 1)) as f64;

impl<const DOUBLE: usize, const SINGLE: usize> Polynomial<DOUBLE, SINGLE> {
    #[inline(always)]
    fn at<F: Real>(&self, x: f64) -> f64 {
        if F::MANTISSA_DIGITS == f64::MANTISSA_DIGITS { evaluate(&self.0, x) } else { evaluate(&self.1, x) }
    }
}

/// Horner's rule over pairs of terms, whose chain is half as long.
#[inline(always)]
fn evaluate<const N: usize>(coefficients: &[f64; N], x: f64) -> f64 {
    let pair = |at: usize| if at + 1 < N { coefficients[at] + coefficients[at + 1] * x } else { coefficients[at] };
    let mut at = (N - 1) & !1;
    let mut sum = pair(at);
    while at > 0 {
        at -= 2;
        sum = sum * (x * x) + pair(at);
    }
    sum
}

/// The power of two whose biased exponent is in the lowest bits.
#[inline(always)]
fn power_of_two(biased: u64) -> f64 {
    f64::from_bits(biased << FRACTION_BITS)
}

/// Writes `eˣ` as `2ᵏ (1 + q)`, and gives bits that end in `k + bias`, and `q`.
#[inline(always)]
fn split_exp<F: Real>(x: f64, bias: f64) -> (u64, f64) {
    let rounded = x * LOG2_E + (ROUNDER + bias);
    let k = rounded - (ROUNDER + bias);
    let r = (x - k * LN_2_PARTS[0]) - k * LN_2_PARTS[1];
    (rounded.to_bits(), r + r * r * EXP.at::<F>(r))
}

#[inline(always)]
pub fn exp<F: Real>(x: f64) -> f64 {
    // Beyond these bounds the result is zero or infinite. Two factors reach both, and the subnormals.
    let (exponent, q) = split_exp::<F>(x.clamp(-746.0, 710.0), 2.0 * BIAS);
    let half = exponent >> 1;
    (1.0 + q) * power_of_two(half) * power_of_two(exponent - half)
}

/// `(e²ˣ - 1) / (e²ˣ + 1)`, with a numerator that does not cancel.
#[inline(always)]
pub fn tanh<F: Real>(x: f64) -> f64 {
    const SATURATED: f64 = 20.0;
    let size = select(x.abs() > SATURATED, SATURATED, x.abs());
    let (exponent, q) = split_exp::<F>(size + size, BIAS);
    let scale = power_of_two(exponent);
    let numerator = scale * q + (scale - 1.0);
    (numerator / (numerator + 2.0)).copysign(x)
}

/// Writes `x` as `2ᵏ (1 + f)`, with `1 + f` between `√½` and `√2`. Then `ln (1 + f)` is `2 atanh (f / (2 + f))`.
#[inline(always)]
pub fn ln<F: Real>(x: f64) -> f64 {
    const LIFT: u32 = f64::MANTISSA_DIGITS;
    const LOWEST: u64 = FRAC_1_SQRT_2.to_bits();
    let is_subnormal = x < f64::MIN_POSITIVE;
    let normal = x * select(is_subnormal, (1_u64 << LIFT) as f64, 1.0);
    let bits = normal.to_bits().wrapping_add(1_f64.to_bits() - LOWEST);
    let biased = f64::from_bits(ROUNDER.to_bits() | bits >> FRACTION_BITS);
    let k = biased - select(is_subnormal, ROUNDER + BIAS + f64::from(LIFT), ROUNDER + BIAS);
    let f = f64::from_bits((bits & ((1 << FRACTION_BITS) - 1)) + LOWEST) - 1.0;
    let s = f / (2.0 + f);
    let correction = s * (f - s * s * ATANH.at::<F>(s * s)) - k * LN_2_PARTS[1];
    let logarithm = select(x < f64::INFINITY, k * LN_2_PARTS[0] + (f - correction), x);
    select(x > 0.0, logarithm, select(x == 0.0, f64::NEG_INFINITY, f64::NAN))
}

#[inline(always)]
pub fn sin<F: Real>(x: f64) -> f64 {
    turned_sine::<F>(x, 0)
}

#[inline(always)]
pub fn cos<F: Real>(x: f64) -> f64 {
    turned_sine::<F>(x, 1)
}

/// `sin (x + quadrants · π / 2)`, for `|x|` up to [`LARGEST_ANGLE`].
#[inline(always)]
fn turned_sine<F: Real>(x: f64, quadrants: u64) -> f64 {
    let rounded = x * FRAC_2_PI + ROUNDER;
    let (k, [a, b, c, d]) = (rounded - ROUNDER, QUADRANT_PARTS);
    let r = x - k * a - k * b - k * c - k * d;
    let z = r * r;
    let sine = (r + r * z * SIN.at::<F>(z)).copysign(r);
    let cosine = 1.0 - (0.5 * z - z * z * COS.at::<F>(z));
    let quadrant = rounded.to_bits().wrapping_add(quadrants);
    f64::from_bits(select(quadrant & 1 == 0, sine, cosine).to_bits() ^ (quadrant >> 1 << 63))
}
