//! The compile errors for a float that would lose its derivative unasked.

use super::lift::Hint;
use crate::scalar::{Mode, Num, Real};

/// Methods, because a receiver is reborrowed where a function would move a `&mut`.
pub trait Passed: Sized {
    #[inline(always)]
    fn __reborrow(self) -> Self {
        self
    }

    /// Marks an argument of a callee that has no twin.
    #[inline(always)]
    fn __enter<M>(self, _: &Hint<Num<f64, M>>) -> Self {
        self
    }
}

impl<T> Passed for T {}

#[diagnostic::on_unimplemented(
    message = "this float may have a derivative, but the callee is not `#[differentiable]`",
    label = "its derivative would be lost here",
    note = "mark the callee `#[differentiable]`, or pass `stop_gradient(..)` to make the float a constant"
)]
pub trait KeepsDerivative<F, M> {
    fn keep(number: Num<F, M>) -> Self;
}

#[diagnostic::do_not_recommend]
impl<F, M> KeepsDerivative<F, M> for Num<F, M> {
    #[inline(always)]
    fn keep(number: Self) -> Self {
        number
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
    /// A generic callee takes the number as it is. One that expects a plain float gets the error above.
    #[inline(always)]
    pub fn __enter<T: KeepsDerivative<F, M>>(self, _: &Hint<T>) -> T {
        T::keep(self)
    }

    bits!(to_bits to_le_bytes to_be_bytes to_ne_bytes);
}
