//! The tape: a list of nodes with two operands each, and the sweep that runs it backwards.
//!
//! A number cannot point to its tape, because a lifetime in the scalar would rule out `Box<dyn Trait>`. So the tape
//! being recorded belongs to the thread, and each slot carries its tape's tag, which every use checks.

#[cfg(feature = "rayon")]
mod shadow;
#[cfg(feature = "rayon")]
pub(crate) mod strands;
mod sweep;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::cell::Cell;
use core::marker::PhantomData;
use core::mem::{self, ManuallyDrop};
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::local::local;
use super::shelf::{Shelf, Shelved};
use crate::scalar::{Mode, Num, constant};
use sweep::Mark;

/// The most nodes on one tape. At first order that is 32 GiB.
const MAX_NODES: usize = 1 << 30;

/// A thread keeps the memory of its last tape for the next one, up to this many bytes of nodes.
const MAX_SPARE_BYTES: usize = 1 << 30;

/// Where a number's adjoint is: the tape's tag in the high half, and the node's index in the low half.
#[derive(Clone, Copy, PartialEq)]
pub struct Slot(u64);

impl Slot {
    /// The slot of a constant.
    pub const NONE: Self = Slot(0);

    #[inline(always)]
    pub fn is_none(self) -> bool {
        self.0 == 0
    }

    /// Of two slots, the one that is not `NONE`. Of two real ones, something whose tag is right only if both are.
    #[inline(always)]
    pub(super) fn or(self, other: Self) -> Self {
        Slot(self.0 | other.0)
    }

    /// The slot `count` places further in a run of inputs or outputs.
    #[inline(always)]
    pub fn offset(self, count: usize) -> Self {
        Slot(self.0 + count as u64)
    }

    #[inline(always)]
    pub(crate) fn tag(self) -> u32 {
        (self.0 >> 32) as u32
    }

    /// Where its cotangent is among those that a sweep gives.
    pub(crate) fn position(self) -> usize {
        self.index() as usize - 1
    }

    #[inline(always)]
    fn index(self) -> u32 {
        self.0 as u32
    }
}

/// Every tag has sixteen bits set, so none is a subset of another, and one test of `a | b` checks both operands.
fn fresh_tag() -> u32 {
    const FIRST: u32 = 0xffff;
    static NEXT: AtomicU32 = AtomicU32::new(FIRST);
    // The next larger number with as many bits set (HAKMEM 175).
    let successor = |tag: u32| match tag.checked_add(tag & tag.wrapping_neg()) {
        Some(carried) => carried | ((tag ^ carried) >> 2 >> tag.trailing_zeros()),
        None => FIRST,
    };
    NEXT.update(Relaxed, Relaxed, successor)
}

/// Index 0 is no operand.
#[derive(Clone, Copy)]
struct Node<M> {
    operands: [u32; 2],
    partials: [Num<f64, M>; 2],
}

impl<M: Mode> Node<M> {
    const LEAF: Self = Node { operands: [0; 2], partials: [constant(0.0); 2] };
}

/// A call recorded whole, such as a compiled function or a custom rule.
pub trait Opaque<M>: Send + 'static {
    /// Adds the inputs' cotangents to `inputs`, which starts as zeros. It runs once in each sweep that reaches it.
    fn pull_back(&self, outputs: &[Num<f64, M>], inputs: &mut [Num<f64, M>]);

    /// Whether other ranks wait for this one in `pull_back`, which must then run even on zeros.
    fn is_collective(&self) -> bool {
        false
    }
}

impl<M, P: Fn(&[Num<f64, M>], &mut [Num<f64, M>]) + Send + 'static> Opaque<M> for P {
    fn pull_back(&self, outputs: &[Num<f64, M>], inputs: &mut [Num<f64, M>]) {
        self(outputs, inputs);
    }
}

struct Call<M> {
    /// A range of `Log::call_inputs`.
    inputs: core::ops::Range<usize>,
    /// A range of leaf nodes.
    outputs: core::ops::Range<usize>,
    pullback: Box<dyn Opaque<M>>,
}

/// The record of one evaluation in mode `Rev<M>`. When it is dropped, its memory serves the thread's next one.
pub struct Tape<M: Mode>(Option<Box<Log<M>>>);

/// What a tape holds. Strands are recorded side by side, so they share no cache line.
#[cfg_attr(feature = "rayon", repr(align(128)))]
pub(super) struct Log<M: Mode> {
    tag: u32,
    /// What a node's slot exceeds its position by: the tag, and the indices that other logs have taken.
    origin: u64,
    /// How many nodes there can be before `grow` must run.
    room: usize,
    nodes: Vec<Node<M>>,
    calls: Vec<Call<M>>,
    call_inputs: Vec<u32>,
    /// The memory of the last sweep.
    adjoints: Cell<Vec<Num<f64, M>>>,
    #[cfg(feature = "rayon")]
    threads: strands::Threads<M>,
}

local! {
    /// The logs being recorded. It holds one only during a [`Recording`], so it needs no destructor, which would cost a
    /// test at each use.
    fn with_recorded: ManuallyDrop<Shelf> = ManuallyDrop::new(Shelf::EMPTY);
}

local! {
    fn with_spares: Shelf = Shelf::EMPTY;
}

/// Lends the log being recorded in mode `M`, if there is one.
#[inline(always)]
fn with_log<M: Mode, R>(action: impl FnOnce(&mut Log<M>) -> R) -> Option<R> {
    with_recorded(|shelf| shelf.log().map(action))
}

/// Records a number with these partial derivatives by these operands.
#[inline(always)]
pub(super) fn record<M: Mode>([a, b]: [Slot; 2], [by_a, by_b]: [Num<f64, M>; 2]) -> Slot {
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
fn foreign_number() -> ! {
    panic!(
        "an active float was used outside the derivative call that it belongs to: on another thread, after that call \
         returned, in a nested call that a macro hides from the outer one, or across the edge of a checkpoint, other \
         than in `Differentiable` arguments and results. To use threads, turn on cotangent's \
         feature `rayon`, and write `par_iter`, `into_par_iter` or `par_chunks` in differentiated code"
    )
}

impl<M: Mode> Log<M> {
    #[cold]
    fn empty() -> Box<Self> {
        Box::new(Log {
            tag: 0,
            origin: 0,
            room: 0,
            nodes: Vec::new(),
            calls: Vec::new(),
            call_inputs: Vec::new(),
            adjoints: Cell::default(),
            #[cfg(feature = "rayon")]
            threads: strands::Threads::new(),
        })
    }

    #[inline]
    fn begin(&mut self, tag: u32, room: usize) {
        (self.tag, self.origin, self.room) = (tag, u64::from(tag) << 32, room);
    }

    /// Empties the log, and gives how many nodes it keeps memory for.
    #[inline]
    fn clear(&mut self) -> usize {
        self.nodes.clear();
        self.calls.clear();
        self.call_inputs.clear();
        let kept = self.nodes.capacity();
        #[cfg(feature = "rayon")]
        let kept = kept + self.threads.clear();
        kept
    }

    #[inline(always)]
    fn next_slot(&self) -> Slot {
        Slot(self.origin + self.nodes.len() as u64)
    }

    #[inline]
    fn index_of(&self, slot: Slot) -> u32 {
        if slot.tag() != self.tag && !slot.is_none() {
            foreign_number();
        }
        slot.index()
    }

    /// Sees to it that the next `count` nodes have consecutive slots.
    #[inline]
    fn make_room(&mut self, count: usize) {
        if self.room - self.nodes.len() < count {
            self.grow(count);
        }
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self, additional: usize) {
        let length = self.nodes.len();
        let run = None;
        #[cfg(feature = "rayon")]
        let run = run.or(self.start_run(additional));
        let left = MAX_NODES.saturating_sub(self.next_slot().index() as usize);
        assert!(additional <= left, "the tape is full: one derivative can record {MAX_NODES} operations");
        let more = run.unwrap_or(additional.max(length).max(1024)).min(left);
        let grown = self.nodes.try_reserve_exact(more);
        assert!(grown.is_ok(), "the tape is full: there is no memory for more than {length} operations");
        self.room = length + more;
    }

    #[inline]
    fn push_leaves(&mut self, count: usize) -> Slot {
        self.make_room(count);
        let first = self.next_slot();
        self.nodes.resize(self.nodes.len() + count, Node::LEAF);
        first
    }
}

impl<M: Mode> Tape<M> {
    /// Adds `count` inputs to the tape being recorded, and gives the first one's slot. With no tape, that is `NONE`.
    #[inline]
    pub fn inputs(count: usize) -> Slot {
        with_log(|log: &mut Log<M>| log.push_leaves(count)).unwrap_or(Slot::NONE)
    }

    /// The slot that the first of `count` inputs or outputs will get, if they are added next.
    #[cfg(feature = "std")]
    #[inline]
    pub(crate) fn upcoming(count: usize) -> Slot {
        let slot = with_log(|log: &mut Log<M>| {
            log.make_room(count);
            log.next_slot()
        });
        slot.unwrap_or(Slot::NONE)
    }

    /// A number for the part of a tape that this thread is recording, which no other thread has. With no tape, it is 0.
    #[cfg(feature = "std")]
    #[inline]
    pub(crate) fn part() -> u32 {
        let part = with_log(|log: &mut Log<M>| {
            #[cfg(feature = "rayon")]
            if let Some(part) = log.threads.part {
                return part;
            }
            log.tag
        });
        part.unwrap_or(0)
    }

    /// Adds a call to the tape being recorded, and gives its first output's slot. An input may be `Slot::NONE`.
    pub fn call(inputs: &[Slot], outputs: usize, pullback: impl Opaque<M>) -> Slot {
        #[cfg(feature = "rayon")]
        assert!(
            !(pullback.is_collective() && strands::is_in_strand::<M>()),
            "ranks cannot communicate inside a parallel loop: collect its results, and send them afterwards"
        );
        let first = with_log(|log: &mut Log<M>| {
            log.make_room(outputs);
            let (first_input, first_output) = (log.call_inputs.len(), log.nodes.len());
            for &slot in inputs {
                log.call_inputs.push(log.index_of(slot));
            }
            log.calls.push(Call {
                inputs: first_input..log.call_inputs.len(),
                outputs: first_output..first_output + outputs,
                pullback: Box::new(pullback),
            });
            log.push_leaves(outputs)
        });
        first.unwrap_or_else(|| foreign_number())
    }

    /// Whether a sweep communicates with other ranks.
    pub(crate) fn is_collective(&self) -> bool {
        self.0.iter().flat_map(|log| &log.calls).any(|call| call.pullback.is_collective())
    }

    /// All zeros, to be seeded and swept.
    #[inline]
    pub fn adjoints(&self) -> Adjoints<'_, M> {
        let log = self.0.as_deref().expect("a tape has its log until it is dropped");
        let mut values = log.adjoints.take();
        #[cfg(feature = "rayon")]
        log.zero(&mut values);
        #[cfg(not(feature = "rayon"))]
        values.clear();
        values.resize(log.next_slot().index() as usize, constant(0.0));
        Adjoints { log, values }
    }
}

impl<M: Mode> Drop for Tape<M> {
    fn drop(&mut self) {
        if let Some(mut log) = self.0.take()
            && log.clear() <= MAX_SPARE_BYTES / size_of::<Node<M>>()
        {
            with_spares(|spares| spares.replace::<M>(Some(Shelved::new(log))));
        }
    }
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

/// One cotangent for each node of a tape. A tape can be swept any number of times.
pub struct Adjoints<'tape, M: Mode> {
    log: &'tape Log<M>,
    values: Vec<Num<f64, M>>,
}

impl<M: Mode> Adjoints<'_, M> {
    #[inline]
    pub fn seed(&mut self, output: Slot, cotangent: Num<f64, M>) {
        self.values[self.log.index_of(output) as usize] += cotangent;
    }

    /// Carries the seeds back, and gives the cotangent of each node in order, which starts with the inputs.
    pub fn sweep(&mut self) -> &[Num<f64, M>] {
        let end = self.log.mark();
        #[cfg(feature = "rayon")]
        let end = self.log.sweep_loops(end, &mut self.values);
        self.log.sweep(Mark::START, end, &mut self.values[..]);
        &self.values[1..]
    }
}

impl<M: Mode> Drop for Adjoints<'_, M> {
    fn drop(&mut self) {
        self.log.adjoints.set(mem::take(&mut self.values));
    }
}
