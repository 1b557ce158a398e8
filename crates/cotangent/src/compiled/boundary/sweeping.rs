//! The two sweeps of a compiled function as separate steps, between which its `&mut` arguments are seeded and read.

use alloc::boxed::Box;
use core::ops::Range;
use core::slice;

use super::direct::{MISCOUNTED, is_float, put_back, take_warm_exchange};
use super::exchange::{Exchange, Record, Run, is_wide};
use super::{Call, Entry, Shape};
use crate::scalar::{Real, constant, value};
use crate::tangent::Cotangents;

/// What a function must return to run without a tape.
pub trait Outcome {
    fn read(exchange: &Exchange, output: Record) -> Self;
    fn has(shape: &Shape) -> bool;
}

impl<F: Real> Outcome for F {
    #[inline]
    fn read(exchange: &Exchange, output: Record) -> F {
        value(exchange.floats().values()[output.position::<F>()].get())
    }

    #[inline]
    fn has(shape: &Shape) -> bool {
        is_float::<F>(shape)
    }
}

impl Outcome for () {
    #[inline]
    fn read(_: &Exchange, _: Record) {}

    #[inline]
    fn has(shape: &Shape) -> bool {
        matches!(shape, Shape::Record(_, []))
    }
}

/// A forward sweep that has run on the thread's warm exchange.
pub struct Sweeping<Roots> {
    exchange: Box<Exchange>,
    call: Call<Roots>,
    reverse: fn(&mut Exchange, Call<Roots>),
}

impl<Roots: Copy> Sweeping<Roots> {
    /// Runs nothing if it gives `None`.
    #[inline]
    pub fn forward<R: Outcome, E: Entry<A, Roots = Roots>, A>(_: E, arguments: A) -> Option<(Self, R)> {
        if const { !E::IS_READY } || !R::has(&E::RESULT) {
            return None;
        }
        let mut exchange = take_warm_exchange();
        exchange.clear();
        let Some(call) = E::forward(&mut exchange, arguments) else {
            exchange.clear();
            put_back(exchange);
            return None;
        };
        let result = R::read(&exchange, call.output);
        Some((Sweeping { exchange, call, reverse: E::REVERSE }, result))
    }

    #[inline]
    pub fn seed<F: Real>(&mut self, seed: F) {
        self.exchange.floats().shadows()[self.call.output.position::<F>()].set(constant(seed));
    }

    /// It undoes the writes to the inputs' cells.
    #[inline]
    pub fn reverse(&mut self) {
        (self.reverse)(&mut self.exchange, self.call);
    }

    #[inline]
    pub fn cells(&self) -> Cursor<'_> {
        Cursor { exchange: &self.exchange, runs: self.exchange.runs.iter(), rest: 0..0, transfer: Transfer::Skip }
    }

    #[inline]
    pub fn finish(self) {
        put_back(self.exchange);
    }
}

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

impl Cursor<'_> {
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
