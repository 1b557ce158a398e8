//! Storing into a field of a twin. One that is `#[no_derivative]` drops the derivative that it is given.

use core::marker::PhantomData;

use super::lower::{AlreadyPlain, Lowering};

/// A twin whose field with this key is `#[no_derivative]`.
pub trait Cuts<const FIELD: u64> {}

impl<const FIELD: u64, T: Cuts<FIELD>> Cuts<FIELD> for &mut T {}
impl<const FIELD: u64, T: Cuts<FIELD>> Cuts<FIELD> for alloc::boxed::Box<T> {}
impl<const FIELD: u64, T: Cuts<FIELD>> Cuts<FIELD> for core::cell::RefMut<'_, T> {}

/// A field that is about to be stored into. See Note [Probes].
pub struct FieldOf<const FIELD: u64, T: ?Sized>(pub PhantomData<T>);

pub fn type_of<T: ?Sized>(_: &T) -> PhantomData<T> {
    PhantomData
}

pub struct Cutting;
pub struct Keeping;

impl<const FIELD: u64, T: Cuts<FIELD>> FieldOf<FIELD, T> {
    #[inline(always)]
    pub fn sink(self) -> Cutting {
        Cutting
    }
}

pub trait Uncut: Sized {
    #[inline(always)]
    fn sink(self) -> Keeping {
        Keeping
    }
}

impl<const FIELD: u64, T: ?Sized> Uncut for FieldOf<FIELD, T> {}

impl Cutting {
    #[inline(always)]
    pub fn pass<T>(self, value: T) -> Lowering<T> {
        Lowering(value)
    }
}

impl Keeping {
    #[inline(always)]
    pub fn pass<T>(self, value: T) -> AlreadyPlain<T> {
        AlreadyPlain(value)
    }
}
