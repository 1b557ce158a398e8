//! Special functions with all their derivatives.
//!
//! Note [Derivatives by order]: the slope of such a function, written as a formula and differentiated again, cancels in
//! the tails: that of `ln_normal_cdf` loses every digit by -1e5. So each function here takes the order of a derivative,
//! with 0 for the value, and computes it directly. As an operation, its partial is the same function at the next order.

mod gamma;
mod gaussian;
mod logistic;
mod recurrences;

pub(crate) use gamma::{digamma, ln_gamma};
pub(crate) use gaussian::{erf, erfc, ln_normal_cdf, normal_cdf};
pub(crate) use logistic::{logistic, softplus};

use super::watch::{self, watched};
use super::{Mode, Num, Operation, Plain, Real};

/// See Note [Derivatives by order]. An `f32` is widened, and the result is rounded once.
#[derive(Clone, Copy)]
struct Derivative {
    of: fn(usize, f64) -> f64,
    order: usize,
}

impl Operation<1> for Derivative {
    #[inline(always)]
    fn value<F: Real>(&self, [x]: [Num<F, Plain>; 1]) -> F {
        F::narrow((self.of)(self.order, x.value.widen()))
    }

    #[inline(always)]
    fn partials<F: Real, M: Mode>(&self, x: [Num<F, M>; 1], _: Num<F, M>) -> [Num<F, M>; 1] {
        [M::apply(Derivative { order: self.order + 1, ..*self }, x)]
    }
}

#[inline(always)]
#[track_caller]
pub(crate) fn value<F: Real, M: Mode>(name: &'static str, of: fn(usize, f64) -> f64, x: Num<F, M>) -> Num<F, M> {
    watched!(M, watch::operation(name, Derivative { of, order: 0 }, [x]));
    M::apply(Derivative { of, order: 0 }, [x])
}

#[inline(always)]
pub(super) fn slope<F: Real, M: Mode>(of: fn(usize, f64) -> f64, x: Num<F, M>) -> Num<F, M> {
    M::apply(Derivative { of, order: 1 }, [x])
}
