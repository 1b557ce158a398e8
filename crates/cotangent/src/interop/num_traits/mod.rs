//! The traits of `num-traits`. Those with blanket impls, such as `Real` and `NumAssign`, follow from these.

mod algebra;
pub(super) mod casts;
mod float;

/// Trait methods that are the inherent ones of the same name.
macro_rules! inherent {
    ($($($name:ident($($operand:ident: $Operand:ty),*))* -> $Output:ty;)*) => {$($(
        #[inline(always)]
        #[track_caller]
        fn $name(self $(, $operand: $Operand)*) -> $Output {
            Num::$name(self $(, $operand)*)
        }
    )*)*};
}
pub(super) use inherent;

/// Constants that the plain float `F` has from the same trait.
macro_rules! constants {
    ($Trait:ident: $($name:ident)*) => {$(
        #[inline(always)]
        fn $name() -> Self {
            constant(<F as $Trait>::$name())
        }
    )*};
}
pub(super) use constants;
