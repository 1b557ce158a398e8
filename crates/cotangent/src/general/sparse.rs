//! The mode in which a formula carries its slopes. See Note [Formulas].

use super::formula::NO_BLOCKS;
use crate::compiled::sweeps::times;
use crate::rules::{Block, Flat};
use crate::scalar::{Mode, Num, Operation, Plain, Real, constant, convert, is_zero};
use crate::tangent::{unrolled, unrolled_array};

/// Forward mode in which a zero tangent is `None`. In a formula the optimiser knows which are, and drops their terms.
#[derive(Clone, Copy)]
pub(crate) struct Sparse<M, const LANES: usize> {
    outer: M,
    pub(super) tangents: [Option<Num<f64, M>>; LANES],
}

impl<M: Mode, const LANES: usize> Sparse<M, LANES> {
    #[inline(always)]
    pub(crate) fn dual(primal: Num<f64, M>, tangents: [Option<Num<f64, M>>; LANES]) -> Num<f64, Self> {
        Num { value: primal.value, derivative: Sparse { outer: primal.derivative, tangents } }
    }

    #[inline(always)]
    pub(crate) fn primal<F: Real>(x: Num<F, Self>) -> Num<F, M> {
        Num { value: x.value, derivative: x.derivative.outer }
    }

    #[inline(always)]
    pub(crate) fn tangent(self, lane: usize) -> Num<f64, M> {
        self.tangents[lane].unwrap_or(constant(0.0))
    }
}

#[inline(always)]
fn sum<M: Mode>(a: Option<Num<f64, M>>, b: Option<Num<f64, M>>) -> Option<Num<f64, M>> {
    match (a, b) {
        (Some(a), Some(b)) => Some(a + b),
        (only, None) | (None, only) => only,
    }
}

impl<M: Mode, const LANES: usize> Mode for Sparse<M, LANES> {
    const CONSTANT: Self = Sparse { outer: M::CONSTANT, tangents: [None; LANES] };
    type Swept = Plain;
    const TAPES: usize = M::TAPES;

    fn is_constant(self) -> bool {
        self.outer.is_constant() && self.tangents.into_iter().flatten().all(is_zero)
    }

    /// Its tangents are products in `M`, which are guarded already if that has guards.
    #[inline(always)]
    fn has_nan<F: Real>(x: Num<F, Self>) -> bool {
        M::has_nan(Self::primal(x))
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let tangents = unrolled_array(
            #[inline(always)]
            |lane| sum(self.tangents[lane], other.tangents[lane]),
        );
        Sparse { outer: self.outer.add(other.outer), tangents }
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        let tangents = unrolled_array(
            #[inline(always)]
            |lane| other.tangents[lane].map(|tangent| self.tangent(lane) - tangent).or(self.tangents[lane]),
        );
        Sparse { outer: self.outer.sub(other.outer), tangents }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn apply<F: Real, const N: usize>(operation: impl Operation<N>, operands: [Num<F, Self>; N]) -> Num<F, Self> {
        let primals = unrolled_array(|k| Self::primal(operands[k]));
        let result = M::apply(operation, primals);
        let (partials, mut tangents) = (operation.partials(primals, result), [None; LANES]);
        unrolled::<N>(
            #[inline(always)]
            |k| {
                unrolled::<LANES>(
                    #[inline(always)]
                    |lane| {
                        if let Some(tangent) = operands[k].derivative.tangents[lane] {
                            tangents[lane] = sum(tangents[lane], Some(times(convert(partials[k]), tangent)));
                        }
                    },
                );
            },
        );
        Num { value: result.value, derivative: Sparse { outer: result.derivative, tangents } }
    }

    fn apply_block<B: Block>(_: B, _: &[Num<f64, Self>]) -> (B::Output, Flat<Self>) {
        unreachable!("{NO_BLOCKS}")
    }
}
