//! The compile errors for a float that would lose its derivative unasked.

use super::lift::{Hint, Lift};
use crate::scalar::{Mode, Num, Real};

/// A method, because a receiver is reborrowed where a function would move a `&mut`.
pub trait Passed: Sized {
    #[inline(always)]
    fn __reborrow(self) -> Self {
        self
    }
}

impl<T> Passed for T {}

/// It has no parameters, so that its error is the same in each mode of a macro, and rustc prints it once.
#[diagnostic::on_unimplemented(
    message = "this float may have a derivative, but the callee is not `#[differentiable]`",
    label = "its derivative would be lost here",
    note = "mark the callee `#[differentiable]`, or pass `stop_gradient(..)` to make the float a constant"
)]
pub trait KeepsDerivative: Sized {
    type Number;
    fn keep(number: Self::Number) -> Self;
    fn keep_all(numbers: &[Self::Number]) -> &[Self];
}

#[diagnostic::do_not_recommend]
impl<F, M> KeepsDerivative for Num<F, M> {
    type Number = Self;

    #[inline(always)]
    fn keep(number: Self) -> Self {
        number
    }

    #[inline(always)]
    fn keep_all(numbers: &[Self]) -> &[Self] {
        numbers
    }
}

// An argument enters a callee that has no twin. A generic one takes numbers as they are, and one that expects plain
// floats gets the error above. See Note [Probes].

impl<F: Real, M: Mode> Lift<Num<F, M>> {
    #[inline(always)]
    pub fn __enter<T: KeepsDerivative<Number = Num<F, M>>>(self, _: &Hint<T>) -> T {
        T::keep(self.0)
    }
}

impl<'a, F: Real, M: Mode> Lift<&'a [Num<F, M>]> {
    #[inline(always)]
    pub fn __enter<T: KeepsDerivative<Number = Num<F, M>>>(self, _: &Hint<T>) -> &'a [T] {
        T::keep_all(self.0)
    }
}

/// Any other argument may need a coercion, so a mismatch is left to rustc.
pub trait Entering<T> {
    fn __enter<M>(self, _: &Hint<Num<f64, M>>) -> T;
}

impl<T> Entering<T> for Lift<T> {
    #[inline(always)]
    fn __enter<M>(self, _: &Hint<Num<f64, M>>) -> T {
        self.0
    }
}

/// Nothing implements this.
#[diagnostic::on_unimplemented(
    message = "taking the bits of a float would lose its derivative",
    label = "this float may have a derivative",
    note = "write `stop_gradient(..)` around the float to make it a constant"
)]
pub trait HasBits {
    type Bits;
}

macro_rules! bits {
    ($($name:ident)*) => {$(
        pub fn $name<Bits>(self) -> Bits
        where
            Self: HasBits<Bits = Bits>,
        {
            unreachable!("nothing implements `HasBits`")
        }
    )*};
}

impl<F: Real, M: Mode> Num<F, M> {
    bits!(to_bits to_le_bytes to_be_bytes to_ne_bytes);
}
