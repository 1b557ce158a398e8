//! The sources and sinks that a walk over a value's floats is given.

use alloc::vec::{self, Vec};

use super::{Addresses, Memo, Queue};
use crate::scalar::{Mode, Num, Real, constant, convert};

/// Turns each float into a number.
pub trait Lifter<M: Mode> {
    /// Whether the numbers are inputs of a derivative.
    const ACTIVE: bool;
    fn lift<F: Real>(&mut self, value: F) -> Num<F, M>;
    fn memo(&mut self) -> &mut Memo;

    #[inline]
    fn lift_each<F: Real>(&mut self, values: &[F]) -> alloc::vec::Vec<Num<F, M>> {
        values.iter().map(|&value| self.lift(value)).collect()
    }

    /// See Note [Floats in an error].
    fn part_in_error(&mut self) -> M {
        M::CONSTANT
    }
}

#[derive(Default)]
pub struct Constants(Memo);

impl<M: Mode> Lifter<M> for Constants {
    const ACTIVE: bool = false;

    #[inline]
    fn lift<F: Real>(&mut self, value: F) -> Num<F, M> {
        constant(value)
    }

    fn memo(&mut self) -> &mut Memo {
        &mut self.0
    }
}

/// Sees each number of a twin.
pub trait Visitor<M: Mode> {
    fn visit<F: Real>(&mut self, number: Num<F, M>);

    /// Without a memo, a shared value is visited and copied at each of its places.
    fn memo(&mut self) -> Option<&mut Memo> {
        None
    }

    /// See Note [Floats in an error].
    fn visit_in_error(&mut self, _: Num<f64, M>) {}
}

#[derive(Default)]
pub struct Discard(Memo);

impl<M: Mode> Visitor<M> for Discard {
    #[inline]
    fn visit<F: Real>(&mut self, _: Num<F, M>) {}

    fn memo(&mut self) -> Option<&mut Memo> {
        Some(&mut self.0)
    }
}

impl<M: Mode> Visitor<M> for Vec<Num<f64, M>> {
    fn visit<F: Real>(&mut self, number: Num<F, M>) {
        self.push(convert(number));
    }
}

/// One derivative for each float, in order.
pub trait Cotangents {
    fn next<F: Real>(&mut self) -> F;

    #[inline]
    fn fill<F: Real>(&mut self, tangents: &mut [F]) {
        tangents.fill_with(|| self.next());
    }

    /// Whether the shared value at `address` was met before. Its floats then have no entries here.
    fn is_repeated(&mut self, _address: usize) -> bool {
        false
    }
}

pub struct Zeros;

impl Cotangents for Zeros {
    fn next<F: Real>(&mut self) -> F {
        F::ZERO
    }
}

/// A one at the first place of each float.
#[derive(Default)]
pub(crate) struct Ones(Addresses);

impl Cotangents for Ones {
    fn next<F: Real>(&mut self) -> F {
        F::ONE
    }

    #[inline]
    fn is_repeated(&mut self, address: usize) -> bool {
        self.0.is_repeated(address)
    }
}

/// A shared value has floats here at each of its places.
impl Cotangents for vec::IntoIter<f64> {
    #[inline]
    fn next<F: Real>(&mut self) -> F {
        F::narrow(Iterator::next(self).expect("there is a slope for each float"))
    }
}

/// Reads one `entry` of each of a run of derivatives. A shared value has some at its first place only.
pub struct Stream<'a, T, E> {
    rest: &'a [T],
    shared: Addresses,
    entry: E,
}

impl<'a, T, E: Fn(T) -> f64> Stream<'a, T, E> {
    #[inline]
    pub(crate) fn new(derivatives: &'a [T], entry: E) -> Self {
        Stream { rest: derivatives, shared: Addresses::default(), entry }
    }
}

impl<T: Copy, E: Fn(T) -> f64> Cotangents for Stream<'_, T, E> {
    #[inline]
    fn next<F: Real>(&mut self) -> F {
        F::narrow((self.entry)(*self.rest.split_off_first().expect(SHAPE_CHANGED)))
    }

    #[inline]
    fn fill<F: Real>(&mut self, tangents: &mut [F]) {
        let derivatives = self.rest.split_off(..tangents.len()).expect(SHAPE_CHANGED);
        tangents.iter_mut().zip(derivatives).for_each(|(tangent, &each)| *tangent = F::narrow((self.entry)(each)));
    }

    fn is_repeated(&mut self, address: usize) -> bool {
        self.shared.is_repeated(address)
    }
}

pub(crate) const SHAPE_CHANGED: &str = "an argument changed its shape while its derivative was taken";

/// A tangent laid out flat, in the order of its primal's floats.
#[derive(Default)]
pub struct Seeds {
    pub(crate) values: Queue<f64>,
    /// The shared values met so far. Each has entries only at its first place.
    pub(crate) shared: Addresses,
}
