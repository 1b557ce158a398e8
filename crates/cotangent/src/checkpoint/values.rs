//! Takes a checkpoint's arguments and outputs apart, and puts them together with other numbers. See Note [Probes].

use alloc::borrow::ToOwned;
use alloc::vec::{self, Vec};
use core::marker::PhantomData;

use crate::scalar::{Mode, Num, Real, convert};
use crate::tangent::{Differentiable, Lifter, Lower, Memo, Visitor};

/// The numbers of some values, in order. What the values share stays shared.
pub struct Stash<M> {
    pub(super) numbers: Vec<Num<f64, M>>,
    memo: Memo,
}

impl<M> Default for Stash<M> {
    fn default() -> Self {
        Self { numbers: Vec::new(), memo: Memo::new() }
    }
}

impl<M: Mode> Stash<M> {
    pub(super) fn into_parts(self) -> Vec<M> {
        self.numbers.iter().map(|number| number.derivative).collect()
    }
}

impl<M: Mode> Visitor<M> for Stash<M> {
    #[inline]
    fn visit<F: Real>(&mut self, number: Num<F, M>) {
        self.numbers.push(convert(number));
    }

    fn visit_in_error(&mut self, number: Num<f64, M>) {
        self.numbers.push(number);
    }

    fn memo(&mut self) -> Option<&mut Memo> {
        Some(&mut self.memo)
    }
}

/// Hands out what each float carries, in the order of a [`Stash`].
pub struct Unstash<M> {
    parts: vec::IntoIter<M>,
    memo: Memo,
}

impl<M> Unstash<M> {
    pub(super) fn new(parts: Vec<M>) -> Self {
        Self { parts: parts.into_iter(), memo: Memo::new() }
    }
}

impl<M: Mode> Lifter<M> for Unstash<M> {
    const ACTIVE: bool = true;

    #[inline]
    fn lift<F: Real>(&mut self, value: F) -> Num<F, M> {
        Num { value, derivative: self.parts.next().expect("there is a part for each float") }
    }

    fn part_in_error(&mut self) -> M {
        self.lift(0.0_f64).derivative
    }

    fn memo(&mut self) -> &mut Memo {
        &mut self.memo
    }
}

/// A twin without its numbers.
pub struct Stashed<T>(T);

impl<T: Differentiable> Stashed<T> {
    pub fn restore<M: Mode>(&self, unstash: &mut Unstash<M>) -> T::Twin<M> {
        self.0.__twin(unstash)
    }

    /// Panics if a run has written to its copy of a shared argument, which the caller would never see.
    pub fn require_unchanged<M: Mode>(&self, copy: &T::Twin<M>, function: &str, parameter: &str)
    where
        T::Twin<M>: Lower<M, Plain = T>,
    {
        let bits = |value: &T| value.to_flat().into_iter().map(f64::to_bits);
        assert!(
            bits(&self.0).eq(bits(&crate::general::lower(copy))),
            "the checkpoint `{function}` writes to a cell in `{parameter}`; pass what it changes as `&mut`"
        );
    }
}

/// An argument, which is copied for each run.
pub struct Input<'a, T: ?Sized, M>(pub &'a T, pub PhantomData<M>);

impl<M: Mode, T: Lower<M, Plain: Differentiable> + ?Sized> Input<'_, T, M> {
    pub fn keep(self, stash: &mut Stash<M>) -> Stashed<T::Plain> {
        Stashed(self.0.lower(stash))
    }
}

#[diagnostic::on_unimplemented(
    message = "a checkpoint cannot keep a copy of this argument",
    label = "this is needed again in the reverse sweep",
    note = "pass `Differentiable` data, or a value without floats that is `Clone` and borrows nothing"
)]
pub trait Copyable {
    type Owned: Clone;
    fn copy(&self) -> Self::Owned;
}

#[diagnostic::do_not_recommend]
impl<T: ToOwned<Owned: Clone> + ?Sized> Copyable for T {
    type Owned = T::Owned;

    fn copy(&self) -> T::Owned {
        self.to_owned()
    }
}

pub trait Cloneable<'a, T: ?Sized + 'a, M>: Sized {
    fn referent(self) -> &'a T;

    /// A `#[no_derivative]` argument is always kept so.
    fn cloned(self, _: &mut Stash<M>) -> Cloned<T::Owned>
    where
        T: Copyable,
    {
        Cloned(self.referent().copy(), Clone::clone)
    }

    fn keep(self, stash: &mut Stash<M>) -> Cloned<T::Owned>
    where
        T: Copyable,
    {
        self.cloned(stash)
    }
}

impl<'a, T: ?Sized, M> Cloneable<'a, T, M> for Input<'a, T, M> {
    fn referent(self) -> &'a T {
        self.0
    }
}

/// It holds its `clone`, so that a type without one is reported once, where the argument is kept.
pub struct Cloned<T>(T, fn(&T) -> T);

impl<T> Cloned<T> {
    pub fn restore<M>(&self, _: &mut Unstash<M>) -> T {
        self.1(&self.0)
    }

    pub fn require_unchanged<M>(&self, _: &T, _: &str, _: &str) {}
}

/// A result, or the final contents of a `&mut`. Those of the first run go to the caller.
pub struct Output<T, M>(pub T, pub PhantomData<M>);

impl<M: Mode, T: Lower<M, Plain: Differentiable>> Output<T, M> {
    pub fn whole(self, stash: &mut Stash<M>) -> Stashed<T::Plain> {
        Stashed(self.0.lower(stash))
    }
}

impl<M: Mode, T: Lower<M, Plain: Differentiable>, E> Output<Result<T, E>, M> {
    /// For a result whose error has no twin.
    pub fn success(self, stash: &mut Stash<M>) -> Success<T::Plain, E> {
        Success(self.0.map(|value| Stashed(value.lower(stash))))
    }
}

pub struct Success<T, E>(Result<Stashed<T>, E>);

impl<T: Differentiable, E> Success<T, E> {
    pub fn restore<M: Mode>(self, unstash: &mut Unstash<M>) -> Result<T::Twin<M>, E> {
        self.0.map(|value| value.restore(unstash))
    }
}

impl<T, M> Output<T, M> {
    pub fn restore(self, _: &mut Unstash<M>) -> T {
        self.0
    }
}

/// The steps for an output that needs none, or has had one.
pub trait Unsplit: Sized {
    fn whole<M>(self, _: &mut Stash<M>) -> Self {
        self
    }

    fn success<M>(self, _: &mut Stash<M>) -> Self {
        self
    }
}

impl<T, M> Unsplit for Output<T, M> {}
impl<T> Unsplit for Stashed<T> {}
