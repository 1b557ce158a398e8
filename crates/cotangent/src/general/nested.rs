//! What a nested derivative takes from the twin around it: captures and arguments. See Note [Nesting].

use core::cell::OnceCell;
use core::marker::PhantomData;

use super::lower::Temporary;
use super::referent::{Assign, Referent};
use super::shift::{Marks, Parts, Shifted, shifted};
use crate::scalar::{Mode, Plain};
use crate::tangent::{Differentiable, Lifter, Lower, Memo, TangentVector};

/// A value of unknown type whose numbers, if it has any, are in mode `M`. See Note [Probes].
pub struct Shift<T, M>(pub T, PhantomData<M>);

#[inline(always)]
pub fn shift<M, T>(value: T) -> Shift<T, M> {
    Shift(value, PhantomData)
}

/// A [`Shift`] that needs no further step.
pub struct Settled<T, M>(pub T, PhantomData<M>);

#[inline(always)]
fn settled<M, T>(value: T) -> Settled<T, M> {
    Settled(value, PhantomData)
}

macro_rules! steps {
    ($([$($generics:tt)*] $From:ty: $name:ident -> $Wrapper:ident<$To:ty> = |$value:ident| $result:expr;)*) => {$(
        impl<$($generics)*, M: Mode> Shift<$From, M> {
            #[inline(always)]
            pub fn $name(self) -> $Wrapper<$To, M> {
                let $value = self.0;
                $Wrapper($result, PhantomData)
            }
        }
    )*};
}
steps! {
    ['a, T: ?Sized] &&'a T: peel -> Shift<&'a T> = |value| *value;
    ['a, T: ?Sized] &'a &mut T: peel -> Shift<&'a T> = |value| &**value;
    ['a, T: ?Sized] &'a mut &mut T: peel -> Shift<&'a mut T> = |value| &mut **value;
    ['a, T: Referent<View<Plain> = T> + ?Sized] &'a T: floatless -> Settled<&'a T> = |value| value;
    ['a, T: Referent<View<Plain> = T> + ?Sized] &'a mut T: floatless -> Settled<&'a mut T> = |value| value;
    [T: Referent<View<Plain> = T>] T: owned_floatless -> Settled<T> = |value| value;
    ['a, T: Lower<M> + ?Sized] &'a mut T: read_only -> Shift<&'a T> = |value| value;
}

/// How an argument's plain copy is passed in its place.
pub struct OwnedCopy<P>(Option<P>);
pub struct SharedCopy<P>(P);
pub struct UniqueCopy<'a, T: ?Sized, P>(&'a mut T, P);

impl<M: Mode, T: Lower<M, Plain: Differentiable>> Shift<T, M> {
    #[inline]
    pub fn converted<N: Mode>(self, change: impl Fn(M) -> N) -> Settled<Shifted<T, M, N>, M> {
        settled(shifted(&self.0, change))
    }

    #[inline(always)]
    pub fn split(self, sharing: &mut Memo) -> (OwnedCopy<T::Plain>, Parts<M>) {
        let (plain, parts) = Parts::split(&self.0, |part| part, sharing);
        (OwnedCopy(Some(plain)), parts)
    }
}

impl<M: Mode, T: Lower<M, Plain: Differentiable> + ?Sized> Shift<&T, M> {
    /// Somewhere to keep the twin that `view` lends.
    #[inline(always)]
    pub fn cell<N: Mode>(self) -> OnceCell<Shifted<T, M, N>> {
        OnceCell::new()
    }

    #[inline(always)]
    pub fn view<N: Mode>(
        self,
        cell: &impl super::Once<Shifted<T, M, N>>,
        change: impl Fn(M) -> N,
    ) -> Settled<&Shifted<T, M, N>, M> {
        // `get_or_init` would keep the copying out of line.
        if cell.get().is_none() {
            let _ = cell.set(shifted(self.0, change));
        }
        settled(cell.get().expect("the cell was just filled"))
    }

    /// Like `view`, for a twin that lasts to the end of the statement.
    #[inline]
    pub fn copied<N: Mode>(self, change: impl Fn(M) -> N) -> Settled<Temporary<Shifted<T, M, N>>, M> {
        settled(Temporary(shifted(self.0, change)))
    }

    #[inline(always)]
    pub fn split_borrowed(self, sharing: &mut Memo) -> Split<SharedCopy<T::Plain>, M> {
        let (plain, parts) = Parts::split(self.0, |part| part, sharing);
        Split(SharedCopy(plain), parts)
    }

    #[inline(always)]
    pub fn marked(self, marks: &mut Marks<M>) -> T::Plain
    where
        T::Plain: TangentVector,
    {
        marks.mark(self.0)
    }
}

impl<'a, M: Mode, T: Lower<M, Plain: Differentiable> + ?Sized> Shift<&'a mut T, M> {
    #[inline(always)]
    pub fn split_borrowed(self, sharing: &mut Memo) -> Split<UniqueCopy<'a, T, T::Plain>, M> {
        let (plain, parts) = Parts::split(self.0, |part| part, sharing);
        Split(UniqueCopy(self.0, plain), parts)
    }
}

/// A borrowed argument that is already split.
pub struct Split<C, M>(C, Parts<M>);

impl<C, M> Split<C, M> {
    #[inline(always)]
    pub fn split(self, _: &mut Memo) -> (C, Parts<M>) {
        (self.0, self.1)
    }
}

/// The steps of a [`Shift`] for a value that needs none.
pub trait Unshifted<T, M: Mode>: Sized {
    fn into_value(self) -> T;

    #[inline(always)]
    fn peel(self) -> Self {
        self
    }

    #[inline(always)]
    fn floatless(self) -> Self {
        self
    }

    #[inline(always)]
    fn owned_floatless(self) -> Self {
        self
    }

    #[inline(always)]
    fn read_only(self) -> Self {
        self
    }

    #[inline(always)]
    fn converted<N>(self, _: impl Fn(M) -> N) -> Self {
        self
    }

    #[inline(always)]
    fn cell<N>(self) -> OnceCell<()> {
        OnceCell::new()
    }

    #[inline(always)]
    fn view<N>(self, _: &impl Sized, _: impl Fn(M) -> N) -> Self {
        self
    }

    #[inline(always)]
    fn copied<N>(self, _: impl Fn(M) -> N) -> Self {
        self
    }

    #[inline(always)]
    fn split_borrowed(self, _: &mut Memo) -> Self {
        self
    }

    #[inline(always)]
    fn split(self, _: &mut Memo) -> (OwnedCopy<T>, Parts<M>) {
        (OwnedCopy(Some(self.into_value())), Parts::CONSTANT)
    }
}

impl<T, M: Mode> Unshifted<T, M> for Shift<T, M> {
    #[inline(always)]
    fn into_value(self) -> T {
        self.0
    }
}

impl<T, M: Mode> Unshifted<T, M> for Settled<T, M> {
    #[inline(always)]
    fn into_value(self) -> T {
        self.0
    }
}

impl<P> OwnedCopy<P> {
    #[inline(always)]
    pub fn stand_in(&mut self) -> P {
        self.0.take().expect("an argument is passed once")
    }

    #[inline(always)]
    pub fn rejoin<M>(self, _: &Parts<M>) {}
}

impl<P> SharedCopy<P> {
    #[inline(always)]
    pub fn stand_in(&mut self) -> &P {
        &self.0
    }

    #[inline(always)]
    pub fn rejoin<M>(self, _: &Parts<M>) {}
}

impl<T: ?Sized, P: Differentiable> UniqueCopy<'_, T, P> {
    #[inline(always)]
    pub fn stand_in(&mut self) -> &mut P {
        &mut self.1
    }

    /// Gives the argument what was written to its copy.
    #[inline]
    pub fn rejoin<M: Mode>(self, parts: &Parts<M>)
    where
        T: Assign<P::Twin<M>>,
    {
        self.0.assign(parts.join(&self.1));
    }

    /// The same, for the destination of a gradient.
    #[inline]
    pub fn unmark<M: Mode>(self, marks: &mut impl Lifter<M>)
    where
        T: Assign<P::Twin<M>>,
    {
        self.0.assign(self.1.__twin(marks));
    }
}
