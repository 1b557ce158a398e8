//! The solution of `A X = B`, or of `Aᵀ X = B`, given the factors of `A`'s value.
//!
//! On the right, `B` and `X` are both transposed, as in `X Aᵀ = B`. That is how the factors take them, so it is quicker.

use alloc::sync::Arc;

use super::factors::Factors;
use super::product::PRODUCT;
use super::transpose::transposed;
use crate::interop::dense::{Dense, Point, Rule};
use crate::scalar::Mode;

#[derive(Clone)]
pub(super) struct Solve {
    factors: Arc<Factors>,
    is_transposed: bool,
    is_on_the_right: bool,
}

impl Solve {
    pub(super) fn new(factors: Factors) -> Self {
        Solve { factors: Arc::new(factors), is_transposed: false, is_on_the_right: false }
    }

    pub(super) fn transposed(&self) -> Self {
        Solve { is_transposed: !self.is_transposed, ..self.clone() }
    }

    pub(super) fn on_the_right(&self) -> Self {
        Solve { is_on_the_right: true, ..self.clone() }
    }

    pub(super) fn of<M: Mode>(&self, a: &Dense<M>, b: &Dense<M>) -> Dense<M> {
        let (rows, columns) = b.shape;
        let value = if self.is_on_the_right {
            self.factors.solve(self.is_transposed, rows, || b.values.to_vec())
        } else {
            let by_rows = self.factors.solve(self.is_transposed, columns, || transposed(&b.values, b.shape));
            transposed(&by_rows, (columns, rows))
        };
        M::apply_rule(self, [a, b], &Dense::plain(b.shape, value))
    }
}

pub(super) fn negated<M: Mode>(matrix: &Dense<M>) -> Dense<M> {
    matrix.map(|entry| -entry)
}

impl Rule<2> for Solve {
    fn push_forward<M: Mode>(&self, at: &Point<M, 2>, operand: usize, tangent: &Dense<M>) -> Dense<M> {
        if operand == 1 {
            return self.of(&at.operands[0], tangent);
        }
        let moved = match self.is_on_the_right {
            false => PRODUCT.transposing([self.is_transposed, false]).of(tangent, &at.result),
            true => PRODUCT.transposing([false, !self.is_transposed]).of(&at.result, tangent),
        };
        self.of(&at.operands[0], &negated(&moved))
    }

    fn pull_back<M: Mode>(&self, at: &Point<M, 2>, cotangent: &Dense<M>, wanted: [bool; 2]) -> [Option<Dense<M>>; 2] {
        let by_b = self.transposed().of(&at.operands[0], cotangent);
        let (left, right) = if self.is_transposed { (&at.result, &by_b) } else { (&by_b, &at.result) };
        let outer = PRODUCT.transposing([self.is_on_the_right, !self.is_on_the_right]);
        [wanted[0].then(|| outer.of(&negated(left), right)), Some(by_b)]
    }
}
