//! The tape: a list of nodes with two operands each, and of calls that are recorded whole.
//!
//! A number cannot point to its tape, because a lifetime in the scalar would rule out `Box<dyn Trait>`. So the tape
//! being recorded belongs to the thread, and each slot carries its tape's tag, which every use checks.

#[cfg(any(feature = "nalgebra", feature = "ndarray"))]
pub(crate) mod operands;
mod recording;
#[cfg(feature = "rayon")]
mod shadow;
mod slot;
#[cfg(feature = "rayon")]
pub(crate) mod strands;
mod sweep;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::cell::Cell;
use core::ops::Range;

use super::local::local;
use super::shelf::{Shelf, Shelved};
use crate::scalar::{Mode, Num, constant};
pub use recording::Recording;
pub(super) use recording::record;
use recording::{foreign_number, with_log};
pub use slot::Slot;
pub use sweep::Adjoints;

/// The most nodes on one tape. At first order that is 32 GiB.
const MAX_NODES: usize = 1 << 30;

/// A thread keeps the memory of its last tape for the next one, up to this many bytes of nodes.
const MAX_SPARE_BYTES: usize = 1 << 30;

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
    /// How many nodes come before it.
    node: usize,
    /// Indices that have no nodes.
    outputs: Range<usize>,
    pullback: Pullback<M>,
}

enum Pullback<M> {
    /// With a range of `Log::call_inputs`.
    OnNumbers(Range<usize>, Box<dyn Opaque<M>>),
    #[cfg(any(feature = "nalgebra", feature = "ndarray"))]
    OnOperands(operands::OnOperands<M>),
}

impl<M: Mode> Call<M> {
    fn is_collective(&self) -> bool {
        matches!(&self.pullback, Pullback::OnNumbers(_, pullback) if pullback.is_collective())
    }
}

/// The record of one evaluation in mode `Rev<M>`. When it is dropped, its memory serves the thread's next one.
pub struct Tape<M: Mode>(Option<Box<Log<M>>>);

/// What a tape holds. Strands are recorded side by side, so they share no cache line.
#[cfg_attr(feature = "rayon", repr(align(128)))]
pub(super) struct Log<M: Mode> {
    tag: u32,
    /// What a node's slot exceeds its position by: the tag, the indices without nodes, and those that other logs have taken.
    origin: u64,
    /// How many inputs come before all else. They have indices and no nodes.
    first_inputs: usize,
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
    fn with_spares: Shelf = Shelf::EMPTY;
}

impl<M: Mode> Log<M> {
    #[cold]
    fn empty() -> Box<Self> {
        Box::new(Log {
            tag: 0,
            origin: 0,
            first_inputs: 0,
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
        (self.tag, self.origin, self.first_inputs, self.room) = (tag, u64::from(tag) << 32, 0, room);
    }

    /// Empties the log, and gives how many nodes it keeps memory for.
    #[inline]
    fn clear(&mut self) -> usize {
        self.nodes.clear();
        let outputs: usize = self.calls.iter().map(|call| call.outputs.len()).sum();
        self.calls.clear();
        self.call_inputs.clear();
        let kept = self.nodes.capacity() + self.first_inputs + outputs;
        #[cfg(feature = "rayon")]
        let kept = kept + self.threads.clear();
        kept
    }

    #[inline(always)]
    fn next_slot(&self) -> Slot {
        Slot(self.origin + self.nodes.len() as u64)
    }

    #[inline(always)]
    fn is_foreign(&self, slot: Slot) -> bool {
        slot.tag() != self.tag && !slot.is_none()
    }

    #[inline]
    fn index_of(&self, slot: Slot) -> u32 {
        if self.is_foreign(slot) {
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
        let wanted = additional.max(length).max(1024);
        #[cfg(feature = "rayon")]
        let wanted = self.start_run(additional).unwrap_or(wanted);
        let more = wanted.min(self.indices_left(additional));
        let grown = self.nodes.try_reserve_exact(more);
        assert!(grown.is_ok(), "the tape is full: there is no memory for more than {length} operations");
        self.room = length + more;
    }

    #[inline]
    fn indices_left(&self, needed: usize) -> usize {
        let left = MAX_NODES.saturating_sub(self.next_slot().index() as usize);
        assert!(needed <= left, "the tape is full: one derivative can record {MAX_NODES} operations");
        left
    }

    #[inline]
    fn push_leaves(&mut self, count: usize) -> Slot {
        self.make_room(count);
        let first = self.next_slot();
        self.nodes.resize(self.nodes.len() + count, Node::LEAF);
        first
    }

    /// Gives the slot of the first output.
    fn push_call(&mut self, outputs: usize, pullback: Pullback<M>) -> Slot {
        self.make_room(outputs);
        let (first, index) = (self.next_slot(), self.next_slot().index() as usize);
        self.calls.push(Call { node: self.nodes.len(), outputs: index..index + outputs, pullback });
        (self.origin, self.room) = (self.origin + outputs as u64, self.room - outputs);
        first
    }
}

impl<M: Mode> Tape<M> {
    /// Adds `count` inputs to the tape being recorded, and gives the first one's slot. With no tape, that is `NONE`.
    #[inline]
    pub fn inputs(count: usize) -> Slot {
        with_log(|log: &mut Log<M>| log.push_leaves(count)).unwrap_or(Slot::NONE)
    }

    /// The same for a tape that has nothing else yet. These take no memory, and a sweep does not visit them.
    #[inline]
    pub(crate) fn first_inputs(count: usize) {
        with_log(|log: &mut Log<M>| {
            log.room = log.room.min(log.nodes.len() + log.indices_left(count) - count);
            (log.origin, log.first_inputs) = (log.origin + count as u64, count);
        });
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
            if inputs.iter().fold(false, |has, &slot| has | log.is_foreign(slot)) {
                foreign_number();
            }
            let start = log.call_inputs.len();
            log.call_inputs.extend(inputs.iter().map(|slot| slot.index()));
            log.push_call(outputs, Pullback::OnNumbers(start..log.call_inputs.len(), Box::new(pullback)))
        });
        first.unwrap_or_else(|| foreign_number())
    }

    /// Whether a sweep communicates with other ranks.
    pub(crate) fn is_collective(&self) -> bool {
        self.0.iter().flat_map(|log| &log.calls).any(Call::is_collective)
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
