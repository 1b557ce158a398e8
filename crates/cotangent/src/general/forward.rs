//! The steps of `jvp!` and its kin.

use core::marker::PhantomData;

use super::shift::{Layer, Marks, shifted};
use crate::scalar::{Fwd, Mode, Num, Plain, Real, constant, convert};
use crate::tangent::{
    Addresses, Constants, Cotangents, Differentiable, Lifter, Lower, Memo, Queue, Seeds, Twinned, Visitor,
};

/// The mode of a first derivative in one direction.
pub type Dual = Fwd<Plain>;

/// Gives each input float the next seed as its tangent.
pub struct Directions<M = Plain, L = Constants> {
    seeds: Queue<f64>,
    /// Turns a seed into a number of the mode around the call.
    lifter: L,
    outer: PhantomData<M>,
}

impl<M: Mode> Directions<M> {
    #[inline(always)]
    pub fn new(seeds: Seeds) -> Self {
        Directions { seeds: seeds.values, lifter: Constants::default(), outer: PhantomData }
    }

    /// The seeds of a nested call are marks. See Note [Nesting].
    #[inline(always)]
    pub fn standing_for(self, marks: Marks<M>) -> Directions<M, Marks<M>> {
        Directions { seeds: self.seeds, lifter: marks, outer: PhantomData }
    }
}

impl<M, L> Directions<M, L> {
    /// Ends the inputs before the function can panic, which would pass this on to be dropped. See Note [Small calls].
    #[inline(always)]
    pub fn end(self) {}
}

impl<M: Mode, L: Lifter<M>> Lifter<Fwd<M>> for Directions<M, L> {
    const ACTIVE: bool = true;

    #[inline(always)]
    fn lift<F: Real>(&mut self, value: F) -> Num<F, Fwd<M>> {
        let seed = self.seeds.next().expect("there is a seed for each float");
        Fwd::dual(constant(value), [convert(self.lifter.lift(seed))])
    }

    fn memo(&mut self) -> &mut Memo {
        self.lifter.memo()
    }
}

/// The one direction of `derivative!`.
#[diagnostic::on_unimplemented(
    message = "`derivative!` needs a function of one float",
    note = "for any other argument use `jvp!` or `gradient!`"
)]
pub trait Variable {}
impl Variable for f64 {}
impl Variable for f32 {}

#[inline(always)]
pub fn seed_variable(_: &impl Variable, seeds: &mut Seeds) {
    seeds.values.push(1.0);
}

#[inline]
pub fn seed_zeros<T: Differentiable + ?Sized>(primal: &T, seeds: &mut Seeds) {
    primal.__flatten(None, seeds).expect("zero has every shape");
}

pub fn zero_of<T: Differentiable + ?Sized>(_: &T) -> T::Tangent {
    crate::TangentVector::zero()
}

pub fn twin_zero_of<M: Mode, T: Differentiable + ?Sized>(primal: &T) -> <T::Tangent as Twinned>::Twin<M> {
    zero_of(primal).__twin(&mut Constants::default())
}

/// The closure that `pushforward!` returns. It owns `arguments`, and takes directions of the type of `_zero`.
pub fn differential<A, D, T>(_zero: D, arguments: A, push: impl Fn(&A, D) -> T) -> impl Fn(D) -> T {
    move |direction| push(&arguments, direction)
}

struct Slopes<M>(Queue<Num<f64, M>>, Addresses);

impl<M: Mode> Slopes<M> {
    #[inline(always)]
    fn new() -> Self {
        Slopes(Queue::EMPTY, Addresses::default())
    }
}

impl<M: Mode> Visitor<Fwd<M>> for Slopes<M> {
    #[inline(always)]
    fn visit<F: Real>(&mut self, number: Num<F, Fwd<M>>) {
        self.0.push(number.derivative.tangents[0]);
    }
}

impl Cotangents for Slopes<Plain> {
    #[inline(always)]
    fn next<F: Real>(&mut self) -> F {
        F::narrow(self.0.next().expect("there is a slope for each float").value)
    }

    #[inline]
    fn is_repeated(&mut self, address: usize) -> bool {
        self.1.is_repeated(address)
    }
}

/// Takes a function's result apart into its value and its tangent.
#[inline]
pub fn value_and_tangent<Y: Differentiable>(output: impl Lower<Dual, Plain = Y>) -> (Y, Y::Tangent) {
    let mut slopes = Slopes::new();
    let value = output.lower(&mut slopes);
    let tangent = value.__tangent(&mut slopes);
    (value, tangent)
}

/// The same in a twin. See Note [Nesting].
#[inline]
pub fn twin_value_and_tangent<M: Mode, Y: Differentiable>(
    output: impl Lower<Fwd<M>, Plain = Y>,
) -> (Y::Twin<M>, <Y::Tangent as Twinned>::Twin<M>) {
    let mut slopes = Slopes::new();
    let shape = output.lower(&mut slopes);
    (shifted(&output, Fwd::outer), Marks::reading(slopes.0).tangent_of(&shape))
}
