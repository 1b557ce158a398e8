//! The steps of `gradient!` and `pullback!` on `Params`.

use core::ops::Deref;
use std::{boxed::Box, sync::Arc, vec::Vec};

use super::any_tangent::{AnyTangent, At};
use super::derivative::{Derivative, assemble};
use super::frames;
use super::scope::LEVEL;
use super::{Grads, Param, ParamValue, Params};
use crate::general::{Inputs, Recording, Taped};
use crate::scalar::{Mode, Num, Plain};
use crate::tangent::{Lifter, TangentVector};

/// What follows a function that takes no arguments.
#[diagnostic::on_unimplemented(
    message = "a function without arguments is differentiated by `Params`, not by `{Self}`",
    note = "list its parameters, as in `&params![weights, bias]`"
)]
pub trait AsParams {
    fn as_params(&self) -> &Params;
}

#[diagnostic::do_not_recommend]
impl AsParams for Params {
    fn as_params(&self) -> &Params {
        self
    }
}

#[diagnostic::do_not_recommend]
impl<P: Deref<Target: AsParams>> AsParams for P {
    fn as_params(&self) -> &Params {
        P::Target::as_params(self)
    }
}

/// One parameter, whose floats are on the tape.
pub(super) struct Input {
    floats: usize,
    zero: AnyTangent,
    /// Gives the twin to the call at a level.
    watch: Box<dyn FnOnce(usize)>,
}

pub(super) fn input<T: ParamValue>(param: &Param<T>, inputs: &mut Inputs) -> Input {
    let reading = param.read();
    let (twin, parts) = assemble::<T, Taped, true>(&reading, |_| inputs.lift(0.0_f64).derivative);
    let (twin, shared, version) = (Arc::new(twin), reading.shared, reading.version);
    Input {
        floats: parts.iter().filter(|part| !part.is_constant()).count(),
        zero: AnyTangent(Box::new(At(version.value.clone(), T::Tangent::zero()))),
        watch: Box::new(move |level| {
            Derivative::new(twin, parts).into_iter().for_each(|twin| frames::watch(level, &shared, &version, twin));
        }),
    }
}

/// The parameters that a tape starts with: how many floats each had, and in what shape.
pub struct Listed(Params, Vec<(usize, AnyTangent)>);

impl Listed {
    /// Starts a tape for the call whose `Scope` is entered next, which also ends the parameters' part in it.
    #[inline]
    pub fn record(params: &Params) -> (Self, Recording<Plain>) {
        let mut inputs = Inputs::start();
        let listed: Vec<_> = params.iter().map(|param| param.0.input(&mut inputs)).collect();
        let recording = inputs.record();
        let watch = |input: Input| {
            (input.watch)(LEVEL.get() + 1);
            (input.floats, input.zero)
        };
        (Listed(params.clone(), listed.into_iter().map(watch).collect()), recording)
    }

    /// Reads the result of a sweep.
    #[inline]
    pub fn grads(&self, mut cotangents: &[Num<f64, Plain>]) -> Grads {
        let gradient = |(floats, zero): &(usize, AnyTangent)| {
            let own = cotangents.split_off(..*floats).expect("the tape starts with the parameters");
            zero.0.with_floats(&own.iter().map(|cotangent| cotangent.value).collect::<Vec<_>>())
        };
        Grads { keys: self.0.clone(), values: self.1.iter().map(gradient).collect() }
    }
}
