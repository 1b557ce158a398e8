//! The one table of derivatives, for every tier and mode.
//!
//! `name(operands.., y)` gives the partial derivative of `y = name(operands..)` by each float operand. A parameter
//! whose name starts with `_` is never read, so a caller that has not kept it may pass anything.
//!
//! A partial may be infinite or NaN at a singular point. Callers multiply by it with [`times`], so that a zero absorbs it.

use core::f64::consts::{LN_2, LOG2_E, LOG10_E, PI};
use core::hint::select_unpredictable;

use super::{Mode, Num, Real, constant, fast, special, times};

#[inline(always)]
fn number<F: Real, M: Mode>(value: f64) -> Num<F, M> {
    constant(F::narrow(value))
}

/// The slope of `abs`.
#[inline(always)]
fn sign<F: Real, M: Mode>(x: Num<F, M>) -> Num<F, M> {
    let magnitude = if x.value == F::ZERO { F::ZERO } else { F::ONE };
    constant(magnitude.copysign(x.value))
}

/// The slopes of a choice between two operands, which is even where neither wins.
#[inline(always)]
fn shares<F: Real, M: Mode>(first_wins: bool, second_wins: bool) -> [Num<F, M>; 2] {
    let unless_first_wins = if second_wins { F::ZERO } else { F::narrow(0.5) };
    let first = if first_wins { F::ONE } else { unless_first_wins };
    [constant(first), constant(F::ONE - first)]
}

/// `part / length`, or 0 at the origin.
#[inline(always)]
fn over_length<F: Real, M: Mode>(part: Num<F, M>, length: Num<F, M>) -> Num<F, M> {
    let ratio = part / length;
    if length.value == F::ZERO { number(0.0) } else { ratio }
}

macro_rules! table {
    ($($(#[$doc:meta])* $name:ident($($operand:ident),*; $y:ident) = $partials:expr;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $name<F: Real, M: Mode>(
            $($operand: Num<F, M>,)* $y: Num<F, M>,
        ) -> [Num<F, M>; [$(stringify!($operand)),*].len()] {
            $partials
        }
    )*};
}

table! {
    mul(a, b; _y) = [b, a];
    div(_a, b; y) = [b.recip(), -y / b];
    rem(a, b; y) = [number(1.0), ((y - a) / b).round()];
    rem_euclid(a, b; y) = rem(a, b, y);
    mul_add(a, b, _c; _y) = [b, a, number(1.0)];
    midpoint(_a, _b; _y) = [number(0.5); 2];
    recip(_x; y) = [-y * y];
    fract(_x; _y) = [number(1.0)];
    next_up(_x; _y) = [number(1.0)];
    next_down(_x; _y) = [number(1.0)];
    to_degrees(_x; _y) = [number(180.0 / PI)];
    to_radians(_x; _y) = [number(PI / 180.0)];

    /// Slope 0 at 0.
    abs(x; _y) = [sign(x)];
    copysign(x, from; _y) = [sign(x) * from.signum(), number(0.0)];
    /// A tie is split evenly, and a NaN loses.
    max(a, b; _y) = shares((a > b) | b.is_nan(), (b > a) | a.is_nan());
    min(a, b; _y) = shares((a < b) | b.is_nan(), (b < a) | a.is_nan());
    /// `x` passes at the bounds.
    clamp(x, low, high; _y) = {
        let slope = |chosen: bool| constant(if chosen { F::ONE } else { F::ZERO });
        [slope(!((x < low) | (x > high))), slope(x < low), slope(x > high)]
    };

    sqrt(_x; y) = [number::<F, M>(0.5) / y];
    cbrt(_x; y) = [number::<F, M>(1.0 / 3.0) / (y * y)];
    /// Slope 0 at the origin, as for `abs`.
    hypot(a, b; y) = [over_length(a, y), over_length(b, y)];
    /// Dividing `y` saves a second power, unless `y` has left the normal range.
    powf(x, exponent; y) = {
        let lower = if y.is_normal() & x.is_normal() { y / x } else { x.powf(exponent - F::ONE) };
        [times(exponent, lower), times(y, x.ln())]
    };

    exp(_x; y) = [y];
    exp2(_x; y) = [y * F::narrow(LN_2)];
    /// `y + 1` would cancel for negative `x`.
    exp_m1(x; _y) = [x.exp()];
    ln(x; _y) = [x.recip()];
    ln_1p(x; _y) = [(x + F::ONE).recip()];
    log2(x; _y) = [number::<F, M>(LOG2_E) / x];
    log10(x; _y) = [number::<F, M>(LOG10_E) / x];
    log(x, base; _y) = {
        let scale = base.ln().recip();
        [scale / x, -x.ln() * scale * scale / base]
    };

    sin(x; _y) = [x.cos()];
    cos(x; _y) = [-x.sin()];
    tan(_x; y) = [y * y + F::ONE];
    /// `1 - x²` is factored, since it would cancel near ±1.
    asin(x; _y) = [((-x + F::ONE) * (x + F::ONE)).sqrt().recip()];
    acos(x; _y) = [-asin(x, x)[0]];
    atan(x; _y) = [(x * x + F::ONE).recip()];
    /// Slope 0 at the origin. `a² + b²` would overflow or underflow long before the slopes do.
    atan2(a, b; _y) = {
        let length = a.hypot(b);
        [over_length(over_length(b, length), length), over_length(over_length(-a, length), length)]
    };

    sinh(x; _y) = [x.cosh()];
    cosh(x; _y) = [x.sinh()];
    /// `1 - y²` cancels as `y` nears ±1.
    tanh(x; y) = [if x.value.abs() > F::narrow(4.0) { x.cosh().recip().powi(2) } else { -y * y + F::ONE }];
    asinh(x; _y) = [x.hypot(number(1.0)).recip()];
    acosh(x; _y) = [((x - F::ONE).sqrt() * (x + F::ONE).sqrt()).recip()];
    atanh(x; _y) = [((-x + F::ONE) * (x + F::ONE)).recip()];

    ln_gamma(x; _y) = [special::slope(special::ln_gamma, x)];
    digamma(x; _y) = [special::slope(special::digamma, x)];
    erf(x; _y) = [special::slope(special::erf, x)];
    erfc(x; _y) = [special::slope(special::erfc, x)];
    normal_cdf(x; _y) = [special::slope(special::normal_cdf, x)];
    ln_normal_cdf(x; _y) = [special::slope(special::ln_normal_cdf, x)];
    logistic(x; _y) = [special::slope(special::logistic, x)];
    softplus(x; _y) = [special::slope(special::softplus, x)];

    fast_exp(_x; y) = exp(y, y);
    fast_ln(x; _y) = ln(x, x);
    fast_sin(x; _y) = [fast::cos(x)];
    fast_cos(x; _y) = [-fast::sin(x)];
    /// As for `tanh`, but both forms are computed, so that it vectorises.
    fast_tanh(x; y) = {
        let decay = fast::exp(x.abs() * F::narrow(-2.0));
        let far = decay * F::narrow(4.0) / ((decay + F::ONE) * (decay + F::ONE));
        [select_unpredictable(x.value.abs() > F::ONE, far, -y * y + F::ONE)]
    };
}

/// A constant exponent leaves only multiplications. The zeroth power is flat even at 0.
#[inline(always)]
pub fn powi<F: Real, M: Mode>(x: Num<F, M>, exponent: i32, _y: Num<F, M>) -> [Num<F, M>; 1] {
    let lower = match exponent {
        0 => return [number(0.0)],
        i32::MIN => x.powi(exponent) / x,
        _ => x.powi(exponent - 1),
    };
    [lower * F::narrow(f64::from(exponent))]
}
