//! The steps that `pullback!` adds to those of `gradient!`.

use alloc::vec::Vec;

use super::gradient::Taped;
use super::reverse::Rev;
use super::shift::{Layer, Marks, shifted};
use super::tape::{Adjoints, Recording, Slot, Tape};
use crate::scalar::{Mode, Plain};
use crate::tangent::{Constants, Differentiable, Discard, Lifter, Lower, Seeds, Twinned};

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
        let mut outputs = Vec::<Slot>::new();
        let value = output.lower(&mut outputs);
        drop(output);
        Pullback { tape: recording.finish(), outputs, value }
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
