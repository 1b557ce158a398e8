//! The two sweeps of a compiled function as separate steps, between which its `&mut` arguments are seeded and read.

use alloc::boxed::Box;

use super::cursor::Cursor;
use super::direct::{is_float, put_back, take_warm_exchange};
use super::exchange::{Exchange, Record};
use super::{Call, Entry, Shape};
use crate::scalar::{Real, constant, value};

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
        Cursor::new(&self.exchange)
    }

    #[inline]
    pub fn finish(self) {
        put_back(self.exchange);
    }
}
