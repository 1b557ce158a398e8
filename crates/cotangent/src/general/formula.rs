//! Small functions without effects, which a mode may evaluate in a quicker way than one operation at a time.
//!
//! Note [Formulas]: a zero must absorb an infinite or NaN factor, and guarding each product for that costs more than the
//! product. A missing guard can only leave a NaN, which reaches every result that depends on it. So a formula first runs
//! with no guards, and again in its caller's mode if a result is NaN. On a tape, the first run carries the slopes by each
//! input, and only those of the results are recorded.

use super::sparse::Sparse;
use crate::rules::{Block, Flat};
use crate::scalar::{Mode, Num, Operation, Plain, Real, constant};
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

pub(super) const NO_BLOCKS: &str = "a formula calls no rule";

/// Like `Plain`, but it sees no NaN, so `sweeps::times` never guards a product in it or in a mode over it.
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
