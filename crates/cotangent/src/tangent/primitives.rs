//! Floats, and the types that hold none.

use alloc::string::String;
use core::marker::PhantomData;

use super::{
    Cotangents, Differentiable, Liftable, Lifter, Lower, Mismatch, NoTangent, Seeds, TangentVector, Twinned, Visitor,
};
use crate::scalar::{Mode, Num, Real};

macro_rules! floats {
    ($($F:ty)*) => {$(
        impl Twinned for $F {
            type Twin<M: Mode> = Num<$F, M>;
        }

        impl Differentiable for $F {
            type Tangent = $F;

            #[inline]
            fn __twin<M: Mode>(&self, lifter: &mut impl Lifter<M>) -> Num<$F, M> {
                lifter.lift(*self)
            }

            #[inline]
            fn __overwrite(&self, tangent: &mut $F, cotangents: &mut impl Cotangents) {
                *tangent = cotangents.next();
            }

            #[inline]
            fn __overwrite_each(_: &[$F], tangents: &mut [$F], cotangents: &mut impl Cotangents) {
                cotangents.fill(tangents);
            }

            #[inline]
            fn __flatten(&self, tangent: Option<&$F>, seeds: &mut Seeds) -> Result<(), Mismatch> {
                seeds.values.push(tangent.map_or(0.0, |tangent| tangent.widen()));
                Ok(())
            }
        }

        impl TangentVector for $F {
            #[inline]
            fn zero() -> $F {
                0.0
            }
        }

        impl Liftable for $F {}

        /// Data that was never lifted can stand beside numbers.
        impl<M: Mode> Lower<M> for $F {
            type Plain = $F;

            #[inline]
            fn lower(&self, visitor: &mut impl Visitor<M>) -> $F {
                crate::scalar::constant::<$F, M>(*self).lower(visitor)
            }
        }
    )*};
}
floats!(f64 f32);

impl<F: Real, M: Mode> Lower<M> for Num<F, M> {
    type Plain = F;

    #[inline]
    fn lower(&self, visitor: &mut impl Visitor<M>) -> F {
        visitor.visit(*self);
        self.value
    }
}

/// What an iterator yields.
impl<F: Real, M: Mode> Lower<M> for &Num<F, M> {
    type Plain = F;

    #[inline]
    fn lower(&self, visitor: &mut impl Visitor<M>) -> F {
        Num::lower(self, visitor)
    }
}

macro_rules! without_floats {
    (for [$($generics:tt)*] $T:ty => $Owned:ty) => {
        impl<$($generics)*> Twinned for $T {
            type Twin<M: Mode> = $Owned;
        }

        impl<$($generics)*> Differentiable for $T {
            type Tangent = NoTangent;

            #[inline]
            fn __twin<M: Mode>(&self, _: &mut impl Lifter<M>) -> $Owned {
                alloc::borrow::ToOwned::to_owned(self)
            }

            #[inline]
            fn __overwrite(&self, _: &mut NoTangent, _: &mut impl Cotangents) {}

            #[inline]
            fn __flatten(&self, _: Option<&NoTangent>, _: &mut Seeds) -> Result<(), Mismatch> {
                Ok(())
            }
        }

        impl<$($generics)* M: Mode> Lower<M> for $T {
            type Plain = $Owned;

            #[inline]
            fn lower(&self, _: &mut impl Visitor<M>) -> $Owned {
                alloc::borrow::ToOwned::to_owned(self)
            }
        }
    };
    ($($T:ty),*) => {
        $(without_floats!(for [] $T => $T);)*
    };
}
without_floats!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, bool, char, (), String, NoTangent);
without_floats!(core::cmp::Ordering, core::convert::Infallible, core::time::Duration, core::ops::Range<usize>);
without_floats!(for [] str => String);
without_floats!(for ['a,] &'a str => &'a str);
without_floats!(for [T: ?Sized,] PhantomData<T> => PhantomData<T>);
without_floats!(for [T: Clone,] alloc::collections::BTreeSet<T> => Self);
#[cfg(feature = "std")]
without_floats!(for [T: Clone, S: Clone,] std::collections::HashSet<T, S> => Self);
