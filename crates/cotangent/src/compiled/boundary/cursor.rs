//! Meets the cells of the inputs again, in the order in which they were written, to read or to seed them.

use core::ops::Range;
use core::slice;

use super::exchange::{Exchange, Run};
use crate::compiled::workspace::is_wide;
use crate::scalar::{Real, constant, value};
use crate::tangent::Cotangents;

pub(super) const MISCOUNTED: &str = "the two tiers count an argument's floats differently, which is a bug in cotangent";

/// What passes between the caller's floats and their cells.
#[derive(Clone, Copy)]
pub enum Transfer {
    Skip,
    /// The cells' cotangents become the floats.
    Seed,
    /// The floats become the cells' values.
    Value,
    /// The floats gain the cells' cotangents.
    Add,
    /// The floats become the cells' cotangents.
    Replace,
}

/// Moves over the cells of the inputs, in order.
pub struct Cursor<'s> {
    exchange: &'s Exchange,
    runs: slice::Iter<'s, Run>,
    rest: Range<usize>,
    transfer: Transfer,
}

impl<'s> Cursor<'s> {
    #[inline]
    pub(super) fn new(exchange: &'s Exchange) -> Self {
        Cursor { exchange, runs: exchange.runs.iter(), rest: 0..0, transfer: Transfer::Skip }
    }

    #[inline(always)]
    pub fn to(&mut self, transfer: Transfer) -> &mut Self {
        self.transfer = transfer;
        self
    }

    /// The floats of one slice were written together, so they lie in one run.
    #[inline]
    pub(super) fn advance<F: Real>(&mut self, count: usize) -> Range<usize> {
        if count == 0 {
            return 0..0;
        }
        while self.rest.is_empty() {
            let run = self.runs.next().filter(|run| run.cells.is_empty() || run.is_wide == is_wide::<F>());
            self.rest = run.expect(MISCOUNTED).cells.clone();
        }
        assert!(count <= self.rest.len(), "{MISCOUNTED}");
        self.rest.start += count;
        self.rest.start - count..self.rest.start
    }

    #[inline]
    pub(super) fn transfer<F: Real>(&mut self, floats: &mut [F]) {
        let (range, bank) = (self.advance::<F>(floats.len()), self.exchange.floats::<F>());
        let cells = if let Transfer::Value = self.transfer { bank.values() } else { bank.shadows() };
        let pairs = floats.iter_mut().zip(&cells[range]);
        match self.transfer {
            Transfer::Skip => {}
            Transfer::Seed => pairs.for_each(|(float, cell)| cell.set(constant(*float))),
            Transfer::Add => pairs.for_each(|(float, cell)| *float = *float + value(cell.get())),
            Transfer::Value | Transfer::Replace => pairs.for_each(|(float, cell)| *float = value(cell.get())),
        }
    }

    #[inline]
    pub fn finish(mut self) {
        assert!(self.rest.is_empty() && self.runs.all(|run| run.cells.is_empty()), "{MISCOUNTED}");
    }
}

impl Cotangents for Cursor<'_> {
    #[inline]
    fn next<F: Real>(&mut self) -> F {
        let mut one = [F::ZERO];
        self.fill(&mut one);
        one[0]
    }

    #[inline]
    fn fill<F: Real>(&mut self, tangents: &mut [F]) {
        self.to(Transfer::Replace).transfer(tangents);
    }
}
