//! A compiled callee as one node on its caller's tape.
//!
//! The calls on one tape share a session, in which each has its own stretch of the heap and of the compiled tier's tape.

use alloc::sync::Arc;
use core::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::argument::Returned;
use super::session::Session;
use super::{Call, Crossing, Entry};
use crate::compiled::workspace::Mark;
use crate::general::local::local;
use crate::general::{Opaque, Tape};
use crate::scalar::{Num, Plain, constant, value};

local! {
    /// The session of the last tape that had one, with that tape's tag.
    fn with_latest: Option<(u32, Arc<Mutex<Session>>)> = None;
}

local! {
    fn with_crossing_allowed: bool = true;
}

/// While `run` runs, this thread's tape calls no compiled function. That makes it an independent oracle for tests.
pub fn without_sweeps(run: &mut dyn FnMut()) {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            with_crossing_allowed(|allowed| *allowed = self.0);
        }
    }
    let _restore = Restore(with_crossing_allowed(core::mem::take));
    run();
}

#[inline(never)]
pub(super) fn cross<E: Entry<Arguments, Roots: Send + 'static>, Arguments, R: Returned>(
    arguments: Arguments,
) -> Option<R> {
    with_crossing_allowed(|allowed| allowed.then_some(()))?;
    let first_output = Tape::<Plain>::inputs(0);
    let shared = session_of(first_output.tag(), E::CROSSING == Crossing::First)?;
    let mut session = shared.lock().ok()?;
    let (start, first_input) = (session.workspace.mark(), session.runs.len());
    let call = E::forward(&mut session, arguments)?;
    let inputs = first_input..session.runs.len();

    let mut outlet = session.outlet(call.output, first_output);
    let (result, count) = (R::read(&E::RESULT, &mut outlet)?, outlet.count);
    let (outputs, stretch) = (inputs.end..session.runs.len(), [start, session.workspace.mark()]);
    Tape::<Plain>::call(
        &session.slots,
        count,
        Node { session: shared.clone(), reverse: E::REVERSE, call, inputs, outputs, stretch },
    );
    Some(result)
}

/// A session that no tape holds any more is used again, warm. A tag of zero means that nothing is being recorded.
fn session_of(tag: u32, only_if_new: bool) -> Option<Arc<Mutex<Session>>> {
    with_latest(|latest| {
        let (known, shared) = latest.get_or_insert_default();
        if tag == 0 || (*known == tag && only_if_new) {
            return None;
        }
        if *known != tag {
            match Arc::get_mut(shared).and_then(|session| session.get_mut().ok()) {
                Some(session) => session.clear(),
                None => *shared = Arc::default(),
            }
            *known = tag;
        }
        Some(shared.clone())
    })
}

struct Node<Roots> {
    session: Arc<Mutex<Session>>,
    reverse: fn(&mut Session, Call<Roots>),
    call: Call<Roots>,
    /// Ranges of the session's runs.
    inputs: Range<usize>,
    outputs: Range<usize>,
    stretch: [Mark; 2],
}

impl<Roots: Copy + Send + 'static> Opaque<Plain> for Node<Roots> {
    fn pull_back(&self, outputs: &[Num<f64, Plain>], inputs: &mut [Num<f64, Plain>]) {
        let mut session = self.session.lock().unwrap_or_else(PoisonError::into_inner);
        session.workspace.begin_replay(self.stretch);
        let (mut outputs, mut inputs) = (outputs.iter(), inputs.iter_mut());
        for run in &session.runs[self.outputs.clone()] {
            session.visit_shadows(run, &mut outputs, |&output, shadow| *shadow += value(output));
        }
        (self.reverse)(&mut session, self.call);
        for run in &session.runs[self.inputs.clone()] {
            session.visit_shadows(run, &mut inputs, |input, shadow| *input = constant(*shadow));
        }
        session.workspace.end_replay(self.stretch);
    }
}
