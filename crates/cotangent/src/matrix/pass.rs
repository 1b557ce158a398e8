//! One run of the function for a matrix of its derivatives.
//!
//! Note [Passes]: a matrix macro makes one closure, which runs the function's twin in whichever way its [`Pass`] asks.
//! The run time decides how many passes there are, and a [`Target`] says which columns move in which lane, and where the
//! slopes go. A dense matrix is the case in which each column has a colour of its own.

use alloc::vec::Vec;

use super::arguments::{Columns, Places};
use super::wide::has_vector_unit;
use super::witness::{Witness, value_differs};
use crate::general::{Recording, Rev, Slot, Tape, refuse_communication};
use crate::scalar::{Fwd, Mode, Num, Real, constant};
use crate::tangent::{Lifter, Lower, Memo, Visitor};

/// The lanes of a forward pass. Each width is one more copy of the twin to compile, so there are two.
pub const NARROW: usize = 4;
pub const WIDE: usize = 16;

#[derive(Clone, Copy)]
pub enum Way {
    Narrow,
    /// A closure may make a narrow pass instead.
    Wide,
    Reverse,
}

/// What a pass gives: the function's value or its error, and what the macro needs besides.
pub type Ending<V, E, X> = (Result<V, E>, X);

/// A matrix that is being filled in.
pub trait Target {
    /// The mode of its entries.
    type Mode: Mode;

    /// Columns of one colour move together.
    fn colour(&self, column: usize) -> usize;

    fn colours(&self) -> usize;

    /// Comes before any slopes.
    fn set_rows(&mut self, _rows: usize) {}

    /// Takes the slopes of one output along the colours from `first` on.
    fn take_lanes(&mut self, row: usize, first: usize, lanes: &[Num<f64, Self::Mode>]);

    /// Sweeps `tape` for the rows that it wants.
    fn take_sweeps(&mut self, tape: &Tape<Self::Mode>, outputs: &[Slot], columns: &Columns);
}

pub struct Pass<'a, T> {
    pub(super) way: Way,
    pub(super) columns: &'a Columns,
    pub(super) target: T,
    pub(super) witness: Witness,
    /// The first colour that no forward pass has had.
    pub(super) first: usize,
}

impl<'a, T> Pass<'a, T> {
    #[inline]
    pub(super) fn new(columns: &'a Columns, target: T) -> Self {
        Pass { way: Way::Narrow, columns, target, witness: Witness::default(), first: 0 }
    }

    #[inline]
    pub fn way(&self) -> Way {
        self.way
    }

    #[inline]
    pub(super) fn run<R>(&mut self, way: Way, function: &impl Fn(&mut Self) -> R) -> R {
        self.way = way;
        function(self)
    }

    /// A pass after one that succeeded.
    pub(super) fn repeat<V, E, X>(&mut self, way: Way, function: &impl Fn(&mut Self) -> Ending<V, E, X>) {
        if self.run(way, function).0.is_err() {
            value_differs();
        }
    }
}

impl<T: Target> Pass<'_, T> {
    /// The way of the next forward pass.
    #[inline]
    pub(super) fn forward_way(&self) -> Way {
        if self.target.colours() - self.first > NARROW && has_vector_unit() { Way::Wide } else { Way::Narrow }
    }

    /// Makes forward passes until each colour has had one.
    #[inline]
    pub(super) fn finish_forward<V, E, X>(&mut self, function: &impl Fn(&mut Self) -> Ending<V, E, X>) {
        while self.first < self.target.colours() {
            self.repeat(self.forward_way(), function);
        }
    }

    #[inline]
    pub fn lanes(&self) -> Seeding<'_, T> {
        Seeding { places: self.columns.places(), target: &self.target, first: self.first, memo: Memo::new() }
    }

    #[inline]
    pub fn pushed<const LANES: usize, Y>(&mut self, output: &impl Lower<Fwd<T::Mode, LANES>, Plain = Y>) -> Y {
        self.witness.is_last = self.first + LANES >= self.target.colours();
        let (value, rows) = self.witness.check(output);
        self.target.set_rows(rows);
        output.lower(&mut Reading { target: &mut self.target, first: self.first, row: 0 });
        self.first += LANES;
        value
    }

    pub fn pulled<Y>(&mut self, recording: Recording<T::Mode>, output: &impl Lower<Rev<T::Mode>, Plain = Y>) -> Y {
        let ((value, rows), mut slots) = (self.witness.check(output), Vec::<Slot>::new());
        self.target.set_rows(rows);
        output.lower(&mut slots);
        let tape = recording.finish();
        if tape.is_collective() {
            refuse_communication();
        }
        self.target.take_sweeps(&tape, &slots, self.columns);
        value
    }
}

/// Moves each input in the lane of its colour.
pub struct Seeding<'a, T> {
    places: Places<'a>,
    target: &'a T,
    first: usize,
    memo: Memo,
}

impl<T> Seeding<'_, T> {
    /// Ends the inputs. The memo holds each shared value once more, which the function could notice.
    #[inline]
    pub fn record(self) {}
}

impl<T: Target, const LANES: usize> Lifter<Fwd<T::Mode, LANES>> for Seeding<'_, T> {
    const ACTIVE: bool = true;

    #[inline]
    fn lift<F: Real>(&mut self, value: F) -> Num<F, Fwd<T::Mode, LANES>> {
        let column = self.places.next().expect("there is a column for each float");
        let mut derivative = Fwd::CONSTANT;
        if let Some(tangent) = derivative.tangents.get_mut(self.target.colour(column).wrapping_sub(self.first)) {
            *tangent = constant(1.0);
        }
        Num { value, derivative }
    }

    fn memo(&mut self) -> &mut Memo {
        &mut self.memo
    }
}

struct Reading<'a, T> {
    target: &'a mut T,
    first: usize,
    row: usize,
}

impl<T: Target, const LANES: usize> Visitor<Fwd<T::Mode, LANES>> for Reading<'_, T> {
    #[inline]
    fn visit<F: Real>(&mut self, number: Num<F, Fwd<T::Mode, LANES>>) {
        self.target.take_lanes(self.row, self.first, &number.derivative.tangents);
        self.row += 1;
    }
}
