//! What follows `=>`: a direction to read or a destination to write. A sequence's tangent may be in any sequence.

use alloc::vec::Vec;

use crate::tangent::{Cotangents, Differentiable, Seeds, ShapeError, flatten_each};

/// An argument's primal, which says by its type what its companion must be. See Note [Probes].
pub struct Companion<'a, T: ?Sized> {
    pub primal: &'a T,
    /// The argument as the user wrote it.
    pub name: &'static str,
}

impl<T: ?Sized> Companion<'_, T> {
    #[inline(always)]
    #[track_caller]
    fn expect(&self, fits: Result<(), ShapeError>) {
        if let Err(mismatch) = fits {
            panic!("{}", mismatch.within(self.name));
        }
    }
}

/// Somewhere to write the tangents of a sequence.
pub trait Sequence<T> {
    /// The entries. Only an empty `Vec`, which is the zero of every length, grows to `length`.
    fn entries(&mut self, length: usize) -> &mut [T];
}

impl<T> Sequence<T> for [T] {
    #[inline]
    fn entries(&mut self, _: usize) -> &mut [T] {
        self
    }
}

impl<T, const N: usize> Sequence<T> for [T; N] {
    #[inline]
    fn entries(&mut self, _: usize) -> &mut [T] {
        self
    }
}

impl<T: crate::TangentVector> Sequence<T> for Vec<T> {
    #[inline]
    fn entries(&mut self, length: usize) -> &mut [T] {
        if self.is_empty() {
            self.resize_with(length, T::zero);
        }
        self
    }
}

impl<T, S: Sequence<T> + ?Sized> Sequence<T> for &mut S {
    #[inline]
    fn entries(&mut self, length: usize) -> &mut [T] {
        S::entries(self, length)
    }
}

macro_rules! sequences {
    ($([$($generics:tt)*] $Sequence:ty;)*) => {$(
        impl<T: Differentiable, $($generics)*> Companion<'_, $Sequence> {
            #[inline(always)]
            #[track_caller]
            pub fn flatten(self, direction: &(impl AsRef<[T::Tangent]> + ?Sized), seeds: &mut Seeds) {
                self.expect(flatten_each(self.primal.iter(), direction.as_ref().iter(), seeds));
            }

            #[inline]
            #[track_caller]
            pub fn overwrite(self, destination: &mut (impl Sequence<T::Tangent> + ?Sized), from: &mut impl Cotangents) {
                let entries = destination.entries(self.primal.len());
                if entries.len() != self.primal.len() {
                    self.expect(Err(ShapeError::lengths(self.primal.len(), entries.len())));
                }
                T::__overwrite_each(self.primal, entries, from);
            }
        }
    )*};
}
sequences! {
    [] [T];
    [] Vec<T>;
    [const N: usize] [T; N];
}

/// Any other argument takes its own tangent type.
pub trait Structured<T: Differentiable + ?Sized> {
    fn flatten(self, direction: &impl core::borrow::Borrow<T::Tangent>, seeds: &mut Seeds);
    fn overwrite(self, destination: &mut T::Tangent, from: &mut impl Cotangents);
}

impl<T: Differentiable + ?Sized> Structured<T> for Companion<'_, T> {
    #[inline(always)]
    #[track_caller]
    fn flatten(self, direction: &impl core::borrow::Borrow<T::Tangent>, seeds: &mut Seeds) {
        self.expect(self.primal.__flatten(Some(direction.borrow()), seeds));
    }

    #[inline]
    fn overwrite(self, destination: &mut T::Tangent, from: &mut impl Cotangents) {
        self.primal.__overwrite(destination, from);
    }
}
