//! An argument as a call site hands it over: as an input, as a constant, or as something that cannot cross.

use core::marker::PhantomData;

use super::argument::{Argument, Returned};
use super::exchange::{Intake, Outlet, Role};
use super::shape::Shape;
use crate::compiled::arrays::Borrowed;
use crate::compiled::roots::{Heap, Root};
use crate::scalar::{Mode, Real};

pub trait Given {
    type Root<F: Real>: Root<F>;

    fn elements(&self) -> usize {
        0
    }

    fn give(self, shape: &Shape, intake: &mut Intake<impl Mode>) -> Option<()>;

    /// Gives a value that the sweeps take to have no derivative, if it has none.
    #[inline]
    fn give_constant(self, shape: &Shape, intake: &mut Intake<impl Mode>) -> Option<()>
    where
        Self: Sized,
    {
        self.give(shape, intake)
    }

    /// Gives a slice that is only read and holds only `F`s, and tells where they are.
    fn lend<F: Real>(self, shape: &Shape, intake: &mut Intake<impl Mode>) -> Option<Self::Root<F>>;
}

/// A field has no role of its own.
pub struct Active<'a, T: ?Sized>(&'a T, Option<Role>);

pub struct Unvarying<'a, T: ?Sized>(&'a T);

pub struct Refused;

/// A value of any type. The inherent methods win wherever it is an [`Argument`], and [`Refusing`] takes the rest.
pub struct Offer<'a, T: ?Sized>(pub &'a T);

impl<'a, T: Argument + ?Sized> Offer<'a, T> {
    #[inline(always)]
    pub fn offer_input(self) -> Active<'a, T> {
        Active(self.0, Some(Role::Input))
    }

    #[inline(always)]
    pub fn offer_twin(self) -> Active<'a, T> {
        Active(self.0, Some(Role::Twin))
    }

    #[inline(always)]
    pub fn offer_field(self) -> Active<'a, T> {
        Active(self.0, None)
    }

    #[inline(always)]
    pub fn offer_constant(self) -> Unvarying<'a, T> {
        Unvarying(self.0)
    }
}

pub trait Refusing: Sized {
    #[inline(always)]
    fn offer_input(self) -> Refused {
        Refused
    }

    #[inline(always)]
    fn offer_twin(self) -> Refused {
        Refused
    }

    #[inline(always)]
    fn offer_field(self) -> Refused {
        Refused
    }

    #[inline(always)]
    fn offer_constant(self) -> Refused {
        Refused
    }
}

impl<T: ?Sized> Refusing for Offer<'_, T> {}

/// A type that is wanted from the workspace. The inherent method wins wherever it is [`Returned`].
pub struct Wanted<T>(pub PhantomData<T>);

impl<T: Returned> Wanted<T> {
    #[inline(always)]
    pub fn read_back(self, shape: &Shape, outlet: &mut Outlet<impl Mode>) -> Option<T> {
        T::read(shape, outlet)
    }
}

pub trait Unreadable<T>: Sized {
    fn read_back(self, _: &Shape, _: &mut Outlet<impl Mode>) -> Option<T> {
        None
    }
}

impl<T> Unreadable<T> for Wanted<T> {}

impl<T: Argument + ?Sized> Given for Active<'_, T> {
    type Root<F: Real> = Heap;

    #[inline]
    fn elements(&self) -> usize {
        self.0.elements()
    }

    #[inline]
    fn give(self, shape: &Shape, intake: &mut Intake<impl Mode>) -> Option<()> {
        intake.in_role(self.1.unwrap_or(intake.role), |intake| self.0.write(shape, intake))
    }

    /// A twin's plain floats are constants, and its numbers refuse that role.
    #[inline]
    fn give_constant(self, shape: &Shape, intake: &mut Intake<impl Mode>) -> Option<()> {
        (self.1 == Some(Role::Twin)).then(|| Unvarying(self.0).give(shape, intake))?
    }

    #[inline]
    fn lend<F: Real>(self, shape: &Shape, intake: &mut Intake<impl Mode>) -> Option<Heap> {
        self.give(shape, intake).map(|()| Heap)
    }
}

impl<'a, T: Argument + ?Sized> Given for Unvarying<'a, T> {
    type Root<F: Real> = Borrowed<'a, F>;

    #[inline]
    fn give(self, shape: &Shape, intake: &mut Intake<impl Mode>) -> Option<()> {
        intake.in_role(Role::Constant, |intake| self.0.write(shape, intake))
    }

    #[inline]
    fn lend<F: Real>(self, shape: &Shape, intake: &mut Intake<impl Mode>) -> Option<Borrowed<'a, F>> {
        let (Shape::Slice(element) | Shape::Vec(element)) = shape else { return None };
        let (floats, length) = self.0.as_floats(element)?;
        intake.word(0);
        intake.length(length, shape);
        Some(Borrowed(floats))
    }
}

impl Given for Refused {
    type Root<F: Real> = Heap;

    fn give(self, _: &Shape, _: &mut Intake<impl Mode>) -> Option<()> {
        None
    }

    fn lend<F: Real>(self, _: &Shape, _: &mut Intake<impl Mode>) -> Option<Heap> {
        None
    }
}
