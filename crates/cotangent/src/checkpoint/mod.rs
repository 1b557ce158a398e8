//! Note [Checkpoints on the tape]
//! The twin of a checkpoint takes its arguments apart, and calls itself on copies, with a tape of their own. That tape is
//! dropped, and one call on the caller's stands for it. To pull that back it runs again, and this time it is swept.
//!
//! Both runs are recorded. So a number that enters or leaves in any other way is on the wrong tape, and using it panics.

mod outline;
mod values;

use alloc::vec::Vec;
use core::ops::Range;

use outline::Outline;
pub use values::{Cloneable, Input, Output, Stash, Unsplit, Unstash};

use crate::general::local::local;
use crate::general::{Opaque, Recording, Rev, Slot, Tape};
use crate::params::Captured;
use crate::rules::{Flat, Keepable, Kept};
use crate::scalar::{Mode, Num};

local! {
    fn with_is_run: bool = false;
}

/// Tells the twin that is called next to run its body.
#[inline]
pub fn begin_run() {
    with_is_run(|is_run| *is_run = true);
}

/// Whether a twin was called by itself, to run its body.
#[inline]
pub fn is_run<M: Mode>() -> bool {
    M::HAS_CHECKPOINTS && with_is_run(core::mem::take)
}

/// One run: it builds its arguments from the numbers that it is given, and takes its outputs apart.
pub trait Body<M, Outputs>: Fn(&mut Unstash<M>, &mut Stash<M>) -> Outputs + Keepable + 'static {}

impl<M, Outputs, F: Fn(&mut Unstash<M>, &mut Stash<M>) -> Outputs + Keepable + 'static> Body<M, Outputs> for F {}

/// Gives the outputs, and the numbers to put them together with.
pub fn call<M: Mode, Outputs>(
    function: &'static str,
    arguments: Stash<M>,
    body: impl Fn(&mut Unstash<M>, &mut Stash<M>) -> Outputs + Keepable + 'static,
) -> (Outputs, Unstash<M>) {
    M::apply_checkpoint(function, arguments, body)
}

/// For the modes that keep nothing anyway.
pub(crate) fn apply_once<M: Mode, Outputs>(arguments: Stash<M>, body: impl Body<M, Outputs>) -> (Outputs, Unstash<M>) {
    let mut stash = Stash::default();
    (body(&mut Unstash::new(arguments.into_parts()), &mut stash), Unstash::new(stash.into_parts()))
}

pub(crate) fn apply_reverse<M: Mode, Outputs>(
    function: &'static str,
    arguments: Stash<Rev<M>>,
    body: impl Body<Rev<M>, Outputs>,
) -> (Outputs, Unstash<Rev<M>>) {
    let (arguments, mut parameters) = (arguments.into_parts(), Captured::here());
    let first = Run::new(&arguments, &parameters, &body);
    parameters.retain(&first.parameters);
    let mut inputs: Vec<Slot> = arguments.iter().map(|part| part.slot).filter(|slot| !slot.is_none()).collect();
    inputs.extend(parameters.slots());

    let Run { outputs, numbers, tape, .. } = first;
    let (outline, is_collective) = (Outline::of(&numbers), tape.is_collective());
    drop(tape);
    let (count, mut parts) = (inputs.len(), numbers.into_parts());
    let active = parts.iter().filter(|part| !part.slot.is_none()).count();
    if active > 0 || is_collective {
        let pullback = Kept::owning(function, move |seeds: &[Num<f64, M>]| {
            let again = Run::new(&arguments, &parameters, &body);
            assert!(
                Outline::of(&again.numbers).is_like(&outline),
                "the checkpoint `{function}` gave another result when it ran again; pass all that it reads or changes, \
                 such as a random generator, as an argument"
            );
            let cotangents = again.pull_back(seeds, arguments.iter().filter(|part| !part.slot.is_none()).count());
            assert!(cotangents.len() == count, "the checkpoint `{function}` read other `Param`s when it ran again");
            cotangents
        });
        renumber(&mut parts, Tape::<M>::call(&inputs, active, Node { pullback, is_collective }));
    }
    (outputs, Unstash::new(parts))
}

/// Gives the parts that have a slot new ones, from `first` on.
fn renumber<M>(parts: &mut [Rev<M>], first: Slot) {
    let active = parts.iter_mut().filter(|part| !part.slot.is_none());
    active.enumerate().for_each(|(index, part)| part.slot = first.offset(index));
}

/// A copy of `parts` whose active ones are inputs of the tape being recorded, and their positions in its sweep.
pub(crate) fn as_inputs<M: Mode>(parts: &[Rev<M>]) -> (Vec<Rev<M>>, Range<usize>) {
    let (mut parts, count) = (parts.to_vec(), parts.iter().filter(|part| !part.slot.is_none()).count());
    let first = Tape::<M>::inputs(count);
    renumber(&mut parts, first);
    (parts, first.position()..first.position() + count)
}

struct Run<M: Mode, Outputs> {
    outputs: Outputs,
    numbers: Stash<Rev<M>>,
    tape: Tape<M>,
    /// For each captured parameter that was read, the positions of its inputs.
    parameters: Vec<Option<Range<usize>>>,
}

impl<M: Mode, Outputs> Run<M, Outputs> {
    fn new(arguments: &[Rev<M>], parameters: &Captured<M>, body: &impl Body<Rev<M>, Outputs>) -> Self {
        let (recording, mut numbers) = (Recording::<M>::start(), Stash::default());
        let mut unstash = Unstash::new(as_inputs(arguments).0);
        let (outputs, parameters) = parameters.lend(|| body(&mut unstash, &mut numbers));
        Run { outputs, numbers, tape: recording.finish(), parameters }
    }

    /// The cotangents of the first `arguments` inputs, and then of the parameters.
    fn pull_back(self, seeds: &[Num<f64, M>], arguments: usize) -> Flat<M> {
        let mut adjoints = self.tape.adjoints();
        let outputs = self.numbers.into_parts().into_iter().filter(|part| !part.slot.is_none());
        outputs.zip(seeds).for_each(|(output, &seed)| adjoints.seed(output.slot, seed));
        let (cotangents, inputs) = (adjoints.sweep(), self.parameters.into_iter().flatten().flatten());
        (0..arguments).chain(inputs).map(|input| cotangents[input]).collect()
    }
}

struct Node<M: 'static> {
    pullback: Kept<M>,
    is_collective: bool,
}

impl<M: Mode> Opaque<M> for Node<M> {
    fn pull_back(&self, outputs: &[Num<f64, M>], inputs: &mut [Num<f64, M>]) {
        inputs.copy_from_slice(&self.pullback.apply(outputs));
    }

    fn is_collective(&self) -> bool {
        self.is_collective
    }
}
