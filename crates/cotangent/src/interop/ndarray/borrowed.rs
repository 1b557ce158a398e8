//! Probes for a plain array that differentiated code borrows. See Note [Probes].

use ndarray::{Array, ArrayBase, ArrayRef, Data, Dimension};

use super::views::constants;
use crate::general::{Floatless, Lift};
use crate::scalar::Mode;
use crate::tangent::Liftable;

macro_rules! borrowed_arrays {
    ($([$($generics:tt)*] $Borrowed:ty;)*) => {$(
        impl<T: Liftable, D: Dimension, $($generics)*> Lift<$Borrowed> {
            #[inline(always)]
            pub fn only_array(self) -> Self {
                self
            }

            /// An owned array can stand wherever a borrowed operand does.
            pub fn array_operand<M: Mode>(self) -> Lift<Array<T::Twin<M>, D>> {
                Lift(constants::<T, D, M>(self.0))
            }
        }
    )*};
}
borrowed_arrays! {
    [S: Data<Elem = T>] &ArrayBase<S, D, T>;
    [] &ArrayRef<T, D>;
}

pub trait NoArray<T> {
    /// Keeps the value from the steps that follow.
    fn only_array(self) -> Floatless<T>;

    fn array_operand<M>(self) -> Self;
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
}
