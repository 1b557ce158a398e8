//! A plain matrix or array that is borrowed beside one with a derivative, and so needs a twin. See Note [Probes].

use crate::general::{Floatless, Lift};

/// The twin, which lasts to the end of the statement.
pub struct Operand<T>(pub(super) T);

impl<T> Operand<T> {
    #[inline(always)]
    pub fn lent(&self) -> &T {
        &self.0
    }
}

pub trait NoArray<T> {
    /// Keeps the value from the steps that follow.
    fn only_array(self) -> Floatless<T>;

    fn array_operand<M>(self) -> Self;

    fn lent(self) -> T;
}

impl<T> NoArray<T> for Lift<T> {
    #[inline(always)]
    fn only_array(self) -> Floatless<T> {
        Floatless(self.0)
    }

    #[inline(always)]
    fn array_operand<M>(self) -> Self {
        self
    }

    #[inline(always)]
    fn lent(self) -> T {
        self.0
    }
}
