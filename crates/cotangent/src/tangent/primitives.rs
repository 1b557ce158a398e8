//! Floats, and the types that hold none.

use alloc::string::String;
use core::marker::PhantomData;

use super::{
    Cotangents, Differentiable, Fits, Liftable, Lifter, Lower, Mover, NoTangent, OnScalar, ScalarPath, ShapeError,
    TangentVector, Twinned, Visitor, Walk,
};
use crate::scalar::{Mode, Num, Real};

/// Says what `Real` does, but no other crate could implement it for a `Box`, so the impl below overlaps no other.
pub trait IsFloat {}

/// One impl for both widths, so that the twin of `Param::new(1.0)` is known before rustc has chosen the literal's.
#[diagnostic::do_not_recommend]
impl<F: Real> Twinned for F
where
    PhantomData<F>: IsFloat,
{
    type Twin<M: Mode> = Num<F, M>;
}

macro_rules! floats {
    ($($F:ty)*) => {$(
        impl IsFloat for PhantomData<$F> {}

        impl Differentiable for $F {
            type Tangent = $F;

            #[inline(always)]
            fn __twin<M: Mode>(&self, lifter: &mut impl Lifter<M>) -> Num<$F, M> {
                lifter.lift(*self)
            }

            #[inline(always)]
            fn __overwrite(&self, tangent: &mut $F, cotangents: &mut impl Cotangents) {
                *tangent = cotangents.next();
            }

            #[inline]
            fn __twin_each<M: Mode>(items: &[$F], lifter: &mut impl Lifter<M>) -> alloc::vec::Vec<Num<$F, M>> {
                lifter.lift_each(items)
            }

            #[inline]
            fn __overwrite_each(_: &[$F], tangents: &mut [$F], cotangents: &mut impl Cotangents) {
                cotangents.fill(tangents);
            }

            #[inline(always)]
            fn __walk(&self, tangent: Option<&Self::Tangent>, path: &ScalarPath<'_>, walk: &mut Walk<impl OnScalar>) -> Fits {
                walk.scalar(path, self.widen(), tangent.map_or(0.0, |tangent| tangent.widen()))
            }

            #[inline]
            fn __update(&mut self, mover: &mut Mover) -> Fits {
                self.__rebuilt(mover).map(|moved| *self = moved)
            }

            #[inline]
            fn __rebuilt(&self, mover: &mut Mover) -> Result<Self, ShapeError> {
                Ok(mover.next().map_or(*self, <$F>::narrow))
            }
        }

        impl TangentVector for $F {
            #[inline]
            fn zero() -> $F {
                0.0
            }

            #[inline(always)]
            fn __zip(&mut self, other: Option<&Self>, combine: &mut impl FnMut(f64, f64) -> f64) {
                *self = <$F>::narrow(combine(self.widen(), other.map_or(0.0, |other| other.widen())));
            }
        }

        impl Liftable for $F {}

        /// Data that was never lifted can stand beside numbers.
        impl<M: Mode> Lower<M> for $F {
            type Plain = $F;

            #[inline(always)]
            fn lower(&self, visitor: &mut impl Visitor<M>) -> $F {
                crate::scalar::constant::<$F, M>(*self).lower(visitor)
            }
        }
    )*};
}
floats!(f64 f32);

impl<F: Real, M: Mode> Lower<M> for Num<F, M> {
    type Plain = F;

    #[inline(always)]
    fn lower(&self, visitor: &mut impl Visitor<M>) -> F {
        visitor.visit(*self);
        self.value
    }
}

/// What an iterator yields.
impl<F: Real, M: Mode> Lower<M> for &Num<F, M> {
    type Plain = F;

    #[inline(always)]
    fn lower(&self, visitor: &mut impl Visitor<M>) -> F {
        Num::lower(self, visitor)
    }
}

macro_rules! without_floats {
    (for [$($generics:tt)*] $T:ty) => {
        without_floats!(for [$($generics)*] $T => $T, Clone::clone);
    };
    (for [$($generics:tt)*] $T:ty => $Owned:ty $(, $copy:path)?) => {
        impl<$($generics)*> Twinned for $T {
            type Twin<M: Mode> = $Owned;
        }

        impl<$($generics)*> Differentiable for $T {
            type Tangent = NoTangent;

            #[inline(always)]
            fn __twin<M: Mode>(&self, _: &mut impl Lifter<M>) -> $Owned {
                alloc::borrow::ToOwned::to_owned(self)
            }

            #[inline(always)]
            fn __overwrite(&self, _: &mut NoTangent, _: &mut impl Cotangents) {}

            #[inline(always)]
            fn __walk(&self, _: Option<&Self::Tangent>, _: &ScalarPath<'_>, _: &mut Walk<impl OnScalar>) -> Fits {
                Ok(())
            }

            #[inline]
            fn __update(&mut self, _: &mut Mover) -> Fits {
                Ok(())
            }

            $(#[inline]
            fn __rebuilt(&self, _: &mut Mover) -> Result<Self, ShapeError> {
                Ok(self).map($copy)
            })?
        }

        impl<$($generics)* M: Mode> Lower<M> for $T {
            type Plain = $Owned;

            #[inline(always)]
            fn lower(&self, _: &mut impl Visitor<M>) -> $Owned {
                alloc::borrow::ToOwned::to_owned(self)
            }
        }
    };
    ($($T:ty),*) => {
        $(without_floats!(for [] $T);)*
    };
}
without_floats!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, bool, char, (), String, NoTangent);
without_floats!(core::cmp::Ordering, core::convert::Infallible, core::time::Duration, core::ops::Range<usize>);
without_floats!(for [] str => String);
without_floats!(for ['a,] &'a str);
without_floats!(for [T: ?Sized,] PhantomData<T>);
without_floats!(for [T: Clone,] alloc::collections::BTreeSet<T>);
// See Note [A parameter has no twin].
#[cfg(feature = "std")]
without_floats!(for [T,] crate::Param<T>);
#[cfg(feature = "std")]
without_floats!(for [T: Clone, S: Clone,] std::collections::HashSet<T, S>);
