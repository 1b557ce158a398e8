//! Copies of the arguments, one set for each run of the function.
//!
//! A copy goes through the twin and back. That needs no `Clone`, keeps shared values shared, and calls no constructor
//! that would move the point again.

use alloc::borrow::ToOwned;
use core::borrow::{Borrow, BorrowMut};

use super::pass::{Outputs, Pass};
use crate::general::{Held, Inert, Owned, Shared, Unique};
use crate::scalar::{Mode, Num, Plain, Real, constant};
use crate::tangent::{Differentiable, Discard, Lifter, Lower, Memo, Twinned};

/// Replaces each float with the next of a point's, while there is one.
pub struct Moving<'a> {
    point: core::slice::Iter<'a, f64>,
    memo: Memo,
}

impl Lifter<Plain> for Moving<'_> {
    const ACTIVE: bool = true;

    fn lift<F: Real>(&mut self, value: F) -> Num<F, Plain> {
        constant(self.point.next().map_or(value, |&moved| F::narrow(moved)))
    }

    fn memo(&mut self) -> &mut Memo {
        &mut self.memo
    }
}

pub struct Copier<'a>(Moving<'a>, Discard);

impl<'a> Copier<'a> {
    pub(super) fn at(point: &'a [f64]) -> Self {
        Copier(Moving { point: point.iter(), memo: Memo::new() }, Discard::default())
    }
}

const PASSED_ONCE: &str = "a copy is passed once";

macro_rules! copied_by {
    ($([$($generics:tt)*] $Argument:ty;)*) => {$(
        impl<$($generics)*> $Argument {
            pub fn copied_by<C>(&self, Copier(lifter, visitor): &mut Copier<'_>) -> C
            where
                T: Differentiable<Twin<Plain>: Lower<Plain, Plain = C>>,
            {
                T::__twin::<Plain>(&self.0, lifter).lower(visitor)
            }
        }
    )*};
}
copied_by! {
    [T] Owned<T>;
    [T: ?Sized] Shared<'_, T>;
    [T: ?Sized] Unique<'_, T>;
}

impl<T> Owned<T> {
    pub fn again(&self, copy: &mut Option<T>) -> Self {
        Owned(copy.take().expect(PASSED_ONCE))
    }

    pub fn into_plain(self) -> T {
        self.0
    }
}

impl<'a, T: ?Sized> Shared<'a, T> {
    pub fn again<'c>(&self, copy: &'c mut Option<impl Borrow<T>>) -> Shared<'c, T> {
        Shared(copy.as_ref().expect(PASSED_ONCE).borrow())
    }

    pub fn into_plain(self) -> &'a T {
        self.0
    }
}

impl<'a, T: ?Sized> Unique<'a, T> {
    pub fn again<'c>(&self, copy: &'c mut Option<impl BorrowMut<T>>) -> Unique<'c, T> {
        Unique(copy.as_mut().expect(PASSED_ONCE).borrow_mut())
    }

    pub fn into_plain(self) -> &'a mut T {
        self.0
    }

    pub fn show_written<M: Mode>(&self, held: &Held<T, M>, outputs: &mut Outputs<M>)
    where
        T: Twinned<Twin<M>: Lower<M>>,
    {
        outputs.take(held.0.as_ref().expect("a `&mut` argument is only lent"));
    }

    pub fn show_copy(&self, name: &str, copy: &Option<impl Differentiable>, pass: &mut Pass<'_>) {
        pass.written(name, copy.as_ref().expect(PASSED_ONCE));
    }
}

/// Only a `&mut` argument with a derivative is an output. See Note [Probes].
pub trait Unchanged {
    fn show_written<H, M>(&self, _: &H, _: &mut Outputs<M>) {}

    fn show_copy<C>(&self, _: &str, _: &C, _: &mut Pass<'_>) {}
}

impl<T> Unchanged for Owned<T> {}
impl<T: ?Sized> Unchanged for Shared<'_, T> {}
impl<T> Unchanged for Inert<T> {}

impl<T> Inert<T> {
    pub fn into_plain(self) -> T {
        self.0.expect(PASSED_ONCE)
    }
}

/// State such as a random generator starts each run as it was given.
impl<T: ToOwned<Owned: BorrowMut<T>> + ?Sized> Inert<&mut T> {
    pub fn copied_by(&self, _: &mut Copier<'_>) -> T::Owned {
        T::to_owned(self.0.as_ref().expect(PASSED_ONCE))
    }

    pub fn again<'c>(&self, copy: &'c mut Option<T::Owned>) -> Inert<&'c mut T> {
        Inert(copy.as_mut().map(BorrowMut::borrow_mut))
    }
}

/// Any other `#[no_derivative]` argument. See Note [Probes].
pub trait Cloned<T> {
    fn copied_by(&self, _: &mut Copier<'_>) -> T
    where
        T: Clone;

    fn again(&self, copy: &mut Option<T>) -> Inert<T> {
        Inert(copy.take())
    }
}

impl<T> Cloned<T> for Inert<T> {
    fn copied_by(&self, _: &mut Copier<'_>) -> T
    where
        T: Clone,
    {
        self.0.clone().expect(PASSED_ONCE)
    }
}
