//! Forward mode: numbers that carry their tangents.

use core::any::Any;

use super::{Mode, Num, Operation, Plain, Real, constant, convert, is_zero, times};
#[cfg(feature = "rayon")]
use crate::general::strands::Forks;
use crate::general::{Formula, MOST_LANES, Results, unguarded};
#[cfg(any(feature = "nalgebra", feature = "ndarray"))]
use crate::interop::dense::{self, Dense};
use crate::rules::{self, Block, Flat};
use crate::tangent::unrolled_array;

/// Forward mode over `M`, in `LANES` directions at once.
#[derive(Clone, Copy)]
pub struct Fwd<M, const LANES: usize = 1> {
    pub(crate) outer: M,
    pub(crate) tangents: [Num<f64, M>; LANES],
}

impl<M: Mode, const LANES: usize> Fwd<M, LANES> {
    /// The number `primal` moving along `tangents`.
    #[inline(always)]
    pub fn dual<F: Real>(primal: Num<F, M>, tangents: [Num<F, M>; LANES]) -> Num<F, Self> {
        Num { value: primal.value, derivative: Fwd { outer: primal.derivative, tangents: tangents.map(convert) } }
    }

    #[inline(always)]
    pub fn primal<F: Real>(x: Num<F, Self>) -> Num<F, M> {
        Num { value: x.value, derivative: x.derivative.outer }
    }

    #[inline(always)]
    pub fn tangents<F: Real>(x: Num<F, Self>) -> [Num<F, M>; LANES] {
        x.derivative.tangents.map(convert)
    }

    #[inline]
    fn apply_narrow<F: Real, const N: usize>(
        operation: impl Operation<N>,
        operands: [Num<F, Self>; N],
    ) -> Num<F, Self> {
        let primals = operands.map(Self::primal);
        let result = M::apply(operation, primals);
        let partials = operation.partials(primals, result);
        let tangents = core::array::from_fn(|lane| {
            let term = |k: usize| times(convert(partials[k]), operands[k].derivative.tangents[lane]);
            (1..N).fold(term(0), |sum, k| sum + term(k))
        });
        Num { value: result.value, derivative: Fwd { outer: result.derivative, tangents } }
    }

    /// A call would copy every lane, and leave the code that is compiled for the vector unit. Tests of each operand
    /// are cheaper than a guard in each lane, and they spare a constant its terms.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn apply_wide<F: Real, const N: usize>(operation: impl Operation<N>, operands: &[Num<F, Self>; N]) -> Num<F, Self> {
        let primals = core::array::from_fn(|k| Self::primal(operands[k]));
        let result = M::apply(operation, primals);
        let mut tangents = [constant(-0.0); LANES];
        for (operand, partial) in operands.iter().zip(operation.partials(primals, result)) {
            let (partial, terms) = (convert::<f64, _, _>(partial), &operand.derivative.tangents);
            let magnitudes = terms.iter().fold(0, |bits, term| bits | term.value.to_bits()) << 1;
            if partial.value == 0.0 || magnitudes == 0 {
                continue;
            }
            if partial.is_finite() {
                tangents.iter_mut().zip(terms).for_each(|(sum, &term)| *sum += partial * term);
            } else {
                core::hint::cold_path();
                tangents.iter_mut().zip(terms).for_each(|(sum, &term)| *sum += times(partial, term));
            }
        }
        Num { value: result.value, derivative: Fwd { outer: result.derivative, tangents } }
    }
}

impl<M: Mode, const LANES: usize> Mode for Fwd<M, LANES> {
    const CONSTANT: Self = Fwd { outer: M::CONSTANT, tangents: [constant(0.0); LANES] };
    const RUNS_SWEEPS: bool = M::IS_PLAIN;
    type Swept = Plain;
    const TAPES: usize = M::TAPES;
    const ORDER: usize = M::ORDER + 1;
    const HAS_MATRIX_RULES: bool = M::HAS_MATRIX_RULES;
    const WATCHER: Option<fn(super::watch::Event)> = M::WATCHER;

    #[inline(always)]
    fn is_constant(self) -> bool {
        self.outer.is_constant() && self.tangents.into_iter().all(is_zero)
    }

    fn inherit(part: &dyn Any, levels: usize) -> Option<Self> {
        match levels {
            0 => part.downcast_ref().copied(),
            _ => Some(Fwd { outer: M::inherit(part, levels - 1)?, ..Self::CONSTANT }),
        }
    }

    #[inline(always)]
    fn unguarded_product<F: Real>(a: Num<F, Self>, b: Num<F, Self>) -> Num<F, Self> {
        if !M::IS_PLAIN {
            return a * b;
        }
        let mut derivative = a.derivative;
        for (tangent, other) in derivative.tangents.iter_mut().zip(b.derivative.tangents) {
            tangent.value = tangent.value * b.value.widen() + a.value.widen() * other.value;
        }
        Num { value: a.value * b.value, derivative }
    }

    #[inline(always)]
    fn has_nan<F: Real>(x: Num<F, Self>) -> bool {
        x.derivative.tangents.into_iter().fold(M::has_nan(Self::primal(x)), |has, tangent| has | M::has_nan(tangent))
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let tangents = core::array::from_fn(|lane| self.tangents[lane] + other.tangents[lane]);
        Fwd { outer: self.outer.add(other.outer), tangents }
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        let tangents = core::array::from_fn(|lane| self.tangents[lane] - other.tangents[lane]);
        Fwd { outer: self.outer.sub(other.outer), tangents }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn apply<F: Real, const N: usize>(operation: impl Operation<N>, operands: [Num<F, Self>; N]) -> Num<F, Self> {
        if const { M::IS_PLAIN && LANES > 8 } {
            Self::apply_wide(operation, &operands)
        } else {
            Self::apply_narrow(operation, operands)
        }
    }

    #[inline(always)]
    fn apply_unguarded<const N: usize, const K: usize>(
        formula: impl Formula<N, K>,
        inputs: [Num<f64, Self>; N],
    ) -> Option<Results<Self, K>> {
        if const { !M::IS_PLAIN || LANES > MOST_LANES } {
            return None;
        }
        let tangent = |input: usize, lane: usize| Some(inputs[input].derivative.tangents[lane].value);
        unguarded(formula, inputs, tangent, |value, slopes: [_; LANES]| {
            Self::dual(constant(value), unrolled_array(|lane| constant(slopes[lane].unwrap_or(0.0))))
        })
    }

    #[cfg(feature = "rayon")]
    fn may_fork() -> bool {
        M::may_fork()
    }

    #[cfg(feature = "rayon")]
    fn fork(count: usize, forks: &mut Forks) {
        M::fork(count, forks);
    }

    fn apply_block<B: Block>(block: B, inputs: &[Num<f64, Self>]) -> (B::Output, Flat<Self>) {
        rules::apply_forward(block, inputs)
    }

    #[cfg(any(feature = "nalgebra", feature = "ndarray"))]
    fn apply_rule<const N: usize>(
        rule: &impl dense::Rule<N>,
        operands: [&Dense<Self>; N],
        value: &Dense<Plain>,
    ) -> Dense<Self> {
        dense::apply_forward(rule, operands, value)
    }

    #[cfg(feature = "mpi")]
    fn communicate(route: crate::mpi::Route, numbers: &mut [Num<f64, Self>]) {
        crate::mpi::communicate_forward(route, numbers);
    }
}
