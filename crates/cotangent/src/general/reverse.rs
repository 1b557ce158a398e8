//! Reverse mode: numbers that record their operations on a tape.

use alloc::vec::Vec;
use core::any::Any;

use super::formula::{Formula, MOST_LANES, Results, unguarded};
use super::tape::{Slot, record};
use crate::checkpoint::{self, Body, Stash, Unstash};
use crate::rules::{self, Block, Flat};
use crate::scalar::{Mode, Num, Operation, Real, constant, convert};
use crate::tangent::{Visitor, unrolled};
#[cfg(any(feature = "nalgebra", feature = "ndarray"))]
use crate::{
    interop::dense::{self, Dense},
    scalar::Plain,
};

/// Reverse mode over `M`.
#[derive(Clone, Copy)]
pub struct Rev<M> {
    pub(crate) outer: M,
    pub(crate) slot: Slot,
}

impl<M: Mode> Rev<M> {
    /// The number `primal` whose adjoint is at `slot`.
    #[inline(always)]
    pub fn taped<F: Real>(primal: Num<F, M>, slot: Slot) -> Num<F, Self> {
        Num { value: primal.value, derivative: Rev { outer: primal.derivative, slot } }
    }

    #[inline(always)]
    pub fn primal<F: Real>(x: Num<F, Self>) -> Num<F, M> {
        Num { value: x.value, derivative: x.derivative.outer }
    }

    #[inline(always)]
    pub fn slot<F: Real>(x: Num<F, Self>) -> Slot {
        x.derivative.slot
    }

    /// Records a number with these slopes by `operands`. Constants among those take no room.
    #[inline(always)]
    pub(crate) fn combination<const N: usize>(operands: &[Num<f64, Self>; N], slopes: [Option<f64>; N]) -> Slot {
        let (mut slot, mut scale) = (Slot::NONE, 1.0);
        unrolled::<N>(
            #[inline(always)]
            |k| match (Self::slot(operands[k]), slopes[k]) {
                (operand, Some(slope)) if !operand.is_none() => {
                    (slot, scale) = match slot.is_none() {
                        true => (operand, slope),
                        false => (record::<M>([slot, operand], [constant(scale), constant(slope)]), 1.0),
                    };
                }
                _ => {}
            },
        );
        if scale == 1.0 { slot } else { record::<M>([slot, Slot::NONE], [constant(scale), constant(0.0)]) }
    }
}

impl<M: Mode> Visitor<Rev<M>> for Vec<Slot> {
    fn visit<F: Real>(&mut self, number: Num<F, Rev<M>>) {
        self.push(Rev::slot(number));
    }
}

impl<M: Mode> Mode for Rev<M> {
    const CONSTANT: Self = Rev { outer: M::CONSTANT, slot: Slot::NONE };
    const IS_TAPED: bool = M::RUNS_SWEEPS;
    type Swept = M;
    const TAPES: usize = M::TAPES + 1;
    const ORDER: usize = M::ORDER + 1;
    const HAS_MATRIX_RULES: bool = M::HAS_MATRIX_RULES;
    const HAS_CHECKPOINTS: bool = M::WATCHER.is_none();
    const WATCHER: Option<fn(crate::scalar::watch::Event)> = M::WATCHER;

    #[inline(always)]
    fn is_constant(self) -> bool {
        self.slot.is_none() && self.outer.is_constant()
    }

    fn inherit(part: &dyn Any, levels: usize) -> Option<Self> {
        match levels {
            0 => part.downcast_ref().copied(),
            _ => Some(Rev { outer: M::inherit(part, levels - 1)?, ..Self::CONSTANT }),
        }
    }

    /// Adding a constant changes no derivative, so the sum shares the other operand's slot.
    #[inline]
    fn add(self, other: Self) -> Self {
        let slot = if self.slot.is_none() || other.slot.is_none() {
            self.slot.or(other.slot)
        } else {
            record::<M>([self.slot, other.slot], [constant(1.0); 2])
        };
        Rev { outer: self.outer.add(other.outer), slot }
    }

    #[inline]
    fn sub(self, other: Self) -> Self {
        let slot = if other.slot.is_none() {
            self.slot
        } else {
            record::<M>([self.slot, other.slot], [constant(1.0), constant(-1.0)])
        };
        Rev { outer: self.outer.sub(other.outer), slot }
    }

    #[inline]
    fn apply<F: Real, const N: usize>(operation: impl Operation<N>, operands: [Num<F, Self>; N]) -> Num<F, Self> {
        let primals = operands.map(Self::primal);
        let result = M::apply(operation, primals);
        let slots = operands.map(Self::slot);
        if slots.into_iter().fold(Slot::NONE, Slot::or).is_none() {
            return Self::taped(result, Slot::NONE);
        }
        let partials = operation.partials(primals, result).map(convert);
        let mut slot = match N {
            1 => record::<M>([slots[0], Slot::NONE], [partials[0], constant(0.0)]),
            _ => record::<M>([slots[0], slots[1]], [partials[0], partials[1]]),
        };
        for k in 2..N {
            slot = record::<M>([slot, slots[k]], [constant(1.0), partials[k]]);
        }
        Self::taped(result, slot)
    }

    #[inline(always)]
    fn apply_unguarded<const N: usize, const K: usize>(
        formula: impl Formula<N, K>,
        inputs: [Num<f64, Self>; N],
    ) -> Option<Results<Self, K>> {
        if const { !M::IS_PLAIN || N > MOST_LANES } {
            return None;
        }
        unguarded(
            formula,
            inputs,
            |input, lane| (input == lane).then_some(1.0),
            #[inline(always)]
            |value, slopes| Self::taped(constant(value), Self::combination(&inputs, slopes)),
        )
    }

    #[cfg(feature = "rayon")]
    fn may_fork() -> bool {
        !super::strands::is_in_strand::<M>() && M::may_fork()
    }

    #[cfg(feature = "rayon")]
    fn fork(count: usize, forks: &mut super::strands::Forks) {
        forks.add::<M>(count);
        M::fork(count, forks);
    }

    fn apply_checkpoint<O>(
        function: &'static str,
        arguments: Stash<Self>,
        body: impl Body<Self, O>,
    ) -> (O, Unstash<Self>) {
        checkpoint::apply_reverse(function, arguments, body)
    }

    fn apply_block<B: Block>(block: B, inputs: &[Num<f64, Self>]) -> (B::Output, Flat<Self>) {
        rules::apply_reverse(block, inputs)
    }

    #[cfg(any(feature = "nalgebra", feature = "ndarray"))]
    fn apply_rule<const N: usize>(
        rule: &impl dense::Rule<N>,
        operands: [&Dense<Self>; N],
        value: &Dense<Plain>,
    ) -> Dense<Self> {
        dense::apply_reverse(rule, operands, value)
    }

    #[cfg(feature = "mpi")]
    fn communicate(route: crate::mpi::Route, numbers: &mut [Num<f64, Self>]) {
        crate::mpi::communicate_reverse(route, numbers);
    }
}
