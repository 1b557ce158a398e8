//! The functions of `#[differentiable(fast_math)]`, on [`Num`]. None has a branch, so a loop over them vectorises.
//!
//! They are not methods, because an inherent method would win over a user's trait method of the same name.

mod kernels;

use super::methods::tabulated;
use super::watch::{self, watched};
use super::{Mode, Num, Operation, Real, constant, partials};

macro_rules! functions {
    ($($(#[$doc:meta])* $name:ident: $row:ident;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $name<F: Real, M: Mode>(x: Num<F, M>) -> Num<F, M> {
            tabulated!($row(x) = F::narrow(kernels::$name::<F>(x.widen())))
        }
    )*};
}

functions! {
    exp: fast_exp;
    ln: fast_ln;
    tanh: fast_tanh;
    /// Only for a [small angle](is_small_angle).
    sin: fast_sin;
    /// Only for a [small angle](is_small_angle).
    cos: fast_cos;
}

#[inline(always)]
pub fn is_small_angle<F: Real, M: Mode>(x: Num<F, M>) -> bool {
    x.value.abs() <= F::narrow(kernels::LARGEST_ANGLE)
}

/// Applies `small` to a small angle, and `any` to another.
#[inline(always)]
pub fn by_angle<F: Real, M: Mode>(
    x: Num<F, M>,
    small: impl Fn(Num<F, M>) -> Num<F, M>,
    any: impl Fn(Num<F, M>) -> Num<F, M>,
) -> Num<F, M> {
    if is_small_angle(x) {
        return small(x);
    }
    core::hint::cold_path();
    any(x)
}

/// A step of the search for the greatest term, which has no derivative and passes over a NaN.
#[inline(always)]
pub fn max<F: Real, M: Mode>(best: Num<F, M>, term: Num<F, M>) -> Num<F, M> {
    constant(if term.value > best.value { term.value } else { best.value })
}

/// The same for the least term.
#[inline(always)]
pub fn min<F: Real, M: Mode>(best: Num<F, M>, term: Num<F, M>) -> Num<F, M> {
    constant(if term.value < best.value { term.value } else { best.value })
}
