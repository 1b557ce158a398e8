//! The arguments of a function that runs several times.
//!
//! Each pass makes its twins from the arguments, which stay as they were given until the last pass is over. Only then
//! does a `&mut` argument get what one pass wrote.

use alloc::borrow::ToOwned;
use alloc::vec::Vec;
use core::borrow::BorrowMut;
use core::marker::PhantomData;

use crate::general::{Assign, Held, Inert, Layer, Owned, Parts, Referent, Shared, Unique};
use crate::scalar::Mode;
use crate::tangent::{Differentiable, Excess, Fits, Lower, Memo, Met, OnScalar, ScalarPath, Twinned, Walk};

const LENT_ONCE: &str = "an argument is lent once in a pass";

/// One column for each place in the flat copies of the arguments.
#[derive(Default)]
pub struct Columns {
    pub(super) count: usize,
    /// The later places of shared floats, in order. Their columns are zero.
    repeated: Vec<usize>,
}

impl OnScalar for &mut Columns {
    #[inline]
    fn meet(&mut self, met: Met<'_>) -> Fits {
        if met.is_repeated {
            self.repeated.push(self.count);
        }
        self.count += 1;
        Ok(())
    }
}

pub struct Counting<'a>(Walk<&'a mut Columns>);

impl Counting<'_> {
    #[inline]
    pub fn argument<T: Differentiable + ?Sized>(&mut self, primal: &T) {
        primal.__walk(None, &ScalarPath::Root, &mut self.0).expect("zero has every shape");
    }
}

impl Columns {
    #[inline]
    pub fn of(arguments: impl FnOnce(&mut Counting<'_>)) -> Self {
        let mut columns = Columns::default();
        arguments(&mut Counting(Walk::new(Excess::Nothing, &mut columns)));
        columns
    }

    /// The column of each float that a lifter meets.
    #[inline]
    pub(super) fn places(&self) -> Places<'_> {
        Places { next: 0, count: self.count, repeated: &self.repeated }
    }

    /// How many floats a lifter meets before that of `column`.
    #[inline]
    pub(super) fn position(&self, column: usize) -> usize {
        if self.repeated.is_empty() { column } else { column - self.repeated.partition_point(|&place| place < column) }
    }
}

pub(super) struct Places<'a> {
    next: usize,
    count: usize,
    repeated: &'a [usize],
}

impl Iterator for Places<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        while self.repeated.first() == Some(&self.next) {
            (self.next, self.repeated) = (self.next + 1, &self.repeated[1..]);
        }
        self.next += 1;
        (self.next <= self.count).then_some(self.next - 1)
    }
}

/// Stands for an argument passed by value, in one pass.
pub struct Moved<T>(PhantomData<T>);
/// Stands for a `&mut` argument.
pub struct Lent<T: ?Sized>(PhantomData<T>);
/// Stands for a `&mut` argument without a derivative, such as a random generator.
pub struct Scratch<T: ToOwned + ?Sized>(T::Owned);

impl<T: Twinned> Owned<T> {
    #[inline(always)]
    pub fn for_pass(&self) -> Moved<T> {
        Moved(PhantomData)
    }
}

impl<T: Twinned> Moved<T> {
    #[inline(always)]
    pub fn lend<M: Mode>(&mut self, held: &mut Held<T, M>) -> T::Twin<M> {
        held.0.take().expect(LENT_ONCE)
    }
}

impl<T: ?Sized> Shared<'_, T> {
    #[inline(always)]
    pub fn for_pass(&self) -> Self {
        Shared(self.0)
    }
}

impl<T: ?Sized> Unique<'_, T> {
    #[inline(always)]
    pub fn for_pass(&self) -> Lent<T> {
        Lent(PhantomData)
    }

    pub fn take_written<P, M>(self, written: (P, Parts<M>), parts: &mut Parts<M>)
    where
        T: Assign<P>,
    {
        self.0.assign(written.0);
        *parts = written.1;
    }
}

impl<T: Referent + ?Sized> Lent<T> {
    #[inline(always)]
    pub fn lend<'h, M: Mode>(&mut self, held: &'h mut Held<T, M>) -> &'h mut T::View<M> {
        T::view_mut(held.0.as_mut().expect(LENT_ONCE))
    }

    pub fn written<L: Layer, P>(self, held: Held<T, L>) -> (P, Parts<L::Outer>)
    where
        T::Twin<L>: Lower<L, Plain = P>,
    {
        Parts::split(&held.0.expect(LENT_ONCE), L::outer, &mut Memo::new())
    }
}

impl<T: ToOwned<Owned: BorrowMut<T>> + ?Sized> Inert<&mut T> {
    pub fn for_pass(&self) -> Scratch<T> {
        Scratch(T::to_owned(self.0.as_ref().expect(LENT_ONCE)))
    }

    pub fn take_written<M: Mode>(self, written: T::Owned, parts: &mut Parts<M>)
    where
        T: Assign<T::Owned>,
    {
        self.0.expect(LENT_ONCE).assign(written);
        *parts = Parts::CONSTANT;
    }
}

impl<T: ToOwned<Owned: BorrowMut<T>> + ?Sized> Scratch<T> {
    pub fn lend<H>(&mut self, _: &mut H) -> &mut T {
        self.0.borrow_mut()
    }

    pub fn written<H>(self, _: H) -> T::Owned {
        self.0
    }
}

#[diagnostic::on_unimplemented(
    message = "the function may run several times, and `{Self}` cannot be copied for each",
    note = "make the type `Clone`, or pass a shared reference"
)]
pub trait Repeatable {
    fn repeat(&self) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Clone> Repeatable for T {
    fn repeat(&self) -> Self {
        self.clone()
    }
}

/// Any other argument without a derivative. See Note [Probes].
pub trait Repeated<T> {
    fn for_pass(&self) -> Inert<T>
    where
        T: Repeatable;
}

impl<T> Repeated<T> for Inert<T> {
    fn for_pass(&self) -> Inert<T>
    where
        T: Repeatable,
    {
        Inert(self.0.as_ref().map(T::repeat))
    }
}

/// Only a `&mut` argument has anything to take back. See Note [Probes].
pub trait ReadOnly: Sized {
    #[inline(always)]
    fn written<H>(self, _: H) {}

    #[inline(always)]
    fn take_written<M>(self, (): (), _: &mut Parts<M>) {}
}

impl<T> ReadOnly for Owned<T> {}
impl<T> ReadOnly for Moved<T> {}
impl<T: ?Sized> ReadOnly for Shared<'_, T> {}
impl<T> ReadOnly for Inert<T> {}
