//! A number on either side of an array's operator.

use core::ops::{Add, Div, Mul, Rem, Sub};

use ndarray::{Array, ArrayBase, ArrayRef, Data, DataMut, DataOwned, Dimension, ScalarOperand};

use crate::scalar::{Mode, Num, Real};

impl<F: Real, M: Mode> ScalarOperand for Num<F, M> {}

macro_rules! number_on_the_left {
    ($($Op:ident $op:ident)*) => {$(
        impl<F: Real, M: Mode, S: DataOwned<Elem = Self> + DataMut, D: Dimension> $Op<ArrayBase<S, D, Self>> for Num<F, M> {
            type Output = ArrayBase<S, D, Self>;

            fn $op(self, array: ArrayBase<S, D, Self>) -> Self::Output {
                array.mapv_into(|item| self.$op(item))
            }
        }

        impl<F: Real, M: Mode, S: Data<Elem = Self>, D: Dimension> $Op<&ArrayBase<S, D, Self>> for Num<F, M> {
            type Output = Array<Self, D>;

            fn $op(self, array: &ArrayBase<S, D, Self>) -> Self::Output {
                self.$op(&**array)
            }
        }

        impl<F: Real, M: Mode, D: Dimension> $Op<&ArrayRef<Self, D>> for Num<F, M> {
            type Output = Array<Self, D>;

            fn $op(self, array: &ArrayRef<Self, D>) -> Self::Output {
                array.mapv(|item| self.$op(item))
            }
        }
    )*};
}
number_on_the_left!(Add add Sub sub Mul mul Div div Rem rem);

#[cfg(feature = "std")]
impl<F: Real + num_traits::Float, M: Mode> ndarray::NdFloat for Num<F, M> {}
