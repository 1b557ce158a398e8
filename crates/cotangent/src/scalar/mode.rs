//! What a number carries besides its value.

use core::any::Any;

use super::{Num, Real, constant};
use crate::checkpoint::{self, Body, Stash, Unstash};
#[cfg(feature = "rayon")]
use crate::general::strands::Forks;
use crate::general::{Formula, Results, unguarded};
#[cfg(any(feature = "nalgebra", feature = "ndarray"))]
use crate::interop::dense::{self, Dense};
use crate::rules::{self, Block, Flat};

/// A function of `N` floats with its partial derivatives. The partials are generic code too, which gives every order.
pub trait Operation<const N: usize>: Copy {
    /// It takes numbers because mapping them to floats is a loop, and one for each operation slows users' builds.
    fn value<F: Real>(&self, operands: [Num<F, Plain>; N]) -> F;
    fn partials<F: Real, M: Mode>(&self, operands: [Num<F, M>; N], result: Num<F, M>) -> [Num<F, M>; N];
}

/// The derivative part of a [`Num`]. `Fwd<M>` and `Rev<M>` each add one level to `M`.
///
/// Derivatives are held as `f64` whatever the value's width, so that both widths share one tape.
pub trait Mode: Copy + Send + Sync + Unpin + 'static {
    /// The part of a number that depends on no input.
    const CONSTANT: Self;

    const IS_PLAIN: bool = false;

    /// Whether compiled sweeps run in this mode. They are built again for each, so only first and second order do.
    const RUNS_SWEEPS: bool = false;

    /// Whether this is reverse mode over one that runs sweeps, so that those can stand in for it.
    const IS_TAPED: bool = false;

    /// The mode that reverse mode is over. Any other mode has `Plain` here.
    type Swept: Mode;

    /// How many of its levels are in reverse mode, each of which has a tape.
    const TAPES: usize = 0;

    /// The highest order of the derivatives that it carries.
    const ORDER: usize = 1;

    /// Whether a checkpoint saves anything in this mode.
    const HAS_CHECKPOINTS: bool = false;

    /// Whether operations on whole matrices have rules in this mode. See Note [Matrix rules].
    const HAS_MATRIX_RULES: bool = false;

    /// Who is told of equalities, kinks and the like. See Note [Watching].
    const WATCHER: Option<fn(super::watch::Event)> = None;

    fn is_constant(self) -> bool;

    /// `part`, of a number of the call `levels` further out, as a constant of the calls within. It is `None` unless this
    /// mode is that many levels over the part's. The default is for a mode that is one level over [`Plain`].
    fn inherit(part: &dyn Any, levels: usize) -> Option<Self> {
        match levels {
            0 => part.downcast_ref().copied(),
            _ => Plain::inherit(part, levels - 1).map(|Plain| Self::CONSTANT),
        }
    }

    /// A quick `a * b`, which is right unless it [has a NaN](Self::has_nan): no zero absorbs anything in it.
    #[inline(always)]
    fn unguarded_product<F: Real>(a: Num<F, Self>, b: Num<F, Self>) -> Num<F, Self> {
        a * b
    }

    #[inline(always)]
    fn has_nan<F: Real>(x: Num<F, Self>) -> bool {
        x.is_nan()
    }

    /// The part of a sum.
    fn add(self, other: Self) -> Self;

    /// The part of a difference.
    fn sub(self, other: Self) -> Self;

    fn apply<F: Real, const N: usize>(operation: impl Operation<N>, operands: [Num<F, Self>; N]) -> Num<F, Self>;

    /// The results of a formula, if this mode has a quick way to them and it meets no NaN. See Note [Formulas].
    #[inline(always)]
    fn apply_unguarded<const N: usize, const K: usize>(
        _: impl Formula<N, K>,
        _: [Num<f64, Self>; N],
    ) -> Option<Results<Self, K>> {
        None
    }

    /// Whether other threads can take up this thread's work in this mode now. See Note [Strands].
    #[cfg(feature = "rayon")]
    fn may_fork() -> bool {
        false
    }

    /// Splits each tape of this mode into `count` strands.
    #[cfg(feature = "rayon")]
    fn fork(_count: usize, _: &mut Forks) {}

    /// Runs the body of a checkpoint. See Note [Checkpoints on the tape].
    fn apply_checkpoint<O>(
        _function: &'static str,
        arguments: Stash<Self>,
        body: impl Body<Self, O>,
    ) -> (O, Unstash<Self>) {
        checkpoint::apply_once(arguments, body)
    }

    /// Applies an opaque function of flat numbers. Gives its plain output, and the numbers in that. See Note [Blocks].
    fn apply_block<B: Block>(block: B, inputs: &[Num<f64, Self>]) -> (B::Output, Flat<Self>);

    /// Gives the `value` of an operation on matrices its derivatives. See Note [Matrix rules].
    #[cfg(any(feature = "nalgebra", feature = "ndarray"))]
    fn apply_rule<const N: usize>(_: &impl dense::Rule<N>, _: [&Dense<Self>; N], _: &Dense<Plain>) -> Dense<Self> {
        unreachable!("this mode has no rules for matrices")
    }

    /// Replaces `numbers` with those that other ranks send along `route`.
    #[cfg(feature = "mpi")]
    fn communicate(_route: crate::mpi::Route, _numbers: &mut [Num<f64, Self>]) {
        crate::general::refuse_communication()
    }
}

/// No derivative: `Num<F, Plain>` is an `F`.
#[derive(Clone, Copy)]
pub struct Plain;

impl Mode for Plain {
    const CONSTANT: Self = Plain;
    const IS_PLAIN: bool = true;
    const ORDER: usize = 0;
    const HAS_MATRIX_RULES: bool = true;
    const RUNS_SWEEPS: bool = true;
    type Swept = Plain;

    #[inline(always)]
    fn is_constant(self) -> bool {
        true
    }

    #[inline]
    fn inherit(part: &dyn Any, levels: usize) -> Option<Self> {
        part.downcast_ref().copied().filter(|_| levels == 0)
    }

    #[inline(always)]
    fn add(self, _: Self) -> Self {
        Plain
    }

    #[inline(always)]
    fn sub(self, _: Self) -> Self {
        Plain
    }

    #[inline(always)]
    fn apply<F: Real, const N: usize>(operation: impl Operation<N>, operands: [Num<F, Self>; N]) -> Num<F, Self> {
        constant(operation.value(operands))
    }

    #[inline(always)]
    fn apply_unguarded<const N: usize, const K: usize>(
        formula: impl Formula<N, K>,
        inputs: [Num<f64, Self>; N],
    ) -> Option<Results<Self, K>> {
        unguarded(formula, inputs, |_, _| None, |value, []| constant(value))
    }

    #[cfg(feature = "rayon")]
    fn may_fork() -> bool {
        true
    }

    fn apply_block<B: Block>(block: B, _: &[Num<f64, Self>]) -> (B::Output, Flat<Self>) {
        rules::apply_plain(block)
    }

    #[cfg(any(feature = "nalgebra", feature = "ndarray"))]
    fn apply_rule<const N: usize>(_: &impl dense::Rule<N>, _: [&Dense<Self>; N], value: &Dense<Plain>) -> Dense<Self> {
        value.clone()
    }

    #[cfg(feature = "mpi")]
    fn communicate(route: crate::mpi::Route, numbers: &mut [Num<f64, Self>]) {
        crate::mpi::communicate_plain(route, numbers);
    }
}
