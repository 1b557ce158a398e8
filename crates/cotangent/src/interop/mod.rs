//! Other crates' traits on [`Num`](crate::scalar::Num), so that their generic code runs on it as published.

#[cfg(feature = "approx")]
mod approx;
#[cfg(feature = "argmin")]
pub(crate) mod argmin;
#[cfg(any(feature = "nalgebra", feature = "ndarray"))]
pub(crate) mod dense;
pub mod divert;
#[cfg(feature = "nalgebra")]
mod factors;
#[cfg(feature = "faer")]
mod faer;
#[cfg(feature = "nalgebra")]
pub(crate) mod nalgebra;
#[cfg(feature = "ndarray")]
pub(crate) mod ndarray;
#[cfg(feature = "num-complex")]
mod num_complex;
#[cfg(feature = "num-traits")]
mod num_traits;
#[cfg(any(feature = "nalgebra", feature = "ndarray"))]
pub(crate) mod operands;
#[cfg(any(feature = "nalgebra", feature = "ndarray"))]
pub(crate) mod receivers;
#[cfg(feature = "serde")]
pub mod serde;
mod tolerance;

#[cfg(feature = "nalgebra")]
pub use factors::{OtherFactors, factors};
pub use tolerance::{Comparand, OtherComparand, Verdict};

/// Keeps its items if the feature `serde` is on. A `cfg` in generated code would ask about the user's features.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_serde {
    ($($items:tt)*) => { $($items)* };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_serde {
    ($($items:tt)*) => {};
}
