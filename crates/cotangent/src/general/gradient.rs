//! The steps of `gradient!` and its kin, and of `pullback!`.

use alloc::vec::Vec;
use core::convert::Infallible;
use core::marker::PhantomData;

use super::lockstep::seeds_here;
use super::reverse::Rev;
use super::shift::{Layer, Marks, shifted};
use super::tape::{Adjoints, Recording, Slot, Tape};
use crate::scalar::{Mode, Num, Plain, Real, constant};
use crate::tangent::{
    Addresses, Constants, Cotangents, Differentiable, Discard, Lifter, Lower, Memo, Seeds, Twinned, Visitor,
};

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
        Tape::<M>::inputs(self.count);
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

/// What a function must return to have a gradient: a float, perhaps with a by-product, perhaps in a `Result`.
#[diagnostic::on_unimplemented(
    message = "a gradient needs a function that returns one float",
    label = "this does not return a float, a pair of a float and a by-product, or a `Result` of either",
    note = "for several outputs use `jacobian!` or `pullback!`"
)]
pub trait Objective<M> {
    /// Unknown if the trait is not implemented, which silences further errors.
    type Itself;
    type Float: Real;
    type ByProduct;
    type Error;
    /// The function's value, given its float and its by-product.
    type Value<N, B>;
    /// What the macro returns, given the plain error.
    type Outcome<T, E>;

    fn split(self) -> Split<Self, M>;
    fn value<N, B>(float: N, by_product: B) -> Self::Value<N, B>;
    fn outcome<T, E>(result: Result<T, E>) -> Self::Outcome<T, E>;
}

type Split<O, M> =
    Result<(Num<<O as Objective<M>>::Float, M>, <O as Objective<M>>::ByProduct), <O as Objective<M>>::Error>;

macro_rules! infallible {
    ($([$($generics:tt)*] $Objective:ty, $ByProduct:ty, $Value:ty, $split:expr, $join:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<F: Real, M: Mode, $($generics)*> Objective<M> for $Objective {
            type Itself = Self;
            type Float = F;
            type ByProduct = $ByProduct;
            type Error = Infallible;
            type Value<N, B> = $Value;
            type Outcome<T, E> = T;

            #[inline(always)]
            fn split(self) -> Split<Self, M> {
                Ok($split(self))
            }

            #[inline(always)]
            fn value<N, B>(float: N, by_product: B) -> $Value {
                $join(float, by_product)
            }

            #[inline(always)]
            fn outcome<T, E>(result: Result<T, E>) -> T {
                result.unwrap_or_else(|_| unreachable!("`split` gives no error"))
            }
        }
    )*};
}
infallible! {
    [] Num<F, M>, (), N, |number| (number, ()), |float, _| float;
    [P] (Num<F, M>, P), P, (N, B), core::convert::identity, |float, by_product| (float, by_product);
}

#[diagnostic::do_not_recommend]
impl<M: Mode, O: Objective<M, Error = Infallible>, X> Objective<M> for Result<O, X> {
    type Itself = Self;
    type Float = O::Float;
    type ByProduct = O::ByProduct;
    type Error = X;
    type Value<N, B> = O::Value<N, B>;
    type Outcome<T, E> = Result<T, E>;

    #[inline(always)]
    fn split(self) -> Split<Self, M> {
        self.map(|objective| objective.split().unwrap_or_else(|never| match never {}))
    }

    #[inline(always)]
    fn value<N, B>(float: N, by_product: B) -> O::Value<N, B> {
        O::value(float, by_product)
    }

    #[inline(always)]
    fn outcome<T, E>(result: Result<T, E>) -> Result<T, E> {
        result
    }
}

/// Remembers an objective's type, to put its parts together again.
pub struct Form<O, M>(PhantomData<(O, M)>);

impl<O, M> Default for Form<O, M> {
    fn default() -> Self {
        Form(PhantomData)
    }
}

#[inline(always)]
pub fn split<M, O: Objective<M, Itself = P>, P>(output: O) -> (Form<P, M>, Split<O, M>) {
    (Form(PhantomData), output.split())
}

impl<M: Mode, O: Objective<M>> Form<O, M> {
    #[inline(always)]
    pub fn value<B>(&self, number: Num<O::Float, M>, by_product: B) -> O::Value<O::Float, B> {
        O::value(number.value, by_product)
    }

    #[inline(always)]
    pub fn twin_value<B>(&self, number: Num<O::Float, M>, by_product: B) -> O::Value<Num<O::Float, M::Outer>, B>
    where
        M: Layer,
    {
        O::value(Num { value: number.value, derivative: number.derivative.outer() }, by_product)
    }

    #[inline(always)]
    pub fn outcome<T, E>(&self, result: Result<T, E>) -> O::Outcome<T, E> {
        O::outcome(result)
    }
}

/// The slots of a function's outputs, in order.
#[derive(Default)]
struct Outputs(Vec<Slot>);

impl<M: Mode> Visitor<Rev<M>> for Outputs {
    fn visit<F: Real>(&mut self, number: Num<F, Rev<M>>) {
        self.0.push(Rev::slot(number));
    }
}

/// A finished tape with its outputs, which can be swept any number of times.
pub struct Pullback<Y, M: Mode = Plain> {
    tape: Tape<M>,
    outputs: Vec<Slot>,
    /// A copy of the value, for its shape.
    value: Y,
}

type TangentTwin<Y, M> = <<Y as Differentiable>::Tangent as Twinned>::Twin<M>;

impl<Y: Differentiable> Pullback<Y> {
    pub fn new(recording: Recording<Plain>, output: impl Lower<Taped, Plain = Y>) -> (Y, Self) {
        (output.lower(&mut Discard::default()), Self::finish(recording, output))
    }

    /// The closure that `pullback!` returns.
    pub fn closure<G>(self, sweep: impl Fn(&Self, Y::Tangent) -> G) -> impl Fn(Y::Tangent) -> G {
        move |cotangent| sweep(&self, cotangent)
    }

    #[track_caller]
    pub fn seeded(&self, cotangent: &Y::Tangent) -> Adjoints<'_, Plain> {
        self.seeded_by(cotangent, &mut Constants::default())
    }
}

/// The same steps in a twin. See Note [Nesting].
impl<Y: Differentiable, M: Mode> Pullback<Y, M> {
    pub fn twin_new(recording: Recording<M>, output: impl Lower<Rev<M>, Plain = Y>) -> (Y::Twin<M>, Self) {
        (shifted(&output, Rev::outer), Self::finish(recording, output))
    }

    pub fn twin_closure<G>(self, sweep: impl Fn(&Self, TangentTwin<Y, M>) -> G) -> impl Fn(TangentTwin<Y, M>) -> G {
        move |cotangent| sweep(&self, cotangent)
    }

    #[track_caller]
    pub fn twin_seeded(&self, cotangent: &impl Lower<M, Plain = Y::Tangent>) -> Adjoints<'_, M> {
        let mut marks = Marks::new([]);
        self.seeded_by(&marks.mark(cotangent), &mut marks)
    }

    fn finish(recording: Recording<M>, output: impl Lower<Rev<M>, Plain = Y>) -> Self {
        let mut outputs = Outputs::default();
        let value = output.lower(&mut outputs);
        drop(output);
        Pullback { tape: recording.finish(), outputs: outputs.0, value }
    }

    #[track_caller]
    fn seeded_by(&self, cotangent: &Y::Tangent, lifter: &mut impl Lifter<M>) -> Adjoints<'_, M> {
        let mut seeds = Seeds::default();
        if let Err(mismatch) = self.value.__flatten(Some(cotangent), &mut seeds) {
            panic!("{}", mismatch.within("the result"));
        }
        let mut adjoints = self.tape.adjoints();
        for (&output, seed) in self.outputs.iter().zip(seeds.values) {
            adjoints.seed(output, lifter.lift(seed));
        }
        adjoints
    }
}

/// A copy of an argument that outlives the call, sharing what the arguments share.
pub fn snapshot<T: Differentiable + ?Sized>(
    primal: &T,
    (lifter, visitor): &mut (Constants, Discard),
) -> <T::Twin<Plain> as Lower<Plain>>::Plain
where
    T::Twin<Plain>: Lower<Plain>,
{
    primal.__twin::<Plain>(lifter).lower(visitor)
}
