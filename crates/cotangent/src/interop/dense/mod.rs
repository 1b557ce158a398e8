//! Operations on whole matrices, whose values come from the kernels of the matrices' own crate.
//!
//! Note [Matrix rules]
//! The caller computes the value, by the very function that the plain code calls, and a [`Rule`] adds the derivatives. As
//! in Note [Blocks], a mode peels its level off the operands and asks the rule for a linear map in the mode below, which
//! is written with these same operations. Unlike a block, a rule knows which operands are constant, shares their values
//! with the kernels, and may run on any thread. Modes that follow structure or watch have no such rules: they run the
//! crate's generic code.

#[cfg(target_env = "gnu")]
mod heap;
mod matrix;
mod modes;
mod product;
pub(crate) mod reductions;

pub use matrix::Dense;
pub(crate) use modes::{apply_forward, apply_reverse};
pub(crate) use product::{Factor, Product};

use crate::scalar::Mode;

/// The operands of an operation, and its result.
pub struct Point<M, const N: usize> {
    pub(crate) operands: [Dense<M>; N],
    #[cfg_attr(not(feature = "nalgebra"), allow(dead_code, reason = "a product needs only its operands"))]
    pub(crate) result: Dense<M>,
}

/// The derivative of a function of `N` matrices.
pub trait Rule<const N: usize>: Clone + Send + 'static {
    /// The result's tangent, if only this operand moves.
    fn push_forward<M: Mode>(&self, at: &Point<M, N>, operand: usize, tangent: &Dense<M>) -> Dense<M>;

    /// The operands' cotangents. Only the `wanted` ones are needed.
    fn pull_back<M: Mode>(&self, at: &Point<M, N>, cotangent: &Dense<M>, wanted: [bool; N]) -> [Option<Dense<M>>; N];
}
