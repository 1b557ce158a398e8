//! The standard traits of a derived type's twin, whether the original's are derived or written by hand.

use crate::scalar::Mode;
use crate::tangent::{Constants, Differentiable, Lower};

/// Clones a field of a twin whose `Clone` impl exists only if the field has one. See Note [Probes].
pub struct Cloning<'a, T>(pub &'a T);

impl<T: Clone> Cloning<'_, T> {
    #[inline(always)]
    pub fn field(self) -> T {
        self.0.clone()
    }
}

pub trait Uncloneable<T> {
    fn field(self) -> T;
}

impl<T> Uncloneable<T> for Cloning<'_, T> {
    fn field(self) -> T {
        panic!("a hand-written `impl Clone` needs `#[differentiable]`")
    }
}

/// What a twin's `Clone` does, unless an annotated impl has given it an inherent method of this name.
pub trait Fieldwise {
    fn __clone(&self) -> Self;
}

/// What a twin's `Default` does, unless an annotated impl has given it an inherent function of this name.
pub trait LiftedDefault<M> {
    fn __default() -> Self;
}

impl<M: Mode, T: Lower<M, Plain: Default + Differentiable<Twin<M> = T>>> LiftedDefault<M> for T {
    fn __default() -> T {
        T::Plain::default().__twin::<M>(&mut Constants::default())
    }
}

/// The traits that a derived type's twin has whenever the type does. They return no floats or take none, so each
/// goes through the plain value, and a written impl is obeyed like a derived one.
#[doc(hidden)]
#[macro_export]
macro_rules! __delegated {
    ($M:ident, $generics:tt $Twin:ty, $bounds:tt) => {{
        $crate::__delegated! { @default $M, $generics $Twin, $bounds }
        $crate::__delegated! { @each $M, $generics $Twin, $bounds
            [::core::fmt::Debug] {
                fn fmt(&self, formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    ::core::fmt::Debug::fmt(&$crate::__private::lower::<$M, Self>(self), formatter)
                }
            }
            [::core::fmt::Display] {
                fn fmt(&self, formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    ::core::fmt::Display::fmt(&$crate::__private::lower::<$M, Self>(self), formatter)
                }
            }
            [::core::error::Error] {}
            [::core::cmp::PartialEq] {
                #[inline]
                #[track_caller]
                fn eq(&self, other: &Self) -> bool {
                    $crate::__private::watch::compared::<$M, Self>("==", self, other);
                    $crate::__private::lower::<$M, Self>(self) == $crate::__private::lower::<$M, Self>(other)
                }
            }
            [::core::cmp::Eq] {}
            [::core::cmp::PartialOrd] {
                #[inline]
                #[track_caller]
                fn partial_cmp(&self, other: &Self) -> ::core::option::Option<::core::cmp::Ordering> {
                    $crate::__private::watch::compared::<$M, Self>("partial_cmp", self, other);
                    let [a, b] = [self, other].map($crate::__private::lower::<$M, Self>);
                    ::core::cmp::PartialOrd::partial_cmp(&a, &b)
                }
            }
            [::core::cmp::Ord] {
                #[inline]
                #[track_caller]
                fn cmp(&self, other: &Self) -> ::core::cmp::Ordering {
                    $crate::__private::watch::compared::<$M, Self>("cmp", self, other);
                    let [a, b] = [self, other].map($crate::__private::lower::<$M, Self>);
                    ::core::cmp::Ord::cmp(&a, &b)
                }
            }
            [::core::hash::Hash] {
                fn hash<__H: ::core::hash::Hasher>(&self, state: &mut __H) {
                    ::core::hash::Hash::hash(&$crate::__private::lower::<$M, Self>(self), state)
                }
            }
        }
    }};
    (@default $M:ident, [$($generics:tt)*] $Twin:ty, [$($bounds:tt)*]) => {
        #[automatically_derived]
        impl $($generics)* ::core::default::Default for $Twin
        where
            Self: $crate::__private::LiftedDefault<$M>,
            $($bounds)*
        {
            fn default() -> Self {
                Self::__default()
            }
        }
    };
    (@each $M:ident, $generics:tt $Twin:ty, $bounds:tt $($Trait:tt $items:tt)*) => {
        $($crate::__delegated! { @one $M, $generics $Twin, $bounds $Trait $items })*
    };
    (@one $M:ident, [$($generics:tt)*] $Twin:ty, [$($bounds:tt)*] [$($Trait:tt)*] $items:tt) => {
        #[automatically_derived]
        impl $($generics)* $($Trait)* for $Twin
        where
            Self: $crate::__private::Lower<$M, Plain: $($Trait)*>,
            $($bounds)*
        $items
    };
}
