//! The types that special functions take.

use crate::scalar::{Mode, Num, Plain, Real, constant};

/// `f64` or `f32`, in plain and in differentiated code. No other crate can implement it.
///
/// ```
/// use cotangent::special::{Float, logistic};
///
/// fn probabilities<F: Float>(logits: &[F]) -> Vec<F> {
///     logits.iter().copied().map(logistic).collect()
/// }
///
/// assert_eq!(probabilities(&[0.0_f32]), [0.5]);
/// ```
#[diagnostic::on_unimplemented(
    message = "a special function takes `f64` or `f32`, not `{Self}`",
    note = "write `*x` for a reference, `.copied()` before `map`, and `n as f64` for an integer"
)]
pub trait Float: Copy + Sealed {}

pub trait Sealed {
    type __Width: Real;
    type __Mode: Mode;
    fn __number(self) -> Num<Self::__Width, Self::__Mode>;
    fn __of(number: Num<Self::__Width, Self::__Mode>) -> Self;
}

macro_rules! primitives {
    ($($F:ty),*) => {$(
        impl Float for $F {}

        impl Sealed for $F {
            type __Width = $F;
            type __Mode = Plain;

            #[inline(always)]
            fn __number(self) -> Num<$F, Plain> {
                constant(self)
            }

            #[inline(always)]
            fn __of(number: Num<$F, Plain>) -> $F {
                number.value
            }
        }
    )*};
}
primitives!(f64, f32);

#[doc(hidden)]
#[diagnostic::do_not_recommend]
impl<F: Real, M: Mode> Float for Num<F, M> {}

impl<F: Real, M: Mode> Sealed for Num<F, M> {
    type __Width = F;
    type __Mode = M;

    #[inline(always)]
    fn __number(self) -> Self {
        self
    }

    #[inline(always)]
    fn __of(number: Self) -> Self {
        number
    }
}
