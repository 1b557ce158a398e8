//! The tables that attach a rule to a function or a method. See Note [Diversions].
//!
//! A rule may name `Caller`, the mode of the code that calls it. Entries of a generic type do not tell it.

/// `[generics] [bounds] Type:`, and then a row `name(receiver, arguments) -> Output = rule;` for each method.
///
/// Generics that only the arguments need follow the type, after `, with`. The receiver is written `x` if the original
/// takes it, `&x` if it borrows it, and `*x` if it is unsized. The rule always borrows it.
macro_rules! methods {
    (@row $header:tt $name:ident (&$this:ident $($arguments:tt)*) $($rest:tt)*) => {
        methods!(@call $header [Self, $crate::interop::divert::Uncontested] $name $this ($($arguments)*) $($rest)*);
        methods!(@path $header [&] $name $this ($($arguments)*) $($rest)*);
    };
    (@row $header:tt $name:ident ($this:ident $($arguments:tt)*) $($rest:tt)*) => {
        methods!(
            @call $header [$crate::interop::divert::Uncontested, Reference] $name $this ($($arguments)*) $($rest)*
        );
        methods!(@path $header [] $name $this ($($arguments)*) $($rest)*);
    };
    (@row $header:tt $name:ident (*$this:ident $($arguments:tt)*) $($rest:tt)*) => {
        methods!(
            @call $header [$crate::interop::divert::Uncontested, $crate::interop::divert::Uncontested]
            $name $this ($($arguments)*) $($rest)*
        );
    };
    (
        @call [[$($generics:tt)*] [$($($bounds:tt)+)?] $Type:ty, $Trait:tt [$($more:tt)*] [$($more_bounds:tt)*]]
        [$Contested:ty, $Behind:ty] $name:ident $this:ident ($(, $argument:ident: $A:ty)*) $Output:ty, $rule:expr
    ) => {
        impl<$($generics)*> $crate::interop::divert::Receiver<$crate::interop::divert::name::$name> for $Type
        where
            $($($bounds)+)?
        {
            type Target = Self;
            type Contested = $Contested;
            type Behind<Reference> = $Behind;

            #[inline(always)]
            fn target(&self) -> &Self {
                self
            }
        }

        impl<$($generics)*, $($more)*> $crate::interop::divert::Method<$crate::interop::divert::name::$name, ($($A,)*)>
            for $Type
        where
            $($($bounds)+,)? $($more_bounds)*
        {
            type Output = $Output;

            #[inline]
            fn rule<Caller: $crate::scalar::Mode>(&self, ($($argument,)*): ($($A,)*)) -> $Output {
                let $this = self;
                $rule
            }
        }
    };
    (
        @path [[$($generics:tt)*] [$($($bounds:tt)+)?] $Type:ty, $Trait:tt [$($more:tt)*] [$($more_bounds:tt)*]]
        [$($borrowed:tt)?] $name:ident $this:ident ($(, $argument:ident: $A:ty)*) $Output:ty, $rule:expr
    ) => {
        $crate::interop::divert::tables::functions!(
            @one [$($generics)*, $($more)*] [$($($bounds)+,)? $($more_bounds)*] $Type, $Trait
            $name ($this: $($borrowed)? $Type $(, $argument: $A)*) $Output,
            <$Type as $crate::interop::divert::Method<$crate::interop::divert::name::$name, _>>::rule::<Caller>(
                &$this,
                ($($argument,)*),
            )
        );
    };
    (@rows $header:tt $($name:ident $arguments:tt -> $Output:ty = $rule:expr;)*) => {
        $(methods!(@row $header $name $arguments $Output, $rule);)*
    };
    (
        $generics:tt $bounds:tt $Type:ty $(as $Trait:ident)? $(, with [$($more:tt)*] [$($more_bounds:tt)*])?:
        $($rows:tt)*
    ) => {
        methods!(@rows [$generics $bounds $Type, [$($Trait)?] [$($($more)*)?] [$($($more_bounds)*)?]] $($rows)*);
    };
}
pub(crate) use methods;

/// `[generics] [bounds] Owner:`, and then such a row for each associated function. Synonyms are joined by `|`.
#[cfg(feature = "num-complex")]
macro_rules! functions {
    (@each $generics:tt $bounds:tt $Owner:ty, [$($name:ident)*] $arguments:tt $Output:ty, $rule:expr) => {
        $(functions!(@one $generics $bounds $Owner, [] $name $arguments $Output, $rule);)*
    };
    (
        @one [$($generics:tt)*] [$($bounds:tt)*] $Owner:ty, [$($Trait:ident)?]
        $name:ident ($($argument:ident: $A:ty),*) $Output:ty, $rule:expr
    ) => {
        impl<Item: Fn($($A),*) -> $Output, $($generics)*>
            $crate::interop::divert::Function<$crate::interop::divert::name::$name, fn($($A),*) -> $Output> for Item
        where
            $($bounds)*
        {
            #[inline(always)]
            fn rule<Caller: $crate::scalar::Mode>() -> Option<fn($($A),*) -> $Output> {
                use $crate::interop::divert::tables::is;
                let original = <$Owner>::$name;
                let _: fn($($A),*) -> _ = original;
                let is_original = is::<Item, _>(original) $(|| is::<Item, _>(<$Owner as $Trait>::$name))?;
                is_original.then_some(|$($argument),*| $rule)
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
#[cfg(feature = "num-complex")]
pub(crate) use functions;

/// Each function has a type of its own, which tells it from a user's with the same signature.
#[cfg(feature = "num-complex")]
#[inline(always)]
pub(crate) fn is<Item, Original>(_: Original) -> bool {
    typeid::of::<Item>() == typeid::of::<Original>()
}
