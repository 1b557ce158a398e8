//! Tables of rules for names that several types share. See Note [Diversions].

use super::divert::{Receiver, Ruled, name};

/// The rule for a receiver's method `Name`. Its arguments may borrow for `'a`.
pub trait Method<'a, Name> {
    type Arguments;
    type Output;

    fn rule(&self, arguments: Self::Arguments) -> Self::Output;
}

/// One method of `Ruled` serves all the types that have that name.
macro_rules! dispatched {
    ($($arguments:tt: $($name:ident)*;)*) => {$($(dispatched!(@one $name $arguments);)*)*};
    (@one $name:ident ($($argument:ident: $A:ident),*)) => {
        impl<R: Receiver<name::$name>> Ruled<R, name::$name> {
            #[inline(always)]
            #[track_caller]
            pub fn $name<'a, $($A,)* Output>(&self $(, $argument: $A)*) -> Output
            where
                R::Target: Method<'a, name::$name, Arguments = ($($A,)*), Output = Output>,
            {
                self.__target().rule(($($argument,)*))
            }
        }
    };
}
dispatched! {
    (): acos acosh asin asinh cbrt exp ln sqrt;
    (): polar scaled_axis singular_values singular_values_unordered symmetric_eigen symmetric_eigenvalues;
    (a: A): powc powf pseudo_inverse;
    (a: A, b: B): lerp_slerp slerp svd svd_unordered try_polar try_symmetric_eigen;
    (a: A, b: B, c: C): try_lerp_slerp try_slerp;
    (a: A, b: B, c: C, d: D): try_svd try_svd_unordered;
}

/// `[generics] [bounds] |receiver: Type|`, and then a row `name(arguments) -> Output = rule;` for each method.
macro_rules! methods {
    (
        @one [$($generics:tt)*] [$($bounds:tt)*] $this:ident $Type:ty,
        $name:ident ($($argument:ident: $A:ty),*) $Output:ty, $rule:expr
    ) => {
        impl<$($generics)*> $crate::interop::divert::Receiver<$crate::interop::divert::name::$name> for $Type
        where
            $($bounds)*
        {
            type Target = Self;

            #[inline(always)]
            fn target(&self) -> &Self {
                self
            }
        }

        impl<'a, $($generics)*> $crate::interop::tables::Method<'a, $crate::interop::divert::name::$name> for $Type
        where
            $($bounds)*
        {
            type Arguments = ($($A,)*);
            type Output = $Output;

            #[track_caller]
            fn rule(&self, ($($argument,)*): Self::Arguments) -> $Output {
                let $this = self;
                $rule
            }
        }
    };
    (
        $generics:tt $bounds:tt |$this:ident: $Type:ty|
        $($name:ident $arguments:tt -> $Output:ty = $rule:expr;)*
    ) => {
        $(methods!(@one $generics $bounds $this $Type, $name $arguments $Output, $rule);)*
    };
}
pub(super) use methods;

/// `[generics] [bounds] Owner:`, and then such a row for each associated function. Synonyms are joined by `|`.
#[cfg(feature = "nalgebra")]
macro_rules! functions {
    (@each $generics:tt $bounds:tt $Owner:ty, [$($name:ident)*] $arguments:tt $Output:ty, $rule:expr) => {
        $(functions!(@one $generics $bounds $Owner, $name $arguments $Output, $rule);)*
    };
    (
        @one [$($generics:tt)*] [$($bounds:tt)*] $Owner:ty,
        $name:ident ($($argument:ident: $A:ty),*) $Output:ty, $rule:expr
    ) => {
        impl<$($generics)*, Item: Fn($($A),*) -> $Output>
            $crate::interop::divert::Function<$crate::interop::divert::name::$name, fn($($A),*) -> $Output> for Item
        where
            $($bounds)*
        {
            #[inline(always)]
            fn rule() -> Option<fn($($A),*) -> $Output> {
                // Each function has a type of its own, which tells it from a user's with the same signature.
                fn is<Item, Other>(_: &Other) -> bool {
                    typeid::of::<Item>() == typeid::of::<Other>()
                }
                let original = <$Owner>::$name;
                let _: fn($($A),*) -> $Output = original;
                is::<Item, _>(&original).then_some(|$($argument),*| $rule)
            }
        }
    };
    (
        $generics:tt $bounds:tt $Owner:ty:
        $($name:ident $(| $synonym:ident)* ($($arguments:tt)*) -> $Output:ty = $rule:expr;)*
    ) => {
        $(functions!(@each $generics $bounds $Owner, [$name $($synonym)*] ($($arguments)*) $Output, $rule);)*
    };
}
#[cfg(feature = "nalgebra")]
pub(super) use functions;
