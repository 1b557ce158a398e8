//! What an audit asks rustc with.
//!
//! A question is a [`Slot`] whose type is left to inference, a closure that is never called and in which the slot
//! meets a value, and a constant that the slot's type then selects.

use core::marker::PhantomData;

pub use alloc::collections::VecDeque;
pub use alloc::string::String;
pub use alloc::vec::Vec;

#[cfg(feature = "rayon")]
pub use super::parallel::scope::receivers as rayon;
pub use crate::__call_to_rayon as call_to_rayon;

pub struct Slot<T: ?Sized>(PhantomData<T>);

impl<T: ?Sized> Clone for Slot<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Slot<T> {}

pub const fn slot<T: ?Sized>() -> Slot<T> {
    Slot(PhantomData)
}

pub const fn slot_of<T: ?Sized>(_: &T) -> Slot<T> {
    slot()
}

/// Gives the slot the type of the value, and tells the value nothing.
pub const fn witness<T>(_: Slot<T>, value: T) -> T {
    value
}

pub fn any<T>() -> T {
    unreachable!("an audit's closures never run")
}

/// Borrows an array for as long as it could have been, had no witness in it kept it from being promoted to a static.
pub fn lasting<'a, T>(_: T) -> &'a T {
    any()
}

/// A type that an audit can name.
pub trait Coded {
    const CODE: Code;
}

pub const fn is<T: Coded>(_: Slot<T>, code: Code) -> bool {
    T::CODE as u8 == code as u8
}

pub struct Yes;
pub struct No;

macro_rules! codes {
    ($($Code:ident: $Type:ty),*) => {
        pub enum Code { $($Code),* }
        $(impl Coded for $Type { const CODE: Code = Code::$Code; })*
    };
}

codes! {
    Yes: Yes, No: No, F32: f32, F64: f64,
    I8: i8, I16: i16, I32: i32, I64: i64, I128: i128, Isize: isize,
    U8: u8, U16: u16, U32: u32, U64: u64, U128: u128, Usize: usize
}

/// `(&Pair(a, b)).cotangent_agrees()` finds [`Agrees`] if the two have one type, and otherwise [`Disagrees`].
pub struct Pair<A, B>(pub A, pub B);

/// `(&Destructor(slot)).cotangent_agrees()` finds [`Agrees`] if the slot's type implements `Drop`.
pub struct Destructor<T>(pub Slot<T>);

pub trait Agrees {
    fn cotangent_agrees(&self) -> Yes {
        Yes
    }
}

pub trait Disagrees {
    fn cotangent_agrees(&self) -> No {
        No
    }
}

impl<T> Agrees for Pair<T, T> {}
impl<A, B> Disagrees for &Pair<A, B> {}
#[expect(drop_bounds)]
impl<T: Drop> Agrees for Destructor<T> {}
impl<T> Disagrees for &Destructor<T> {}

/// A chain of `&&` as long as a large function needs would nest too deep for rustc.
pub const fn all(mut answers: &[bool]) -> bool {
    while let [true, others @ ..] = answers {
        answers = others;
    }
    answers.is_empty()
}
