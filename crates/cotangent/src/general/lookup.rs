//! The macros behind a name in a twin.
//!
//! Note [Asking a name]: an annotated function, trait or alias and a derived type each have a macro of their own name.
//! A twin imports the name over [`unannotated!`] and calls whichever macro it gets. The first token is the question.
//! Each item's macro answers the questions that concern it and hands the others to `unannotated!`.

/// The answers for a name without a macro.
#[doc(hidden)]
#[macro_export]
macro_rules! __unannotated {
    (call $M:ty, generic [$($function:tt)*] $generics:tt $($argument:tt)*) => {
        $($function)*($($crate::__private::plain_argument!($argument)),*)
    };
    (call $M:ty, concrete [$($function:tt)*] $generics:tt $($argument:tt)*) => {
        $crate::__private::lifted!($M, $($function)*($($crate::__private::plain_argument!($argument)),*))
    };
    (value $M:ty, [$($function:tt)*] $generics:tt) => { $($function)* };
    (inputs $($argument:expr),*) => { ($($crate::__private::Argument($argument).passed(),)*) };
    (type $M:ty, $prefix:tt $path:tt $arguments:tt [$($plain:tt)*] $($rest:tt)*) => { $($plain)* $($rest)* };
    (direct $M:ty, $prefix:tt $path:tt $arguments:tt [$($plain:tt)*]) => { $($plain)* };
    (constructor $M:ty, $prefix:tt $path:tt $arguments:tt [$($plain:tt)*]) => { $($plain)* };
    (field $M:ty, $name:tt [$form:ident $twin:expr $(, $plain:expr)? $(; $($check:tt)*)?]) => { $twin };
    (trait [[$($next:tt)*] $($later:tt)*] [$($answer:tt)*] $code:tt) => {
        $($next)*! { trait [$($later)*] [$($answer)* false] $code }
    };
    // Any other question comes with its own answer for this case.
    ($question:ident else { $($otherwise:tt)* } $($rest:tt)*) => { $($otherwise)* };
}

/// Makes a constant of whatever floats a plain value holds.
#[doc(hidden)]
#[macro_export]
macro_rules! __lifted {
    ($M:ty, $value:expr) => {
        $crate::__private::Lift($value).float().data::<$M>().success::<$M>().finish($crate::__private::hint::<_, $M>())
    };
}

// Note [Argument forms]: a caller cannot tell whether its callee is annotated, so it sends each argument as
// `[form twin, plain]`. `twin` is for a twin and `plain`, if present, for a callee without one.
// In place of `plain` there may be `; method(..)`, which words the error if a derivative would be lost. The forms are:
//   any        nothing more is known
//   variable   a place, which may hold a plain float
//   borrowed   a place of known type, which may be a reference to plain data
//   rooted     a constant, a capture or a part of one, passed by value
//   constant   it depends on no input, and `plain` is what the user wrote
//   computed   the same, and evaluating it runs code, which may read a `Param`

/// An argument of a callee that has no twin.
#[doc(hidden)]
#[macro_export]
macro_rules! __plain_argument {
    ([rooted $twin:expr, $plain:expr]) => { $plain };
    ([constant $twin:expr, $plain:expr]) => { $plain };
    ([computed $twin:expr, $plain:expr]) => { $plain };
    ([$form:ident $twin:expr; $($check:tt)*]) => { $crate::__private::Lift($twin.__reborrow()).$($check)* };
    ([$form:ident $twin:expr]) => { $twin };
}

/// An argument of a twin, for a parameter of the given kind.
#[doc(hidden)]
#[macro_export]
macro_rules! __twin_argument {
    ($M:ty, (float $F:ty) [variable $twin:expr $(, $plain:expr)? $(; $($check:tt)*)?]) => {
        <_ as $crate::__private::IntoNum<$F, $M>>::into_num($twin)
    };
    ($M:ty, (float $F:ty) [borrowed $twin:expr $(, $plain:expr)? $(; $($check:tt)*)?]) => {
        <_ as $crate::__private::IntoNum<$F, $M>>::into_num($twin)
    };
    ($M:ty, (shared) [rooted $twin:expr, $plain:expr]) => {
        &*$crate::__private::Lift(&*$twin).floatless().copied::<$M>().0
    };
    ($M:ty, (shared) [borrowed $twin:expr $(, $plain:expr)? $(; $($check:tt)*)?]) => {
        &*$crate::__private::Lift(&*$twin).floatless().copied::<$M>().0
    };
    ($M:ty, (no_derivative $kind:ident) [computed $twin:expr, $plain:expr]) => {
        $crate::__private::Cut::enter().leave($plain)
    };
    ($M:ty, (no_derivative $kind:ident) [$form:ident $twin:expr, $plain:expr]) => {
        $plain
    };
    ($M:ty, (no_derivative owned) [$form:ident $twin:expr $(, $plain:expr)? $(; $($check:tt)*)?]) => {
        $crate::__private::Lowering($twin).unless_owned_plain().in_mode::<$M>().owned()
    };
    ($M:ty, (no_derivative view) [$form:ident $twin:expr $(, $plain:expr)? $(; $($check:tt)*)?]) => {
        $crate::__private::Lowering($twin).in_mode::<$M>().owned().view()
    };
    ($M:ty, (no_derivative shared) [$form:ident $twin:expr $(, $plain:expr)? $(; $($check:tt)*)?]) => {
        &*$crate::__private::Lowering(&*$twin).unless_plain().in_mode::<$M>().borrowed()
    };
    ($M:ty, $kind:tt [$form:ident $twin:expr $(, $plain:expr)? $(; $($check:tt)*)?]) => {
        $twin
    };
}
