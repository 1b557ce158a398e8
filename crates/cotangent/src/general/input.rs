//! The arguments of a call macro: how each gets a twin, lends it to the function, and takes back what was written.

use core::borrow::{Borrow, BorrowMut};
use core::marker::PhantomData;

use super::referent::{Assign, Referent};
use super::shift::{Layer, Parts};
use crate::scalar::Mode;
use crate::tangent::{Differentiable, Discard, Lifter, Lower, Memo, NoTangent, Twinned};

/// The tuple of a function's parameter types, so that arguments coerce as they would in a call.
pub trait Function<Parameters> {}

macro_rules! functions {
    () => {
        impl<F: FnOnce() -> R, R> Function<()> for F {}
    };
    ($First:ident $($Rest:ident)*) => {
        impl<F: FnOnce($First, $($Rest),*) -> R, R, $First, $($Rest),*> Function<($First, $($Rest,)*)> for F {}
        functions!($($Rest)*);
    };
}
functions!(A B C D E G H I J K L N O P Q S);

#[inline(always)]
pub fn parameters<Parameters>(_: &impl Function<Parameters>) -> PhantomData<Parameters> {
    PhantomData
}

#[inline(always)]
pub fn coerced<Parameters>(_: PhantomData<Parameters>, arguments: Parameters) -> Parameters {
    arguments
}

/// An argument, before it is known how it is passed. See Note [Probes].
pub struct Argument<T>(pub T);

pub struct Owned<T>(pub(crate) T);
pub struct Shared<'a, T: ?Sized>(pub(crate) &'a T);
pub struct Unique<'a, T: ?Sized>(pub(crate) &'a mut T);
/// An argument that reaches the function as it is.
pub struct Inert<T>(pub(crate) Option<T>);

impl<'a, T: ?Sized> Argument<&'a T> {
    #[inline(always)]
    pub fn passed(self) -> Shared<'a, T> {
        Shared(self.0)
    }
}

impl<'a, T: ?Sized> Argument<&'a mut T> {
    #[inline(always)]
    pub fn passed(self) -> Unique<'a, T> {
        Unique(self.0)
    }
}

impl<T> Argument<T> {
    #[inline(always)]
    pub fn inert(self) -> Inert<T> {
        Inert(Some(self.0))
    }
}

pub trait ByValue<T> {
    fn passed(self) -> Owned<T>;
}

impl<T> ByValue<T> for Argument<T> {
    #[inline(always)]
    fn passed(self) -> Owned<T> {
        Owned(self.0)
    }
}

/// An argument as the function takes it.
pub trait Passing: Sized {
    type Primal: ?Sized;
    type Original;
    fn primal(&self) -> &Self::Primal;
    fn into_inert(self) -> Inert<Self::Original>;
}

macro_rules! passing {
    ($([$($generics:tt)*] $Passing:ty => $Original:ty;)*) => {$(
        impl<$($generics)*> Passing for $Passing {
            type Primal = T;
            type Original = $Original;

            #[inline(always)]
            fn primal(&self) -> &T {
                &self.0
            }

            #[inline(always)]
            fn into_inert(self) -> Inert<$Original> {
                Inert(Some(self.0))
            }
        }
    )*};
}
passing! {
    [T] Owned<T> => T;
    ['a, T: ?Sized] Shared<'a, T> => &'a T;
    ['a, T: ?Sized] Unique<'a, T> => &'a mut T;
}

impl<T> Passing for Inert<T> {
    type Primal = NoTangent;
    type Original = T;

    #[inline(always)]
    fn primal(&self) -> &NoTangent {
        &NoTangent
    }

    #[inline(always)]
    fn into_inert(self) -> Self {
        self
    }
}

/// An argument whose derivative is asked for. See Note [Probes].
pub struct Active<P>(pub P);

impl<P: Passing<Primal: Differentiable>> Active<P> {
    #[inline(always)]
    pub fn input(self) -> P {
        self.0
    }
}

/// Nothing implements this. The type that it fails to give stays unknown, which silences further errors.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not `Differentiable`",
    label = "a derivative is asked for here",
    note = "put `#[derive(Differentiable)]` on the type, or let a closure capture the value to keep it constant"
)]
pub trait HasTangent {
    type Input;
}

pub trait Refused<T: ?Sized>: Sized {
    fn input<Input>(self) -> Input
    where
        T: HasTangent<Input = Input>,
    {
        unreachable!("nothing implements `HasTangent`")
    }
}

impl<P: Passing> Refused<P::Primal> for Active<P> {}

/// An argument whose derivative is not asked for. It gets a twin only if it has one. See Note [Probes].
pub struct Constant<P>(pub P);

impl<P: Passing<Primal: Differentiable>> Constant<P> {
    #[inline(always)]
    pub fn input(self) -> P {
        self.0
    }
}

pub trait WithoutTwin<T> {
    fn input(self) -> Inert<T>;
}

impl<P: Passing> WithoutTwin<P::Original> for Constant<P> {
    #[inline(always)]
    fn input(self) -> Inert<P::Original> {
        self.0.into_inert()
    }
}

/// The twin of an argument, kept for the length of the call.
pub struct Held<T: Twinned + ?Sized, M: Mode>(pub(crate) Option<T::Twin<M>>);

#[inline(always)]
pub fn hold<T: Differentiable + ?Sized, M: Mode>(primal: &T, lifter: &mut impl Lifter<M>) -> Held<T, M> {
    Held(Some(primal.__twin(lifter)))
}

/// The same, for an argument of a nested derivative. See Note [Nesting].
#[inline(always)]
pub fn hold_over<T: Differentiable + ?Sized, L: Layer>(
    primal: &T,
    lifter: &mut impl Lifter<L>,
    parts: &Parts<L::Outer>,
) -> Held<T, L> {
    Held(Some(parts.under(primal, lifter)))
}

const LENT_ONCE: &str = "an argument is lent once";

impl<T: Twinned + ?Sized, M: Mode> Held<T, M> {
    /// What the function has left of an argument that it borrowed.
    pub(crate) fn twin(&self) -> &T::Twin<M> {
        self.0.as_ref().expect(LENT_ONCE)
    }
}

impl<T: Twinned> Owned<T> {
    #[inline(always)]
    pub fn lend<M: Mode>(&mut self, held: &mut Held<T, M>) -> T::Twin<M> {
        held.0.take().expect(LENT_ONCE)
    }
}

impl<T: Referent + ?Sized> Shared<'_, T> {
    #[inline(always)]
    pub fn lend<'h, M: Mode>(&mut self, held: &'h mut Held<T, M>) -> &'h T::View<M> {
        T::view(held.0.as_ref().expect(LENT_ONCE))
    }
}

impl<T: Referent + ?Sized> Unique<'_, T> {
    #[inline(always)]
    pub fn lend<'h, M: Mode>(&mut self, held: &'h mut Held<T, M>) -> &'h mut T::View<M> {
        T::view_mut(held.0.as_mut().expect(LENT_ONCE))
    }

    pub fn write_back<M: Mode>(self, held: Held<T, M>)
    where
        T::Twin<M>: Lower<M>,
        T: Assign<<T::Twin<M> as Lower<M>>::Plain>,
    {
        self.0.assign(held.0.expect(LENT_ONCE).lower(&mut Discard::default()));
    }

    pub fn write_back_over<L: Layer>(self, held: Held<T, L>, parts: &mut Parts<L::Outer>)
    where
        T::Twin<L>: Lower<L>,
        T: Assign<<T::Twin<L> as Lower<L>>::Plain>,
    {
        let written;
        (written, *parts) = Parts::split(&held.0.expect(LENT_ONCE), L::outer, &mut Memo::new());
        self.0.assign(written);
    }
}

impl<T: ?Sized> Inert<&mut T> {
    /// What a function writes through a `#[no_derivative]` parameter is a constant.
    pub fn write_back_over<H, M: Mode>(self, _: H, parts: &mut Parts<M>) {
        *parts = Parts::CONSTANT;
    }
}

impl<T> Inert<T> {
    #[inline(always)]
    pub fn lend<M: Mode>(&mut self, _: &mut Held<NoTangent, M>) -> T {
        self.0.take().expect(LENT_ONCE)
    }
}

/// Only a `&mut` argument has anything to take back. See Note [Probes].
pub trait Unwritten: Sized {
    #[inline(always)]
    fn write_back<H>(self, _: H) {}

    #[inline(always)]
    fn write_back_over<H, M>(self, _: H, _: &mut Parts<M>) {}
}

impl<T> Unwritten for Owned<T> {}
impl<T: ?Sized> Unwritten for Shared<'_, T> {}
impl<T> Unwritten for Inert<T> {}

/// How an argument was passed, so that a copy of it can be passed again.
pub struct Style<Passed: ?Sized>(PhantomData<fn(&Passed)>);

impl<T> Owned<T> {
    pub fn style(&self) -> Style<Owned<()>> {
        Style(PhantomData)
    }
}

impl<T: ?Sized> Shared<'_, T> {
    pub fn style(&self) -> Style<(Shared<'static, ()>, PhantomData<T>)> {
        Style(PhantomData)
    }
}

impl<T: ?Sized> Unique<'_, T> {
    pub fn style(&self) -> Style<(Unique<'static, ()>, PhantomData<T>)> {
        Style(PhantomData)
    }
}

impl Style<Owned<()>> {
    pub fn pass<C>(&self, copy: &mut Option<C>) -> Owned<C> {
        Owned(copy.take().expect(LENT_ONCE))
    }
}

impl<T: ?Sized> Style<(Shared<'static, ()>, PhantomData<T>)> {
    pub fn pass<'a>(&self, copy: &'a mut Option<impl Borrow<T>>) -> Shared<'a, T> {
        Shared(copy.as_ref().expect(LENT_ONCE).borrow())
    }
}

impl<T: ?Sized> Style<(Unique<'static, ()>, PhantomData<T>)> {
    pub fn pass<'a>(&self, copy: &'a mut Option<impl BorrowMut<T>>) -> Unique<'a, T> {
        Unique(copy.as_mut().expect(LENT_ONCE).borrow_mut())
    }
}
