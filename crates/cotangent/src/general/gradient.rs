//! The steps of `gradient!` and its kin: put the inputs on a tape, seed it, and read their cotangents.

use super::lockstep::seeds_here;
use super::reverse::Rev;
use super::tape::{Adjoints, Recording, Slot, Tape};
use crate::scalar::{Mode, Num, Plain, Real, constant};
use crate::tangent::{Addresses, Cotangents, Differentiable, Lifter, Memo};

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

    fn memo(&mut self) -> &mut Memo {
        &mut self.memo
    }
}

/// The derivatives of a run of floats, to be read into tangents.
pub struct Stream<'a> {
    rest: &'a [Num<f64, Plain>],
    shared: Addresses,
}

impl<'a> Stream<'a> {
    #[inline]
    pub fn new(derivatives: &'a [Num<f64, Plain>]) -> Self {
        Stream { rest: derivatives, shared: Addresses::default() }
    }
}

impl Cotangents for Stream<'_> {
    #[inline]
    fn next<F: Real>(&mut self) -> F {
        F::narrow(self.rest.split_off_first().expect(SHAPE_CHANGED).value)
    }

    #[inline]
    fn fill<F: Real>(&mut self, tangents: &mut [F]) {
        let derivatives = self.rest.split_off(..tangents.len()).expect(SHAPE_CHANGED);
        tangents.iter_mut().zip(derivatives).for_each(|(tangent, derivative)| *tangent = F::narrow(derivative.value));
    }

    fn is_repeated(&mut self, address: usize) -> bool {
        self.shared.is_repeated(address)
    }
}

pub(super) const SHAPE_CHANGED: &str = "an argument changed its shape while its derivative was taken";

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
