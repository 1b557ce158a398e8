//! What a special function gives to a twin.
//!
//! Lifting it as another callee's result would take an open type, as in `|x| erf(x)`, for a plain float.

use core::marker::PhantomData;

use crate::general::IntoNum;
use crate::scalar::{Mode, Num, Real};

/// See Note [Probes]. It becomes a number, unless its type is a parameter of the user's.
pub struct Outcome<T>(pub T);

pub trait Concrete {}

impl<F: Real> Concrete for F {}
impl<F: Real, M: Mode> Concrete for Num<F, M> {}

impl<T: Concrete> Outcome<T> {
    #[inline(always)]
    pub fn __settle<F, M>(self, _: PhantomData<M>) -> Num<F, M>
    where
        T: IntoNum<F, M>,
    {
        self.0.into_num()
    }
}

pub trait GenericOutcome<T> {
    fn __settle<M>(self, _: PhantomData<M>) -> T;
}

impl<T> GenericOutcome<T> for Outcome<T> {
    #[inline(always)]
    fn __settle<M>(self, _: PhantomData<M>) -> T {
        self.0
    }
}
