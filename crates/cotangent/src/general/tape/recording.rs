//! The tape that a thread is recording, and how an operation gets onto it.

use core::marker::PhantomData;
use core::mem::ManuallyDrop;

use super::slot::{Slot, fresh_tag};
use super::{Log, Node, Tape, with_spares};
use crate::general::local::local;
use crate::general::shelf::{Shelf, Shelved};
use crate::scalar::{Mode, Num};

local! {
    /// The logs being recorded. It holds one only during a [`Recording`], so it needs no destructor, which would cost a
    /// test at each use.
    pub(super) fn with_recorded: ManuallyDrop<Shelf> = ManuallyDrop::new(Shelf::EMPTY);
}

/// While this lives, the thread's numbers of mode `Rev<M>` record on a fresh tape.
pub struct Recording<M: Mode> {
    /// Plain code under a derivative may take a gradient of its own.
    interrupted: Option<Shelved>,
    stays_on_its_thread: PhantomData<*const M>,
}

impl<M: Mode> Recording<M> {
    #[inline]
    pub fn start() -> Self {
        let spare = with_spares(|spares| spares.replace::<M>(None));
        let mut log = spare.and_then(Shelved::into_log).unwrap_or_else(Log::<M>::empty);
        log.begin(fresh_tag(), log.nodes.capacity());
        log.push_leaves(1);
        let interrupted = with_recorded(|shelf| shelf.replace::<M>(Some(Shelved::new(log))));
        Recording { interrupted, stays_on_its_thread: PhantomData }
    }

    #[inline]
    pub fn finish(self) -> Tape<M> {
        ManuallyDrop::new(self).stop()
    }

    #[inline]
    fn stop(&mut self) -> Tape<M> {
        Tape(with_recorded(|shelf| shelf.replace::<M>(self.interrupted.take())).and_then(Shelved::into_log))
    }
}

impl<M: Mode> Drop for Recording<M> {
    fn drop(&mut self) {
        self.stop();
    }
}

/// Lends the log being recorded in mode `M`, if there is one.
#[inline(always)]
pub(super) fn with_log<M: Mode, R>(action: impl FnOnce(&mut Log<M>) -> R) -> Option<R> {
    with_recorded(|shelf| shelf.log().map(action))
}

/// Records a number with these partial derivatives by these operands.
#[inline(always)]
pub(in crate::general) fn record<M: Mode>([a, b]: [Slot; 2], [by_a, by_b]: [Num<f64, M>; 2]) -> Slot {
    record_node(a, b, by_a, by_b)
}

/// Inlining this is no faster, and slow to compile. Its arguments fit in registers, and it usually calls nothing.
#[inline(never)]
fn record_node<M: Mode>(a: Slot, b: Slot, by_a: Num<f64, M>, by_b: Num<f64, M>) -> Slot {
    if a.or(b).is_none() {
        return Slot::NONE;
    }
    let node = Node { operands: [a.index(), b.index()], partials: [by_a, by_b] };
    let recorded = with_log(|log: &mut Log<M>| {
        let slot = log.next_slot();
        (a.or(b).tag() == log.tag && log.nodes.len() < log.room.min(log.nodes.capacity())).then(|| {
            log.nodes.push(node);
            slot
        })
    });
    recorded.flatten().unwrap_or_else(|| record_after_growing(a, b, by_a, by_b))
}

#[cold]
#[inline(never)]
fn record_after_growing<M: Mode>(a: Slot, b: Slot, by_a: Num<f64, M>, by_b: Num<f64, M>) -> Slot {
    let recorded = with_log(|log: &mut Log<M>| {
        let node = Node { operands: [log.index_of(a), log.index_of(b)], partials: [by_a, by_b] };
        log.make_room(1);
        let slot = log.next_slot();
        log.nodes.push(node);
        slot
    });
    recorded.unwrap_or_else(|| foreign_number())
}

#[cold]
#[inline(never)]
pub(super) fn foreign_number() -> ! {
    panic!(
        "an active float was used outside the derivative call that it belongs to: on another thread, after that call \
         returned, in a nested call that a macro hides from the outer one, or across the edge of a checkpoint, other \
         than in `Differentiable` arguments and results. To use threads, turn on cotangent's \
         feature `rayon`, and write `par_iter`, `into_par_iter` or `par_chunks` in differentiated code"
    )
}
