//! Tuples and arrays, and the twins of references and functions.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::array;

use super::mover::rebuilt_each;
use super::small::{array_of, each_index};
use super::vector::Entries;
use super::{
    Cotangents, Differentiable, Fits, Liftable, Lifter, Lower, Mover, OnScalar, ScalarPath, ShapeError, TangentVector,
    Twinned, Visitor, Walk,
};
use crate::scalar::Mode;

macro_rules! tuples {
    ($(($($T:ident $index:tt)*))*) => {$(
        impl<$($T: Twinned),*> Twinned for ($($T,)*) {
            type Twin<M: Mode> = ($($T::Twin<M>,)*);
        }

        impl<$($T: Differentiable),*> Differentiable for ($($T,)*) {
            type Tangent = ($($T::Tangent,)*);

            #[inline(always)]
            fn __twin<M: Mode>(&self, lifter: &mut impl Lifter<M>) -> Self::Twin<M> {
                ($(self.$index.__twin(lifter),)*)
            }

            #[inline(always)]
            fn __overwrite(&self, tangent: &mut Self::Tangent, cotangents: &mut impl Cotangents) {
                $(self.$index.__overwrite(&mut tangent.$index, cotangents);)*
            }

            #[inline(always)]
            fn __walk(&self, tangent: Option<&Self::Tangent>, path: &ScalarPath<'_>, walk: &mut Walk<impl OnScalar>) -> Fits {
                $(self.$index.__walk(tangent.map(|t| &t.$index), &ScalarPath::Field(path, stringify!($index)), walk)?;)*
                Ok(())
            }

            #[inline]
            fn __update(&mut self, mover: &mut Mover) -> Fits {
                $(self.$index.__update(mover)?;)*
                Ok(())
            }

            fn __rebuilt(&self, mover: &mut Mover) -> Result<Self, ShapeError> {
                Ok(($(self.$index.__rebuilt(mover).map_err(|error| error.within(concat!(".", $index)))?,)*))
            }
        }

        impl<M: Mode, $($T: Lower<M>),*> Lower<M> for ($($T,)*) {
            type Plain = ($($T::Plain,)*);

            #[inline(always)]
            fn lower(&self, visitor: &mut impl Visitor<M>) -> Self::Plain {
                ($(self.$index.lower(visitor),)*)
            }
        }

        impl<$($T: TangentVector),*> TangentVector for ($($T,)*) {
            #[inline]
            fn zero() -> Self {
                ($($T::zero(),)*)
            }

            #[inline(always)]
            fn __zip(&mut self, other: Option<&Self>, combine: &mut impl FnMut(f64, f64) -> f64) {
                $(self.$index.__zip(other.map(|other| &other.$index), combine);)*
            }
        }

        impl<$($T: Differentiable),*> Liftable for ($($T,)*) {}

        impl<R: Twinned, $($T: Twinned),*> Twinned for fn($($T),*) -> R {
            type Twin<M: Mode> = fn($($T::Twin<M>),*) -> R::Twin<M>;
        }

        impl<'a, R: Twinned, $($T: Twinned),*> Twinned for Box<dyn Fn($($T),*) -> R + 'a> {
            type Twin<M: Mode> = Box<dyn Fn($($T::Twin<M>),*) -> R::Twin<M> + 'a>;
        }
    )*};
}

tuples! {
    (A 0)
    (A 0 B 1)
    (A 0 B 1 C 2)
    (A 0 B 1 C 2 D 3)
    (A 0 B 1 C 2 D 3 E 4)
    (A 0 B 1 C 2 D 3 E 4 F 5)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11)
}

impl<T: Twinned, const N: usize> Twinned for [T; N] {
    type Twin<M: Mode> = [T::Twin<M>; N];
}

impl<T: Differentiable, const N: usize> Differentiable for [T; N] {
    type Tangent = [T::Tangent; N];

    #[inline(always)]
    fn __twin<M: Mode>(&self, lifter: &mut impl Lifter<M>) -> Self::Twin<M> {
        array_of(
            #[inline(always)]
            |index| self[index].__twin(lifter),
        )
    }

    #[inline(always)]
    fn __overwrite(&self, tangent: &mut Self::Tangent, cotangents: &mut impl Cotangents) {
        T::__overwrite_each(self, tangent, cotangents);
    }

    #[inline(always)]
    fn __walk(&self, tangent: Option<&Self::Tangent>, path: &ScalarPath<'_>, walk: &mut Walk<impl OnScalar>) -> Fits {
        if walk.must_cover && tangent.is_none() && N > 0 {
            walk.excess(false, path, || ShapeError::lengths(N, 0))?;
        }
        let mut fits = Ok(());
        each_index::<T, N>(
            #[inline(always)]
            |index| {
                if fits.is_ok() {
                    fits = self[index].__walk(
                        tangent.map(|tangent| &tangent[index]),
                        &ScalarPath::Index(path, index),
                        walk,
                    );
                }
            },
        );
        fits
    }

    #[inline]
    fn __update(&mut self, mover: &mut Mover) -> Fits {
        self[..].__update(mover)
    }

    fn __rebuilt(&self, mover: &mut Mover) -> Result<Self, ShapeError> {
        let mut items = rebuilt_each::<T, Vec<T>>(self, mover)?.into_iter();
        Ok(array::from_fn(|_| items.next().expect("each item was rebuilt")))
    }
}

impl<M: Mode, T: Lower<M>, const N: usize> Lower<M> for [T; N] {
    type Plain = [T::Plain; N];

    #[inline(always)]
    fn lower(&self, visitor: &mut impl Visitor<M>) -> Self::Plain {
        array_of(
            #[inline(always)]
            |index| self[index].lower(visitor),
        )
    }
}

impl<T: TangentVector, const N: usize> TangentVector for [T; N] {
    #[inline]
    fn zero() -> Self {
        array::from_fn(|_| T::zero())
    }

    #[inline(always)]
    fn __zip(&mut self, other: Option<&Self>, combine: &mut impl FnMut(f64, f64) -> f64) {
        each_index::<T, N>(
            #[inline(always)]
            |index| self[index].__zip(other.map(|other| &other[index]), combine),
        );
    }
}

impl<T: TangentVector, const N: usize> Entries<usize> for [T; N] {
    type Entry = T;

    fn stored(&self, index: usize) -> Option<&T> {
        self.get(index)
    }
}

impl<T: Liftable, const N: usize> Liftable for [T; N] {}

impl<'a, T: Twinned> Twinned for &'a T {
    type Twin<M: Mode> = &'a T::Twin<M>;
}

/// No impl covers every borrowing function, so these are the shapes that objectives and differential equations have.
macro_rules! borrowing_functions {
    ($([$($T:ident)*] ($($Parameter:ty),*) => ($($Twin:ty),*);)*) => {$(
        impl<R: Twinned, $($T: Twinned),*> Twinned for fn($($Parameter),*) -> R {
            type Twin<M: Mode> = fn($($Twin),*) -> R::Twin<M>;
        }

        impl<'a, R: Twinned, $($T: Twinned),*> Twinned for Box<dyn Fn($($Parameter),*) -> R + 'a> {
            type Twin<M: Mode> = Box<dyn Fn($($Twin),*) -> R::Twin<M> + 'a>;
        }
    )*};
}
borrowing_functions! {
    [] () => ();
    [A] (&[A]) => (&[A::Twin<M>]);
    [A B] (A, &[B]) => (A::Twin<M>, &[B::Twin<M>]);
    [A B] (&[A], B) => (&[A::Twin<M>], B::Twin<M>);
    [A B] (&[A], &[B]) => (&[A::Twin<M>], &[B::Twin<M>]);
    [A B] (&[A], &mut [B]) => (&[A::Twin<M>], &mut [B::Twin<M>]);
    [A B C] (A, &[B], &[C]) => (A::Twin<M>, &[B::Twin<M>], &[C::Twin<M>]);
    [A B C] (A, &[B], &mut [C]) => (A::Twin<M>, &[B::Twin<M>], &mut [C::Twin<M>]);
}
