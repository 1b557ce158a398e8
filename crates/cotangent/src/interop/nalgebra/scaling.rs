//! A number on the left of `*`, which `nalgebra` implements for each primitive and not for entries in general.

use core::ops::Mul;

use nalgebra::allocator::Allocator;
use nalgebra::{
    DefaultAllocator, Dim, DimName, DualQuaternion, Matrix, OMatrix, OPoint, Quaternion, RealField, Storage,
};

use crate::scalar::{Mode, Num, Real};

macro_rules! commuted {
    ($([$($generics:tt)*] $T:ty => $Output:ty, [$($bounds:tt)*];)*) => {$(
        commuted!(@one [$($generics)*] $T => $Output, [$($bounds)*]);
        commuted!(@one [$($generics)*] &$T => $Output, [$($bounds)*]);
    )*};
    (@one [$($generics:tt)*] $T:ty => $Output:ty, [$($bounds:tt)*]) => {
        impl<F: Real, M: Mode, $($generics)*> Mul<$T> for Num<F, M>
        where
            $($bounds)*
        {
            type Output = $Output;

            #[inline]
            fn mul(self, other: $T) -> $Output {
                other * self
            }
        }
    };
}
commuted! {
    [R: Dim, C: Dim, S: Storage<Num<F, M>, R, C>] Matrix<Num<F, M>, R, C, S> => OMatrix<Num<F, M>, R, C>,
        [DefaultAllocator: Allocator<R, C>];
    [D: DimName] OPoint<Num<F, M>, D> => OPoint<Num<F, M>, D>, [DefaultAllocator: Allocator<D>];
    [] Quaternion<Num<F, M>> => Quaternion<Num<F, M>>, [F: RealField];
    [] DualQuaternion<Num<F, M>> => DualQuaternion<Num<F, M>>, [F: RealField];
}
