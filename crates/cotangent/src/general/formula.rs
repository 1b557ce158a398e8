//! Small functions without effects, which a mode may evaluate in a quicker way than one operation at a time.
//!
//! Note [Formulas]: a zero must absorb an infinite or NaN factor, and guarding each product for that costs more than the
//! product. A missing guard can only leave a NaN, which reaches every result that depends on it. So a formula first runs
//! with no guards, and again in its caller's mode if a result is NaN. On a tape, the first run carries the slopes by each
//! input, and only those of the results are recorded.

use crate::compiled::sweeps::times;
use crate::rules::{Block, Flat};
use crate::scalar::{Mode, Num, Operation, Plain, Real, constant, convert, is_zero};
use crate::tangent::{unrolled, unrolled_array};

/// A value, and `K` of its derivatives.
pub type Results<M, const K: usize> = (Num<f64, M>, [Num<f64, M>; K]);

/// A function of `N` floats that may run twice.
pub trait Formula<const N: usize, const K: usize>: Copy {
    fn evaluate<M: Mode>(self, inputs: [Num<f64, M>; N]) -> Results<M, K>;
}

/// The most lanes that a formula carries. Each is another copy of its operations.
pub(crate) const MOST_LANES: usize = 6;

/// See Note [Formulas].
#[inline(always)]
pub(crate) fn apply_formula<M: Mode, const N: usize, const K: usize>(
    formula: impl Formula<N, K>,
    inputs: [Num<f64, M>; N],
) -> Results<M, K> {
    if let Some(results) = M::apply_unguarded(formula, inputs) {
        return results;
    }
    core::hint::cold_path();
    // The copies keep the values of the quick way in registers.
    let (value, slopes) = guarded(&(formula, unrolled_array(|index| inputs[index])));
    (value, unrolled_array(|index| slopes[index]))
}

#[inline(never)]
fn guarded<M: Mode, const N: usize, const K: usize>(
    &(formula, inputs): &(impl Formula<N, K>, [Num<f64, M>; N]),
) -> Results<M, K> {
    formula.evaluate(inputs)
}

/// Runs a formula with the `tangent` of each input in each lane. Unless there is a NaN, `settle` makes the results.
#[inline(always)]
pub(crate) fn unguarded<M: Mode, const N: usize, const K: usize, const LANES: usize>(
    formula: impl Formula<N, K>,
    inputs: [Num<f64, M>; N],
    tangent: impl Fn(usize, usize) -> Option<f64>,
    settle: impl Fn(f64, [Option<f64>; LANES]) -> Num<f64, M>,
) -> Option<Results<M, K>> {
    type Quick<const LANES: usize> = Num<f64, Sparse<Unguarded, LANES>>;
    let (value, slopes) = formula.evaluate(unrolled_array(
        #[inline(always)]
        |input| Sparse::dual(constant(inputs[input].value), unrolled_array(|lane| tangent(input, lane).map(constant))),
    ));
    let mut has_nan = false;
    let mut test = inlined(
        #[inline(always)]
        |number: Quick<LANES>| {
            has_nan |= number.is_nan();
            unrolled::<LANES>(|lane| has_nan |= number.derivative.tangents[lane].is_some_and(Num::is_nan));
        },
    );
    test(value);
    unrolled::<K>(
        #[inline(always)]
        |index| test(slopes[index]),
    );
    if has_nan {
        return None;
    }
    let settled = inlined(
        #[inline(always)]
        |Num { value, derivative }: Quick<LANES>| {
            settle(value, unrolled_array(|lane| derivative.tangents[lane].map(|tangent| tangent.value)))
        },
    );
    let value = settled(value);
    let slopes = unrolled_array(
        #[inline(always)]
        |index| settled(slopes[index]),
    );
    Some((value, slopes))
}

/// Only a closure that is an argument can have an attribute.
#[inline(always)]
pub fn inlined<C>(closure: C) -> C {
    closure
}

const NO_BLOCKS: &str = "a formula calls no rule";

/// Like `Plain`, but it sees no NaN, so [`times`] never guards a product in it or in a mode over it.
#[derive(Clone, Copy)]
struct Unguarded;

impl Mode for Unguarded {
    const CONSTANT: Self = Unguarded;
    type Swept = Plain;

    #[inline(always)]
    fn is_constant(self) -> bool {
        true
    }

    #[inline(always)]
    fn has_nan<F: Real>(_: Num<F, Self>) -> bool {
        false
    }

    #[inline(always)]
    fn add(self, _: Self) -> Self {
        self
    }

    #[inline(always)]
    fn sub(self, _: Self) -> Self {
        self
    }

    #[inline(always)]
    fn apply<F: Real, const N: usize>(operation: impl Operation<N>, operands: [Num<F, Self>; N]) -> Num<F, Self> {
        constant(operation.value(unrolled_array(|k| constant(operands[k].value))))
    }

    fn apply_block<B: Block>(_: B, _: &[Num<f64, Self>]) -> (B::Output, Flat<Self>) {
        unreachable!("{NO_BLOCKS}")
    }
}

/// Forward mode in which a zero tangent is `None`. In a formula the optimiser knows which are, and drops their terms.
#[derive(Clone, Copy)]
pub(crate) struct Sparse<M, const LANES: usize> {
    outer: M,
    tangents: [Option<Num<f64, M>>; LANES],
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
