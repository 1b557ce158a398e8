//! Reverse mode on the tape. A `&mut` shadow enters as the adjoint of the final value, and leaves as the initial one's.

use core::borrow::Borrow;

use super::shadow::{Returned, Shadow, count, fitted, numbers, store};
use crate::general::{Adjoints, Held, Inputs, Layer, Owned, Parts, Rev, Unique};
use crate::scalar::{Mode, Num, constant};
use crate::tangent::{Constants, Differentiable, Discard, Lifter, Lower, Memo};

/// The inputs for one more argument. It has a shadow of its own, so it shares no value with the earlier ones.
pub fn apart<M: Mode>(inputs: &mut Inputs<M>) -> &mut Inputs<M> {
    inputs.memo().clear();
    inputs
}

/// Seeds each number of `twin` with its counterpart in `shadow`, which it takes out of `numbers`.
#[track_caller]
fn take_seeds<T: Differentiable + ?Sized, M: Mode>(
    name: &str,
    twin: &impl Lower<Rev<M>, Plain: Borrow<T>>,
    (shadow, numbers): (&T, &mut [Num<f64, M>]),
    adjoints: &mut Adjoints<M>,
) {
    let (last, parts) = Parts::split(twin, |part| part, &mut Memo::new());
    for (part, place) in parts.floats.zip(fitted(name, last.borrow(), shadow)) {
        adjoints.seed(part.slot, core::mem::replace(&mut numbers[place], constant(0.0)));
    }
}

#[track_caller]
pub fn seed<T: Differentiable, M: Mode>(
    output: &impl Lower<Rev<M>, Plain = T>,
    seed: &T,
    parts: &Parts<M>,
    adjoints: &mut Adjoints<M>,
) {
    take_seeds("return", output, (seed, &mut numbers(seed, parts)), adjoints);
}

fn next<'a, M>(cotangents: &mut &'a [Num<f64, M>], count: usize) -> &'a [Num<f64, M>] {
    cotangents.split_off(..count).expect("each input has a cotangent")
}

/// The gradient by an `Active` argument, in a copy that shares nothing with it.
pub fn gradient<T, L: Layer>(argument: &Owned<T>, cotangents: &mut &[Num<f64, L::Outer>]) -> Returned<T, L::Outer>
where
    T: Differentiable<Twin<L>: Lower<L, Plain = T>>,
{
    let shape = argument.0.__twin::<L>(&mut Constants::default()).lower(&mut Discard::default());
    Returned::new(shape, next(cotangents, count(&argument.0)))
}

impl<M: Mode> Shadow<M> {
    #[track_caller]
    pub fn seed<T>(&mut self, held: &Held<T, Rev<M>>, shadow: &T, adjoints: &mut Adjoints<M>)
    where
        T: Differentiable<Twin<Rev<M>>: Lower<Rev<M>, Plain: Borrow<T>>> + ?Sized,
    {
        take_seeds(self.name, held.twin(), (shadow, &mut self.numbers), adjoints);
        // What the function has removed has no seed.
        self.places.iter().for_each(|&place| self.numbers[place] = constant(0.0));
    }

    pub fn accumulate(&mut self, cotangents: &mut &[Num<f64, M>]) {
        for (&place, &cotangent) in self.places.iter().zip(next(cotangents, self.places.len())) {
            self.numbers[place] += cotangent;
        }
    }

    pub fn store<T: Differentiable + ?Sized>(self, shadow: &mut Unique<T>, parts: &mut Parts<M>) {
        *parts = store(shadow.0, &self.numbers);
    }
}
