//! The steps of `jvp!` and its kin.

use alloc::vec::{self, Vec};

use crate::scalar::{Fwd, Num, Plain, Real, constant};
use crate::tangent::{Cotangents, Differentiable, Lifter, Lower, Memo, Seeds, Visitor};

/// The mode of a first derivative in one direction.
pub type Dual = Fwd<Plain>;

/// Gives each input float the next seed as its tangent.
pub struct Directions {
    seeds: vec::IntoIter<f64>,
    memo: Memo,
}

impl Directions {
    pub fn new(seeds: Seeds) -> Self {
        Directions { seeds: seeds.values.into_iter(), memo: Memo::new() }
    }
}

impl Lifter<Dual> for Directions {
    const ACTIVE: bool = true;

    #[inline]
    fn lift<F: Real>(&mut self, value: F) -> Num<F, Dual> {
        let seed = Iterator::next(&mut self.seeds).expect("there is a seed for each float");
        Fwd::dual(constant(value), [constant(F::narrow(seed))])
    }

    fn memo(&mut self) -> &mut Memo {
        &mut self.memo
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

pub fn seed_variable(_: &impl Variable, seeds: &mut Seeds) {
    seeds.values.push(1.0);
}

pub fn seed_zeros<T: Differentiable + ?Sized>(primal: &T, seeds: &mut Seeds) {
    primal.__flatten(None, seeds).expect("zero has every shape");
}

pub fn zero_of<T: Differentiable + ?Sized>(_: &T) -> T::Tangent {
    crate::TangentVector::zero()
}

/// The closure that `pushforward!` returns. It owns `arguments`, and takes directions of the type of `_zero`.
pub fn differential<A, D, T>(_zero: D, arguments: A, push: impl Fn(&A, D) -> T) -> impl Fn(D) -> T {
    move |direction| push(&arguments, direction)
}

struct Slopes(Vec<f64>);

impl Visitor<Dual> for Slopes {
    #[inline]
    fn visit<F: Real>(&mut self, number: Num<F, Dual>) {
        self.0.push(number.derivative.tangents[0].value);
    }
}

impl Cotangents for vec::IntoIter<f64> {
    #[inline]
    fn next<F: Real>(&mut self) -> F {
        F::narrow(Iterator::next(self).expect("there is a slope for each float"))
    }
}

/// Takes a function's result apart into its value and its tangent.
pub fn value_and_tangent<Y: Differentiable>(output: impl Lower<Dual, Plain = Y>) -> (Y, Y::Tangent) {
    let mut slopes = Slopes(Vec::new());
    let value = output.lower(&mut slopes);
    let tangent = value.__tangent(&mut slopes.0.into_iter());
    (value, tangent)
}
