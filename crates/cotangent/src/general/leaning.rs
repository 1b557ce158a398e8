//! A constant that is passed to a callee without a twin, beside arguments that may be active.
//!
//! Note [Leaning]: such a callee may want a number, if one type parameter stands for the constant and for an active
//! argument, or a plain float, as `impl Into<f64>` does. The constant is whichever its parameter is known to be by the
//! time rustc reaches it. Failing that, it is a number only if a later argument may hold one.

use core::marker::PhantomData;
use core::ops::Deref;

use super::lift::{Floatless, Lift, LiftFloat, Scalar};
use crate::scalar::{Num, Real};

/// Makes a float a `First`, unless the context expects the other type: then this is deref-coerced.
pub struct Leaning<First, Other>(PhantomData<(First, Other)>);

impl<First, Then> Deref for Leaning<First, (Then,)> {
    type Target = Leaning<Then, ()>;

    #[inline(always)]
    fn deref(&self) -> &Leaning<Then, ()> {
        &Leaning(PhantomData)
    }
}

pub struct Unswayed;

/// A later argument may hold a number.
pub struct Swayed;

pub trait Sway {
    type First<F, M>;
    type Then<F, M>;
}

impl Sway for Unswayed {
    type First<F, M> = F;
    type Then<F, M> = Num<F, M>;
}

impl Sway for Swayed {
    type First<F, M> = Num<F, M>;
    type Then<F, M> = F;
}

type Towards<S, F, M> = Leaning<<S as Sway>::First<F, M>, (<S as Sway>::Then<F, M>,)>;

impl<F: Real> LiftFloat<F> {
    #[inline(always)]
    pub fn leaning<M, S: Sway>(&self, _: S) -> Towards<S, F, M> {
        Leaning(PhantomData)
    }

    #[inline(always)]
    pub fn settle<T: Scalar<Float = F>, Other>(self, _: &Leaning<T, Other>) -> T {
        T::from_constant(self.0)
    }
}

impl<T> Lift<T> {
    #[inline(always)]
    pub fn leaning<M, S>(&self, _: S) {}

    #[inline(always)]
    pub fn settle(self, (): &()) -> T {
        self.0
    }

    #[inline(always)]
    pub fn sways(self, _: impl Sway) -> Swayed {
        Swayed
    }
}

impl<T> Floatless<T> {
    #[inline(always)]
    pub fn sways<S>(self, so_far: S) -> S {
        so_far
    }
}
