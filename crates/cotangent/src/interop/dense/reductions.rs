//! Sums over all the entries of a matrix, which would otherwise put a node or two on the tape for each.

use alloc::vec::Vec;

use super::{Dense, Point, Rule};
use crate::scalar::{Mode, Num, Real, times};

/// Below this many entries, a sum is faster number by number.
const FEWEST_ENTRIES: usize = 128;

/// Whether a sum of this many terms takes its rule. Without a tape there is nothing to save.
#[inline(always)]
pub(crate) fn is_long<M: Mode>(entries: usize) -> bool {
    (const { M::HAS_MATRIX_RULES && M::TAPES > 0 }) && entries >= FEWEST_ENTRIES
}

/// The sum of one matrix's entries, or of the products of two matrices' entries.
#[derive(Clone)]
pub(crate) struct Sum;

/// The sum of the squares of a matrix's entries.
#[derive(Clone)]
#[cfg(feature = "nalgebra")]
pub(crate) struct Squares;

/// The number that `plain` makes of the operands, with the derivatives that `rule` gives.
pub(crate) fn reduced<F: Real, M: Mode, const N: usize>(
    rule: impl Rule<N>,
    operands: [Dense<M, F>; N],
    plain: impl FnOnce(&[Dense<M, F>; N]) -> F,
) -> Num<F, M> {
    let (value, operands) = (plain(&operands), operands.map(Dense::widened));
    let result = M::apply_rule(&rule, operands.each_ref(), &Dense::plain((1, 1), Vec::from([value])));
    Num { value, derivative: result.parts[0] }
}

fn total<M: Mode>(terms: impl Iterator<Item = Num<f64, M>>) -> Dense<M> {
    Dense::collect((1, 1), [terms.sum()])
}

fn dot<M: Mode>(a: &Dense<M>, b: &Dense<M>) -> Dense<M> {
    total(a.numbers().zip(b.numbers()).map(|(a, b)| times(a, b)))
}

fn scaled<M: Mode>(matrix: &Dense<M>, scale: Num<f64, M>) -> Dense<M> {
    matrix.map(|entry| times(scale, entry))
}

impl Rule<1> for Sum {
    fn push_forward<M: Mode>(&self, _: &Point<M, 1>, _: usize, tangent: &Dense<M>) -> Dense<M> {
        total(tangent.numbers())
    }

    fn pull_back<M: Mode>(&self, at: &Point<M, 1>, cotangent: &Dense<M>, _: [bool; 1]) -> [Option<Dense<M>>; 1] {
        let [matrix] = &at.operands;
        [Some(Dense::collect(matrix.shape, core::iter::repeat_n(cotangent.at(0, 0), matrix.values.len())))]
    }
}

impl Rule<2> for Sum {
    fn push_forward<M: Mode>(&self, at: &Point<M, 2>, operand: usize, tangent: &Dense<M>) -> Dense<M> {
        dot(tangent, &at.operands[1 - operand])
    }

    fn pull_back<M: Mode>(&self, at: &Point<M, 2>, cotangent: &Dense<M>, wanted: [bool; 2]) -> [Option<Dense<M>>; 2] {
        [0, 1].map(|operand| wanted[operand].then(|| scaled(&at.operands[1 - operand], cotangent.at(0, 0))))
    }
}

#[cfg(feature = "nalgebra")]
impl Rule<1> for Squares {
    fn push_forward<M: Mode>(&self, at: &Point<M, 1>, _: usize, tangent: &Dense<M>) -> Dense<M> {
        dot(tangent, &at.operands[0]).map(|half| half + half)
    }

    fn pull_back<M: Mode>(&self, at: &Point<M, 1>, cotangent: &Dense<M>, _: [bool; 1]) -> [Option<Dense<M>>; 1] {
        [Some(scaled(&at.operands[0], cotangent.at(0, 0) + cotangent.at(0, 0)))]
    }
}
