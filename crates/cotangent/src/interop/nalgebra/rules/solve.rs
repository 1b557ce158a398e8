//! The solution of `A X = B`, or of `Aᵀ X = B`, given the factors of `A`'s value.

use alloc::sync::Arc;

use super::factors::Factors;
use super::product::PRODUCT;
use crate::interop::dense::{Dense, Point, Rule};
use crate::scalar::Mode;

#[derive(Clone)]
pub(super) struct Solve {
    factors: Arc<Factors>,
    is_transposed: bool,
}

impl Solve {
    pub(super) fn new(factors: Factors) -> Self {
        Solve { factors: Arc::new(factors), is_transposed: false }
    }

    pub(super) fn transposed(&self) -> Self {
        Solve { factors: self.factors.clone(), is_transposed: !self.is_transposed }
    }

    pub(super) fn of<M: Mode>(&self, a: &Dense<M>, b: &Dense<M>) -> Dense<M> {
        M::apply_rule(self, [a, b], &Dense::plain(b.shape, self.factors.solve(self.is_transposed, &b.values, b.shape)))
    }
}

pub(super) fn negated<M: Mode>(matrix: Dense<M>) -> Dense<M> {
    matrix.map(|_, _, entry| -entry)
}

impl Rule<2> for Solve {
    fn push_forward<M: Mode>(&self, at: &Point<M, 2>, operand: usize, tangent: &Dense<M>) -> Dense<M> {
        let moved = || negated(PRODUCT.transposing([self.is_transposed, false]).of(tangent, &at.result));
        if operand == 0 { self.of(&at.operands[0], &moved()) } else { self.of(&at.operands[0], tangent) }
    }

    fn pull_back<M: Mode>(&self, at: &Point<M, 2>, cotangent: &Dense<M>, wanted: [bool; 2]) -> [Option<Dense<M>>; 2] {
        let by_b = self.transposed().of(&at.operands[0], cotangent);
        let (left, right) = if self.is_transposed { (&at.result, &by_b) } else { (&by_b, &at.result) };
        [wanted[0].then(|| PRODUCT.transposing([false, true]).of(&negated(left.clone()), right)), Some(by_b)]
    }
}
