//! How the impls of a derived type walk and convert each field, whatever its type turns out to be.

use core::marker::PhantomData;

use crate::scalar::Mode;
use crate::tangent::{
    Cotangents, Differentiable, Fits, Lifter, Lower, Mover, NoTangent, OnScalar, ScalarPath, ShapeError, Visitor, Walk,
};

/// The tangent of a field, which is [`NoTangent`] unless it is `DIFFERENTIABLE`.
pub trait Field<const DIFFERENTIABLE: bool> {
    type Tangent;
    fn overwrite(&self, tangent: &mut Self::Tangent, cotangents: &mut impl Cotangents);
    fn walk(&self, tangent: Option<&Self::Tangent>, path: &ScalarPath<'_>, walk: &mut Walk<impl OnScalar>) -> Fits;
    fn update(&mut self, mover: &mut Mover) -> Fits;
    /// `None` if the field is only to be copied.
    fn rebuilt(&self, mover: &mut Mover) -> Result<Option<Self>, ShapeError>
    where
        Self: Sized;
}

impl<T: Differentiable> Field<true> for T {
    type Tangent = T::Tangent;

    #[inline]
    fn overwrite(&self, tangent: &mut T::Tangent, cotangents: &mut impl Cotangents) {
        self.__overwrite(tangent, cotangents);
    }

    #[inline]
    fn walk(&self, tangent: Option<&Self::Tangent>, path: &ScalarPath<'_>, walk: &mut Walk<impl OnScalar>) -> Fits {
        self.__walk(tangent, path, walk)
    }

    #[inline]
    fn update(&mut self, mover: &mut Mover) -> Fits {
        self.__update(mover)
    }

    fn rebuilt(&self, mover: &mut Mover) -> Result<Option<T>, ShapeError> {
        self.__rebuilt(mover).map(Some)
    }
}

impl<T: ?Sized> Field<false> for T {
    type Tangent = NoTangent;

    #[inline]
    fn overwrite(&self, _: &mut NoTangent, _: &mut impl Cotangents) {}

    #[inline]
    fn walk(&self, _: Option<&Self::Tangent>, _: &ScalarPath<'_>, _: &mut Walk<impl OnScalar>) -> Fits {
        Ok(())
    }

    #[inline]
    fn update(&mut self, _: &mut Mover) -> Fits {
        Ok(())
    }

    fn rebuilt(&self, _: &mut Mover) -> Result<Option<T>, ShapeError>
    where
        T: Sized,
    {
        Ok(None)
    }
}

/// Converts a field between its plain and twin types in the best way that it allows. See Note [Probes].
///
/// The inherent methods serve what is differentiable, [`Copied`] what has no twin, [`IfEmpty`] a container of
/// anything else, and [`Unconvertible`] the rest.
pub struct Conversion<Original, Twin, M>(pub &'static str, pub PhantomData<(Original, Twin, M)>);

impl<M: Mode, T: Differentiable<Twin<M> = U>, U> Conversion<T, U, M> {
    #[inline]
    pub fn lift(self, field: &T, lifter: &mut impl Lifter<M>) -> U {
        field.__twin(lifter)
    }
}

impl<M: Mode, T, U: Lower<M, Plain = T>> Conversion<T, U, M> {
    #[inline]
    pub fn lower(self, field: &U, visitor: &mut impl Visitor<M>) -> T {
        field.lower(visitor)
    }
}

pub trait Copied<T: Clone>: Sized {
    #[inline]
    fn copy(self, field: &T) -> T {
        field.clone()
    }

    #[inline]
    fn lift<L>(self, field: &T, _: &mut L) -> T {
        field.clone()
    }

    #[inline]
    fn lower<V>(self, field: &T, _: &mut V) -> T {
        field.clone()
    }
}

impl<T: Clone, M> Copied<T> for Conversion<T, T, M> {}

/// A container that is empty by default.
pub trait Container: Default {
    fn is_vacant(&self) -> bool;
}

impl<T> Container for alloc::vec::Vec<T> {
    fn is_vacant(&self) -> bool {
        self.is_empty()
    }
}

impl<T> Container for Option<T> {
    fn is_vacant(&self) -> bool {
        self.is_none()
    }
}

pub trait IfEmpty<T: Container, U: Container>: Sized {
    fn require(self, is_empty: bool);

    fn lift<L>(self, field: &T, _: &mut L) -> U {
        self.require(field.is_vacant());
        U::default()
    }

    fn lower<V>(self, field: &U, _: &mut V) -> T {
        self.require(field.is_vacant());
        T::default()
    }
}

impl<T: Container, U: Container, M> IfEmpty<T, U> for &Conversion<T, U, M> {
    fn require(self, is_empty: bool) {
        if !is_empty {
            refuse(self.0);
        }
    }
}

fn refuse(field: &str) -> ! {
    panic!(
        "{field} cannot be copied into or out of differentiated code: its type must be `Differentiable`, or else \
         `Clone` with `#[no_derivative]` on the field"
    )
}

pub trait Unconvertible<T, U>: Sized {
    fn refuse(self) -> !;

    fn copy(self, _: &T) -> U {
        self.refuse()
    }

    fn lift<L>(self, _: &T, _: &mut L) -> U {
        self.refuse()
    }

    fn lower<V>(self, _: &U, _: &mut V) -> T {
        self.refuse()
    }
}

impl<T, U, M> Unconvertible<T, U> for &mut Conversion<T, U, M> {
    fn refuse(self) -> ! {
        refuse(self.0)
    }
}
