//! Gives twins the algebra's methods only where plain code has them. See Note [Algebra on twins].

use super::NoTangent;

/// Whether a public trait is in scope, as method lookup on [`NoTangent`] tells. See Note [Probes].
pub struct Imported<const IS: bool>;

pub const fn is_imported<const IS: bool>(_: fn() -> Imported<IS>) -> bool {
    IS
}

macro_rules! denials {
    ($($(#[$doc:meta])* $Trait:ident for $Receiver:ty;)*) => {$(
        $(#[$doc])*
        pub trait $Trait: Sized {
            fn __imports_value(self) -> Imported<false> {
                Imported
            }

            fn __imports_vector(self) -> Imported<false> {
                Imported
            }
        }

        impl $Trait for $Receiver {}
    )*};
}
denials! {
    /// It loses to the public traits.
    NotImported for &mut NoTangent;
    /// It wins over them, in code whose twins have the methods already, so that a nested call adds no second set.
    AlreadyImported for NoTangent;
}

/// Holds of every type if `CONDITION` does.
pub trait Provided<const CONDITION: bool> {}

impl<T> Provided<true> for T {}

/// Brings the methods of twins into scope. See Note [Algebra on twins].
#[doc(hidden)]
#[macro_export]
macro_rules! __twin_algebra {
    () => {
        $crate::__twin_algebra! { __Value __VALUE_IS_IMPORTED TwinValue __imports_value
            fn to_flat(self: &Self) -> $crate::__private::Numbers<__M>;
            fn for_each_scalar(
                self: &Self,
                visit: impl ::core::ops::FnMut(&dyn ::core::fmt::Display, $crate::__private::Wide<__M>)
            ) -> ();
            fn copy_from_flat(self: &mut Self, flat: &[$crate::__private::Wide<__M>]) -> $crate::__private::Fits;
            fn try_move_by(
                self: &mut Self,
                step: &impl $crate::__private::Lower<__M, Plain = $crate::Tangent<Self::Plain>>
            ) -> $crate::__private::Fits;
            fn move_by(
                self: &mut Self,
                step: &impl $crate::__private::Lower<__M, Plain = $crate::Tangent<Self::Plain>>
            ) -> ();
        }
        $crate::__twin_algebra! { __Vector __VECTOR_IS_IMPORTED TwinVector __imports_vector
            fn map_scalars(
                self: &Self,
                function: impl ::core::ops::FnMut($crate::__private::Wide<__M>) -> $crate::__private::Wide<__M>
            ) -> Self;
            fn zip_scalars(
                self: &Self,
                other: &Self,
                function: impl ::core::ops::FnMut(
                    $crate::__private::Wide<__M>,
                    $crate::__private::Wide<__M>,
                ) -> $crate::__private::Wide<__M>
            ) -> ::core::result::Result<Self, $crate::ShapeError>;
            fn inner_product(self: &Self, other: &Self) -> $crate::__private::Wide<__M>;
            fn accumulate(self: &mut Self, other: &Self) -> ();
            fn plus(self: &Self, other: &Self) -> Self;
            fn minus(self: &Self, other: &Self) -> Self;
            fn negated(self: &Self) -> Self;
            fn conj(self: &Self) -> Self;
            fn scaled(self: &Self, factor: impl $crate::__private::Factor<$crate::__private::Wide<__M>>) -> Self;
            fn is_zero(self: &Self) -> bool;
            fn equals(self: &Self, other: &Self) -> bool;
            fn canonical(
                self: &Self,
                primal: &(impl $crate::__private::Lower<__M, Plain: $crate::Differentiable<Tangent = Self::Plain>> + ?Sized)
            ) -> Self;
        }
    };
    (
        $Local:ident $CONDITION:ident $Methods:ident $probe:ident
        $(fn $name:ident($($parameter:ident: $Parameter:ty),*) -> $Output:ty;)*
    ) => {
        const $CONDITION: bool = {
            use $crate::__private::NotImported as _;
            $crate::__private::is_imported(|| $crate::NoTangent.$probe())
        };
        trait $Local<__M: $crate::__private::Mode>: $crate::__private::$Methods<__M> {
            $(#[inline]
            #[track_caller]
            fn $name($($parameter: $Parameter),*) -> $Output {
                <Self as $crate::__private::$Methods<__M>>::$name($($parameter),*)
            })*
        }
        impl<__M: $crate::__private::Mode, __T> $Local<__M> for __T
        where
            __T: $crate::__private::$Methods<__M> + $crate::__private::Provided<$CONDITION>,
        {
        }
    };
}
