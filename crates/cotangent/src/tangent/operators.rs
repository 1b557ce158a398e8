//! The standard traits of a derived tangent and of its twin.

/// `$Vector` is `TangentVector` or `TwinVector`, whose methods have the same names, and `$Scalar` is what it scales by.
///
/// What is not generic is `#[inline]`, so that no machine code is made for an operator that nobody uses.
#[doc(hidden)]
#[macro_export]
macro_rules! __tangent_operators {
    (plain [$($generics:tt)*] $T:ty) => {
        $crate::__tangent_operators! { @shared [$($generics)*] $T, [], $crate::TangentVector, ::core::primitive::f64 }
        #[automatically_derived]
        impl<$($generics)*> ::core::hash::Hash for $T {
            fn hash<__H: ::core::hash::Hasher>(&self, state: &mut __H) {
                $crate::TangentVector::hash_scalars(self, state)
            }
        }
    };
    (twin $M:ident [$($generics:tt)*] $T:ty, [$($bounds:tt)*]) => {
        $crate::__tangent_operators! {
            @shared [$($generics)*] $T, [$($bounds)*], $crate::__private::TwinVector<$M>, $crate::__private::Wide<$M>
        }
        impl<$($generics)*> $T where $($bounds)* {
            pub fn zero() -> Self {
                <Self as $crate::__private::TwinVector<$M>>::zero()
            }
        }
        impl<$($generics)*> ::core::clone::Clone for $T where $($bounds)* {
            #[inline]
            fn clone(&self) -> Self {
                <Self as $crate::__private::TwinVector<$M>>::map_scalars(self, |number| number)
            }
        }
        impl<$($generics)*> ::core::fmt::Debug for $T where $($bounds)* {
            fn fmt(&self, formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Debug::fmt(&<Self as $crate::__private::TwinVector<$M>>::plain(self), formatter)
            }
        }
    };
    (@shared [$($generics:tt)*] $T:ty, [$($bounds:tt)*], $Vector:path, $Scalar:ty) => {
        $crate::__tangent_operators! { @each [$($generics)*] [$($bounds)*]
            [] [::core::default::Default] for $T {
                #[inline]
                fn default() -> Self {
                    <$T as $Vector>::zero()
                }
            }
            [] [::core::cmp::PartialEq] for $T {
                #[inline]
                fn eq(&self, other: &Self) -> bool {
                    <$T as $Vector>::equals(self, other)
                }
            }
            [__R: ::core::borrow::Borrow<$T>] [::core::iter::Sum<__R>] for $T {
                fn sum<__I: ::core::iter::Iterator<Item = __R>>(terms: __I) -> Self {
                    terms.fold(<$T as $Vector>::zero(), |sum, term| sum + term)
                }
            }
            [__R: ::core::borrow::Borrow<$T>] [::core::ops::AddAssign<__R>] for $T {
                #[track_caller]
                fn add_assign(&mut self, other: __R) {
                    <$T as $Vector>::accumulate(self, __R::borrow(&other))
                }
            }
            [__R: ::core::borrow::Borrow<$T>] [::core::ops::SubAssign<__R>] for $T {
                #[track_caller]
                fn sub_assign(&mut self, other: __R) {
                    *self = <$T as $Vector>::minus(self, __R::borrow(&other))
                }
            }
            [__R: $crate::__private::Factor<$Scalar>] [::core::ops::MulAssign<__R>] for $T {
                fn mul_assign(&mut self, factor: __R) {
                    *self = <$T as $Vector>::scaled(self, __R::widened(factor))
                }
            }
            [__R: $crate::__private::Factor<$Scalar>] [::core::ops::DivAssign<__R>] for $T {
                fn div_assign(&mut self, divisor: __R) {
                    *self = &*self / divisor
                }
            }
        }
        $crate::__tangent_operators! { @operand [$($generics)*] [$($bounds)*] $T, $T, $Vector, $Scalar }
        $crate::__tangent_operators! { @operand [$($generics)*] [$($bounds)*] &$T, $T, $Vector, $Scalar }
    };
    (@operand $generics:tt $bounds:tt $Operand:ty, $T:ty, $Vector:path, $Scalar:ty) => {
        $crate::__tangent_operators! { @each $generics $bounds
            [__R: ::core::borrow::Borrow<$T>] [::core::ops::Add<__R>] for $Operand {
                type Output = $T;
                #[track_caller]
                fn add(self, other: __R) -> $T {
                    <$T as $Vector>::plus(&self, __R::borrow(&other))
                }
            }
            [__R: ::core::borrow::Borrow<$T>] [::core::ops::Sub<__R>] for $Operand {
                type Output = $T;
                #[track_caller]
                fn sub(self, other: __R) -> $T {
                    <$T as $Vector>::minus(&self, __R::borrow(&other))
                }
            }
            [] [::core::ops::Neg] for $Operand {
                type Output = $T;
                #[inline]
                fn neg(self) -> $T {
                    <$T as $Vector>::negated(&self)
                }
            }
            [__R: $crate::__private::Factor<$Scalar>] [::core::ops::Mul<__R>] for $Operand {
                type Output = $T;
                fn mul(self, factor: __R) -> $T {
                    <$T as $Vector>::scaled(&self, __R::widened(factor))
                }
            }
            [] [::core::ops::Mul<$Operand>] for $Scalar {
                type Output = $T;
                #[inline]
                fn mul(self, tangent: $Operand) -> $T {
                    <$T as $Vector>::scaled(&tangent, self)
                }
            }
            [__R: $crate::__private::Factor<$Scalar>] [::core::ops::Div<__R>] for $Operand {
                type Output = $T;
                fn div(self, divisor: __R) -> $T {
                    let divisor = __R::widened(divisor);
                    <$T as $Vector>::map_scalars(&self, |scalar| scalar / divisor)
                }
            }
        }
    };
    (@each $generics:tt $bounds:tt $([$($extra:tt)*] $Trait:tt for $Self:ty { $($items:tt)* })*) => {
        $($crate::__tangent_operators! { @one $generics $bounds [$($extra)*] $Trait $Self { $($items)* } })*
    };
    (@one [$($generics:tt)*] [$($bounds:tt)*] [$($extra:tt)*] [$($Trait:tt)*] $Self:ty { $($items:tt)* }) => {
        #[automatically_derived]
        impl<$($generics)* $($extra)*> $($Trait)* for $Self where $($bounds)* { $($items)* }
    };
}
