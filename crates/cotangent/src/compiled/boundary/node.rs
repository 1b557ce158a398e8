//! A compiled callee as one node on its caller's tape.
//!
//! The calls on one tape share an exchange, in which each has its own stretch of the heap and of the compiled tier's tape.

use alloc::sync::Arc;
use core::cell::Cell;
use core::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::argument::Returned;
use super::exchange::Exchange;
use super::{Call, Crossing, Entry};
use crate::compiled::workspace::Mark;
use crate::general::local::local;
use crate::general::{Opaque, Tape, Warm};
use crate::scalar::{Mode, Num};

type Shared<M> = Arc<Mutex<Exchange<M>>>;

/// A call that uses fewer cells than this has probably done too little to repay its crossing.
const FEWEST_CELLS: usize = 96;

std::thread_local!(static SWEEPS_ALLOWED: Cell<bool> = const { Cell::new(true) });

local! {
    fn with_retired: Retired = Retired { tag: 0, count: 0, functions: [0; 16] };
}

/// The functions that cross no more on this [part](Tape::part) of a tape. Each tape starts afresh, so that the last bits
/// of a gradient do not depend on earlier ones.
struct Retired {
    tag: u32,
    count: usize,
    functions: [u64; 16],
}

impl Retired {
    #[inline]
    fn has(&self, tag: u32, function: u64) -> bool {
        self.tag == tag && (self.count == self.functions.len() || self.functions[..self.count].contains(&function))
    }

    fn add(&mut self, tag: u32, function: u64) {
        let position = if self.tag == tag { self.count.min(self.functions.len() - 1) } else { 0 };
        (self.tag, self.count, self.functions[position]) = (tag, position + 1, function);
    }
}

/// Whether the function with this key may cross now.
#[inline]
pub(super) fn may_cross<M: Mode>(function: u64) -> bool {
    let tag = Tape::<M>::part();
    tag != 0 && !with_retired(|retired| retired.has(tag, function)) && are_sweeps_allowed()
}

/// While `run` runs, this thread's tape calls no compiled function. That makes it an independent oracle for tests.
pub fn without_sweeps(run: &mut dyn FnMut()) {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            SWEEPS_ALLOWED.set(self.0);
        }
    }
    let _restore = Restore(SWEEPS_ALLOWED.take());
    run();
}

#[inline(always)]
pub(super) fn are_sweeps_allowed() -> bool {
    SWEEPS_ALLOWED.get()
}

#[cfg(feature = "rayon")]
pub(crate) fn replace_sweeps_allowed(allowed: bool) -> bool {
    SWEEPS_ALLOWED.replace(allowed)
}

#[inline(never)]
pub(super) fn cross<E: Entry<Arguments, M, Roots: Send + 'static>, Arguments, R: Returned, M: Mode>(
    arguments: Arguments,
) -> Option<R> {
    let tag = Tape::<M>::part();
    let shared = exchange_of::<M>(tag);
    let mut exchange = shared.lock().ok()?;
    let (start, first_input) = (exchange.workspace.mark(), exchange.runs.len());
    let used = exchange.workspace.used();
    exchange.workspace.has_freed = false;
    let call = E::forward(&mut exchange, arguments);
    let did_little = !exchange.workspace.has_freed && exchange.workspace.used() < used + FEWEST_CELLS;
    if call.is_none() || E::CROSSING == Crossing::First || did_little {
        with_retired(|retired| retired.add(tag, E::KEY));
    }
    let call = call?;
    let inputs = first_input..exchange.runs.len();

    // Only reading the result counts its floats. In a parallel loop they may not fit where they were expected.
    let mut first_output = Tape::<M>::upcoming(1);
    let (result, count) = loop {
        let mut outlet = exchange.outlet(call.output, first_output);
        let (result, count) = (R::read(&E::RESULT, &mut outlet)?, outlet.count);
        if core::mem::replace(&mut first_output, Tape::<M>::upcoming(count)) == first_output {
            break (result, count);
        }
        exchange.runs.truncate(inputs.end);
    };
    let (outputs, stretch) = (inputs.end..exchange.runs.len(), [start, exchange.workspace.mark()]);
    Tape::<M>::call(
        &exchange.slots,
        count,
        Node { exchange: shared.clone(), reverse: E::REVERSE, call, inputs, outputs, stretch },
    );
    Some(result)
}

/// An exchange that no tape holds any more is used again, warm.
fn exchange_of<M: Mode>(tag: u32) -> Shared<M> {
    // The exchange of the last tape that had one, with that tape's tag.
    let (known, shared) = &mut *Warm::<(u32, Shared<M>)>::take();
    if *known != tag {
        match Arc::get_mut(shared).and_then(|exchange| exchange.get_mut().ok()) {
            Some(exchange) => exchange.clear(),
            None => *shared = Arc::default(),
        }
        *known = tag;
    }
    shared.clone()
}

struct Node<Roots, M: Mode> {
    exchange: Shared<M>,
    reverse: fn(&mut Exchange<M>, Call<Roots>),
    call: Call<Roots>,
    /// Ranges of the exchange's runs.
    inputs: Range<usize>,
    outputs: Range<usize>,
    stretch: [Mark; 2],
}

impl<Roots: Copy + Send + 'static, M: Mode> Opaque<M> for Node<Roots, M> {
    fn pull_back(&self, outputs: &[Num<f64, M>], inputs: &mut [Num<f64, M>]) {
        let mut exchange = self.exchange.lock().unwrap_or_else(PoisonError::into_inner);
        exchange.workspace.begin_replay(self.stretch);
        let (mut outputs, mut inputs) = (outputs.iter(), inputs.iter_mut());
        for run in &exchange.runs[self.outputs.clone()] {
            exchange.visit_shadows(run, &mut outputs, |&output, shadow| *shadow += output);
        }
        (self.reverse)(&mut exchange, self.call);
        for run in &exchange.runs[self.inputs.clone()] {
            exchange.visit_shadows(run, &mut inputs, |input, shadow| *input = *shadow);
        }
        exchange.workspace.end_replay(self.stretch);
    }
}
