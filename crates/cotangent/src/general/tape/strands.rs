//! A parallel loop on the tape.
//!
//! Note [Strands]
//! Each piece of a parallel loop records on a log of its own, a *strand*, with the tape's tag. Strands take their indices
//! in runs from one counter, so their numbers are the tape's like any other, and may leave the loop in any way.
//!
//! In the reverse sweep a strand has the cotangents of its own runs to itself. What it adds to numbers from before the
//! loop goes to its *shadow*, and the shadows are added up in the order of the pieces. Scheduling decides which indices a
//! strand gets, but never the order of a sum. A strand does not fork again: the loops inside it run on its thread.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::mem;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::Mutex;
use std::thread::{self, ThreadId};

use super::recording::{with_log, with_recorded};
use super::shadow::{Run, Shadowed};
use super::slot::fresh_tag;
use super::sweep::Mark;
use super::{Log, MAX_NODES, Shelved};
use crate::scalar::{Mode, Num, Plain, constant};
use crate::threads::{in_parallel, lock};

/// A strand's runs double between these lengths, so that few indices go unused and few are asked for.
const SHORTEST_RUN: usize = 8;
const LONGEST_RUN: usize = 1 << 14;

/// How many cotangents are worth a job of their own to set to zero.
const ZEROED_AT_ONCE: usize = 1 << 16;

/// What a log holds for parallel loops.
pub(super) struct Threads<M: Mode> {
    /// Stands in for the tag in [`super::Tape::part`], in a strand and after a loop.
    pub(super) part: Option<u32>,
    loops: Vec<Loop<M>>,
    /// The strands of the last tape, for their memory.
    spare: Vec<Strand<M>>,
    /// In a strand that is being recorded, the first index that no strand has taken.
    next_index: Option<Arc<AtomicUsize>>,
    /// In a strand, where each run starts.
    runs: Vec<Mark>,
    /// The only thread that can sweep or clear a strand, if it has a custom rule.
    home: Option<ThreadId>,
}

type Strand<M> = Box<Log<M>>;

struct Loop<M: Mode> {
    /// The strands' indices start here, and end at `after`.
    first_index: usize,
    after: Mark,
    strands: Vec<Mutex<Strand<M>>>,
}

impl<M: Mode> Threads<M> {
    pub(super) fn new() -> Self {
        Threads { part: None, loops: Vec::new(), spare: Vec::new(), next_index: None, runs: Vec::new(), home: None }
    }

    /// Gives how many nodes the spare strands have memory for.
    #[inline]
    pub(super) fn clear(&mut self) -> usize {
        if self.part.take().is_none() && self.spare.is_empty() { 0 } else { self.recycle() }
    }

    #[cold]
    fn recycle(&mut self) -> usize {
        self.runs.clear();
        self.home = None;
        let strands: Vec<_> = self.loops.drain(..).flat_map(|each| each.strands).collect();
        let bound: Vec<_> =
            strands.iter().filter_map(|strand| Some((Some(lock(strand).threads.home?), strand))).collect();
        if !bound.is_empty() {
            in_parallel::<Plain, _, _>(bound, |strand| lock(strand).clear());
        }
        // The next tape takes them from the end, and probably has the same loops.
        self.spare.extend(strands.into_iter().rev().filter_map(|strand| strand.into_inner().ok()));
        self.spare.iter_mut().map(|strand| strand.clear()).sum()
    }
}

pub(crate) fn is_in_strand<M: Mode>() -> bool {
    with_log(|log: &mut Log<M>| log.threads.next_index.is_some()).unwrap_or(false)
}

/// Says that the tape is getting a call which only this thread can pull back.
pub(crate) fn bind_to_thread<M: Mode>() {
    if is_in_strand::<M>() {
        with_log(|log: &mut Log<M>| log.threads.home = Some(thread::current().id()));
    }
}

/// The tapes of a mode, while their strands are being recorded. Dropping this gives them back to the thread.
#[derive(Default)]
pub struct Forks(Vec<Box<dyn Forked>>);

impl Forks {
    /// Takes the tape off the thread, so that no job which the thread steals while it waits can record on it.
    pub(crate) fn add<M: Mode>(&mut self, count: usize) {
        let shelved = with_recorded(|shelf| shelf.log::<M>().is_some().then(|| shelf.replace::<M>(None)).flatten());
        let Some(mut log) = shelved.and_then(Shelved::into_log::<M>) else { return };
        let next_index = Arc::new(AtomicUsize::new(log.mark().index));
        let strand = |_| {
            let mut strand = log.threads.spare.pop().unwrap_or_else(Log::empty);
            strand.begin(log.tag, 0);
            (strand.threads.part, strand.threads.next_index) = (Some(fresh_tag()), Some(next_index.clone()));
            Mutex::new(Some(Shelved::new(strand)))
        };
        let strands = (0..count).map(strand).collect();
        self.0.push(Box::new(Fork { log: Mutex::new(Some(log)), next_index, strands }));
    }

    /// Runs `work` with this thread recording on the strands of `piece`.
    pub(crate) fn record(&self, piece: usize, work: impl FnOnce()) {
        struct Leave<'a>(&'a Forks, usize);
        impl Drop for Leave<'_> {
            fn drop(&mut self) {
                self.0.swap(self.1);
            }
        }
        self.swap(piece);
        let _leave = Leave(self, piece);
        work();
    }

    fn swap(&self, piece: usize) {
        self.0.iter().for_each(|fork| fork.swap(piece));
    }
}

trait Forked: Sync {
    /// Exchanges a strand with whatever this thread is recording in its mode.
    fn swap(&self, piece: usize);
}

struct Fork<M: Mode> {
    /// Present until this is dropped.
    log: Mutex<Option<Box<Log<M>>>>,
    next_index: Arc<AtomicUsize>,
    strands: Vec<Mutex<Option<Shelved>>>,
}

impl<M: Mode> Forked for Fork<M> {
    fn swap(&self, piece: usize) {
        let mut place = lock(&self.strands[piece]);
        *place = with_recorded(|shelf| shelf.replace::<M>(place.take()));
    }
}

impl<M: Mode> Drop for Fork<M> {
    fn drop(&mut self) {
        let Some(mut log) = lock(&self.log).take() else { return };
        let mut strands = Vec::new();
        for mut strand in self.strands.iter().filter_map(|place| lock(place).take()?.into_log::<M>()) {
            strand.threads.next_index = None;
            if strand.threads.runs.is_empty() && strand.calls.is_empty() {
                log.threads.spare.push(strand);
            } else {
                strands.push(Mutex::new(strand));
            }
        }
        if !strands.is_empty() {
            let first_index = log.mark().index;
            log.skip_to(self.next_index.load(Relaxed));
            log.room = log.room.min(log.nodes.len() + MAX_NODES.saturating_sub(log.mark().index));
            log.threads.loops.push(Loop { first_index, after: log.mark(), strands });
        }
        log.threads.part = Some(fresh_tag());
        with_recorded(|shelf| shelf.replace::<M>(Some(Shelved::new(log))));
    }
}

impl<M: Mode> Log<M> {
    /// Gives the next node this index.
    fn skip_to(&mut self, index: usize) {
        self.origin += (index.min(MAX_NODES) - self.mark().index) as u64;
    }

    /// In a strand, takes at least `count` indices, and gives how many.
    pub(super) fn start_run(&mut self, count: usize) -> Option<usize> {
        let length = (self.nodes.len() + self.calls.len()).clamp(SHORTEST_RUN, LONGEST_RUN).max(count).min(MAX_NODES);
        let first = self.threads.next_index.as_ref()?.fetch_add(length, Relaxed);
        self.skip_to(first);
        self.threads.runs.push(self.mark());
        // Runs stop doubling, and the memory must not. If this fails, `grow` asks for less.
        let _ = self.nodes.try_reserve(length);
        Some(length)
    }

    /// Leaves only zeros in `values`. After parallel loops, doing so on one thread would be much of the work.
    #[inline]
    pub(super) fn zero(&self, values: &mut Vec<Num<f64, M>>) {
        if self.threads.loops.is_empty() || values.len() < 2 * ZEROED_AT_ONCE {
            return values.clear();
        }
        values.truncate(self.mark().index);
        let chunks = values.chunks_mut(ZEROED_AT_ONCE).map(|chunk| (None, chunk)).collect();
        in_parallel::<Plain, _, _>(chunks, |chunk| chunk.fill(constant(0.0)));
    }

    /// Sweeps from `end` back through the first loop, and gives the place of that.
    #[inline]
    pub(super) fn sweep_loops(&self, mut end: Mark, values: &mut [Num<f64, M>]) -> Mark {
        for each in self.threads.loops.iter().rev() {
            self.sweep(each.after, end, values);
            each.sweep(values);
            end = each.after;
        }
        end
    }

    /// The start and the end of each run of a strand.
    fn runs(&self) -> impl Iterator<Item = (Mark, Mark)> {
        let starts = self.threads.runs.iter().copied();
        starts.clone().zip(starts.skip(1).chain([self.mark()]))
    }
}

impl<M: Mode> Loop<M> {
    fn sweep(&self, values: &mut [Num<f64, M>]) {
        let (before, own) = values[..self.after.index].split_at_mut(self.first_index);
        let jobs = self.strands.iter().zip(self.deal(own));
        let jobs = jobs.map(|(strand, runs)| (lock(strand).threads.home, (strand, runs))).collect();
        // At a higher order this sweep is itself a parallel loop on the tapes of `M`.
        let shadows = in_parallel::<M, _, _>(jobs, |(strand, runs)| {
            let strand = lock(strand);
            let mut cotangents = Shadowed::new(runs, before.len());
            for (start, end) in strand.runs().collect::<Vec<_>>().into_iter().rev() {
                cotangents.enter_last_run();
                strand.sweep(start, end, &mut cotangents);
            }
            cotangents.shadow
        });
        shadows.into_iter().for_each(|shadow| shadow.add_to(before));
    }

    /// Gives each strand the cotangents of its runs.
    fn deal<'a>(&self, mut values: &'a mut [Num<f64, M>]) -> Vec<Vec<Run<'a, M>>> {
        let mut runs = Vec::new();
        for (piece, strand) in self.strands.iter().enumerate() {
            let strand = lock(strand);
            runs.extend(strand.runs().map(|(start, end)| (start.index, strand.length(start, end), piece)));
        }
        runs.sort_unstable();
        let mut dealt: Vec<_> = self.strands.iter().map(|_| Vec::new()).collect();
        let mut next = self.first_index;
        for (first, length, piece) in runs {
            let own;
            (own, values) = mem::take(&mut values)[first - next..].split_at_mut(length);
            dealt[piece].push(Run { first, values: own });
            next = first + length;
        }
        dealt
    }
}
