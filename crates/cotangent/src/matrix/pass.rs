//! One run of the function for a matrix of its derivatives.
//!
//! Note [Passes]: a matrix macro makes one closure, which runs the function's twin in whichever way its [`Pass`] asks.
//! The run time decides how many passes there are, and a [`Target`] says which columns move in which lane, and where the
//! slopes go. A dense matrix is the case in which each column has a colour of its own.

use alloc::vec::Vec;
use core::convert::Infallible;

use super::arguments::{Columns, Places};
use crate::compiled::Exactness;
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

/// The floats of the first pass's value, which each later pass must repeat.
#[derive(Clone, Default)]
pub(super) struct Witness {
    floats: Vec<f64>,
    /// `None` during the first pass.
    rows: Option<usize>,
    seen: usize,
    /// Set if this pass is the last, so that a single one keeps nothing.
    is_last: bool,
    /// Passes in different tiers need agree only while this holds.
    exactness: Exactness,
}

impl<M: Mode> Visitor<M> for Witness {
    #[inline]
    fn visit<F: Real>(&mut self, number: Num<F, M>) {
        let float = number.value.widen();
        if self.rows.is_some() {
            let is_same = |&first: &f64| first == float || first.is_nan() && float.is_nan() || !self.exactness.holds();
            if !self.floats.get(self.seen).is_some_and(is_same) {
                value_differs();
            }
        } else if !self.is_last {
            self.floats.push(float);
        }
        self.seen += 1;
    }
}

impl Witness {
    /// The plain value, and how many floats it has.
    #[inline]
    pub fn check<M: Mode, Y>(&mut self, output: &impl Lower<M, Plain = Y>) -> (Y, usize) {
        self.seen = 0;
        let value = output.lower(self);
        if *self.rows.get_or_insert(self.seen) != self.seen {
            value_differs();
        }
        (value, self.seen)
    }
}

#[cold]
pub(super) fn value_differs() -> ! {
    panic!(
        "the function gave different values at the same point; a Jacobian or a Hessian may run it several times, so \
         draw random numbers and change state before the call"
    )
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
        let ((value, rows), mut slots) = (self.witness.check(output), Slots(Vec::new()));
        self.target.set_rows(rows);
        output.lower(&mut slots);
        let tape = recording.finish();
        if tape.is_collective() {
            refuse_communication();
        }
        self.target.take_sweeps(&tape, &slots.0, self.columns);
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

struct Slots(Vec<Slot>);

impl<M: Mode> Visitor<Rev<M>> for Slots {
    fn visit<F: Real>(&mut self, number: Num<F, Rev<M>>) {
        self.0.push(Rev::slot(number));
    }
}

#[inline]
fn has_vector_unit() -> bool {
    #[cfg(all(target_arch = "x86_64", feature = "std"))]
    return std::is_x86_feature_detected!("avx2") && std::is_x86_feature_detected!("fma");
    #[cfg(not(all(target_arch = "x86_64", feature = "std")))]
    return true;
}

/// Runs a wide pass, compiled for the vector unit as far as the twin is inlined. An older processor makes narrow passes
/// instead: a second copy of this one would give the twin a second caller, and keep it from being inlined.
#[inline(always)]
pub fn wide<R>(pass: impl FnOnce() -> R) -> R {
    #[cfg(all(target_arch = "x86_64", feature = "std"))]
    {
        #[target_feature(enable = "avx2,fma")]
        fn with_avx2<R>(pass: impl FnOnce() -> R) -> R {
            pass()
        }
        assert!(has_vector_unit(), "a wide pass is asked only of a processor that can run it");
        // SAFETY: the processor has both features that the function is compiled for.
        unsafe { with_avx2(pass) }
    }
    #[cfg(not(all(target_arch = "x86_64", feature = "std")))]
    pass()
}

/// What the function returned, which may be a `Result`. See Note [Probes].
pub struct Returned<T>(pub T);

/// The macro gives a `Result`, as the function does.
pub struct Fallible;
pub struct Certain;

impl<T, E> Returned<Result<T, E>> {
    #[inline(always)]
    pub fn or_error(self) -> (Fallible, Result<T, E>) {
        (Fallible, self.0)
    }
}

pub trait WithoutError<T> {
    fn or_error(self) -> (Certain, Result<T, Infallible>);
}

impl<T> WithoutError<T> for Returned<T> {
    #[inline(always)]
    fn or_error(self) -> (Certain, Result<T, Infallible>) {
        (Certain, Ok(self.0))
    }
}

impl Fallible {
    #[inline(always)]
    pub fn outcome<T, E>(self, result: Result<T, E>) -> Result<T, E> {
        result
    }
}

impl Certain {
    #[inline(always)]
    pub fn outcome<T, E>(self, result: Result<T, E>) -> T {
        result.unwrap_or_else(|_| unreachable!("`or_error` gives no error"))
    }
}
