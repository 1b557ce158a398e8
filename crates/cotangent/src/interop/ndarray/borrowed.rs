//! Probes for a plain array that differentiated code borrows. See Note [Probes].

use ndarray::{Array, ArrayBase, ArrayRef, Data, Dimension};

use super::views::constants;
use crate::general::Lift;
use crate::interop::operands::Operand;
use crate::scalar::Mode;
use crate::tangent::Liftable;

macro_rules! borrowed_arrays {
    ($([$($generics:tt)*] $Borrowed:ty;)*) => {$(
        impl<T: Liftable, D: Dimension, $($generics)*> Lift<$Borrowed> {
            #[inline(always)]
            pub fn only_array(self) -> Self {
                self
            }

            pub fn array_operand<M: Mode>(self) -> Operand<Array<T::Twin<M>, D>> {
                Operand(constants::<T, D, M>(self.0))
            }
        }
    )*};
}
borrowed_arrays! {
    [S: Data<Elem = T>] &ArrayBase<S, D, T>;
    [] &ArrayRef<T, D>;
}
