//! The steps of `gradient!` and its kin: put the inputs on a tape, seed it, and read their cotangents.

use super::lockstep::seeds_here;
use super::reverse::Rev;
use super::tape::{Adjoints, Recording, Slot, Tape};
use crate::scalar::{Mode, Num, Plain, Real, constant};
use crate::tangent::{Cotangents, Differentiable, Lifter, Memo, Stream};

/// The mode of a first derivative in reverse.
pub type Taped = Rev<Plain>;

/// Gives each input float the next slot of a fresh tape.
pub struct Inputs<M: Mode = Plain> {
    recording: Recording<M>,
    first: Slot,
    count: usize,
    memo: Memo,
}

impl<M: Mode> Inputs<M> {
    #[inline]
    pub fn start() -> Self {
        let recording = Recording::start();
        Inputs { recording, first: Tape::<M>::inputs(0), count: 0, memo: Memo::new() }
    }

    /// Ends the inputs, so that the function can run.
    #[inline]
    pub fn record(self) -> Recording<M> {
        Tape::<M>::first_inputs(self.count);
        self.recording
    }
}

impl<M: Mode> Lifter<Rev<M>> for Inputs<M> {
    const ACTIVE: bool = true;

    #[inline]
    fn lift<F: Real>(&mut self, value: F) -> Num<F, Rev<M>> {
        self.count += 1;
        Rev::taped(constant(value), self.first.offset(self.count - 1))
    }

    #[inline]
    fn lift_each<F: Real>(&mut self, values: &[F]) -> alloc::vec::Vec<Num<F, Rev<M>>> {
        let first = self.first.offset(self.count);
        self.count += values.len();
        values.iter().enumerate().map(move |(index, &value)| Rev::taped(constant(value), first.offset(index))).collect()
    }

    fn memo(&mut self) -> &mut Memo {
        &mut self.memo
    }
}

/// The result of a sweep, to be read into tangents.
#[inline]
pub fn stream(cotangents: &[Num<f64, Plain>]) -> Stream<'_, Num<f64, Plain>, impl Fn(Num<f64, Plain>) -> f64 + use<>> {
    Stream::new(cotangents, |cotangent| cotangent.value)
}

#[inline]
pub fn tangent_of<T: Differentiable + ?Sized>(primal: &T, cotangents: &mut impl Cotangents) -> T::Tangent {
    primal.__tangent(cotangents)
}

/// The adjoints of `tape`, seeded for the gradient of `output`.
#[inline]
pub fn seeded<F: Real, M: Mode>(tape: &Tape<M>, output: Num<F, Rev<M>>) -> Adjoints<'_, M> {
    let mut adjoints = tape.adjoints();
    if seeds_here(tape, output) {
        adjoints.seed(Rev::slot(output), constant(1.0));
    }
    adjoints
}
