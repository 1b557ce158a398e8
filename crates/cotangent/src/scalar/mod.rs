//! The number that stands for a float in generated code, and the one table of derivatives.

mod dual;
pub mod fast;
mod methods;
mod mode;
mod operators;
pub mod partials;
mod real;
pub(crate) mod special;
pub mod watch;

pub use dual::Fwd;
pub use mode::{Mode, Operation, Plain};
pub use real::Real;
use watch::watched;

/// A float of width `F` with whatever mode `M` carries to differentiate it.
///
/// Its inherent methods are those of `f64` and no others, because an inherent method would silently win over a user's
/// trait method of the same name. It has no implicit way back to a plain float.
#[derive(Clone, Copy)]
pub struct Num<F, M> {
    /// Public so that a float pattern can match it.
    pub value: F,
    pub(crate) derivative: M,
}

/// A number that depends on no input.
#[inline(always)]
pub const fn constant<F: Real, M: Mode>(value: F) -> Num<F, M> {
    Num { value, derivative: M::CONSTANT }
}

/// Drops the derivative.
#[inline(always)]
pub const fn value<F: Real, M: Mode>(x: Num<F, M>) -> F {
    x.value
}

/// Changes the width as `as` does, with slope 1.
#[inline(always)]
pub fn convert<G: Real, F: Real, M: Mode>(x: Num<F, M>) -> Num<G, M> {
    watched!(M, watch::conversion::<G, F, M>(x));
    Num { value: G::narrow(x.value.widen()), derivative: x.derivative }
}

/// The product in which a zero absorbs an infinite or NaN factor, at every order.
#[inline(always)]
pub fn times<F: Real, M: Mode>(a: Num<F, M>, b: Num<F, M>) -> Num<F, M> {
    #[derive(Clone, Copy)]
    struct Times;
    impl Operation<2> for Times {
        #[inline(always)]
        fn value<F: Real>(&self, [a, b]: [Num<F, Plain>; 2]) -> F {
            let (a, b) = (a.value, b.value);
            // Two separate masks stay in vector registers, where their union would be packed and unpacked.
            (if b == F::ZERO { F::ZERO } else { a }) * (if a == F::ZERO { F::ZERO } else { b })
        }
        #[inline(always)]
        fn partials<F: Real, M: Mode>(&self, [a, b]: [Num<F, M>; 2], _: Num<F, M>) -> [Num<F, M>; 2] {
            [b, a]
        }
    }
    M::apply(Times, [a, b])
}

/// Whether the value and every derivative of `x` are zero.
#[inline(always)]
pub fn is_zero<F: Real, M: Mode>(x: Num<F, M>) -> bool {
    (x.value == F::ZERO) & x.derivative.is_constant()
}
