//! The numbers of `num-complex`, each of which is a pair of reals.

mod objective;
mod operators;
mod rules;
mod tangent;

#[cfg(feature = "nalgebra")]
pub(super) use rules::absorbing;
