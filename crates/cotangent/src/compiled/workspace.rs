//! The memory of one gradient: a heap for the function's own buffers, their shadows, and a tape.
//!
//! Only sums and checkpoints free cells during a gradient. Nothing is given back after it, so a warm workspace never
//! allocates.

use alloc::vec::Vec;
use core::any::Any;
use core::cell::Cell;
use core::{array, mem};

use super::parallel::Crews;
use super::rules::Pending;
use super::stack::Stack;
use crate::scalar::{Mode, Num, Real, constant, convert, times};

/// How many cells the iterations of a sum may take before they are reversed. A batch stays in the first-level cache.
const BATCH: usize = 2048;

/// A count of cells or a position in each bank: `f64`, `f32` and words.
pub type Cells = [usize; 3];

pub const WORDS: usize = 2;

pub type FloatCells<'w, F, M> = &'w [Cell<Num<F, M>>];

pub type Banks<'w, M> = (FloatCells<'w, f64, M>, FloatCells<'w, f32, M>, &'w [Cell<u64>]);

type HeapAndTape<'w, T> = (&'w mut Stack<T>, &'w mut Stack<T>);

pub(super) const fn is_wide<F: Real>() -> bool {
    size_of::<F>() == size_of::<f64>()
}

pub struct Workspace<M: Mode> {
    pub f64: Floats<f64, M>,
    pub f32: Floats<f32, M>,
    pub word: Words,
    /// The sums that are running, innermost last.
    sums: Vec<Sum>,
    /// Whether a sum has freed a batch since this was last reset.
    pub(super) has_freed: bool,
    /// The calls of pullback rules. The tape has their positions.
    pub(super) rules: Vec<Pending<M>>,
    /// How much of each tape a later replay may read, though it has been popped.
    replayable: Cells,
    /// Whether a pullback rule has been called, here or by a worker.
    pub(super) has_met_pullback: bool,
    pub(super) crews: Crews<M>,
}

pub struct Floats<F: Real, M: Mode> {
    pub(super) values: Stack<Num<F, M>>,
    pub(super) shadows: Stack<Num<F, M>>,
    pub tape: Stack<Num<F, M>>,
    /// The address and length of each borrowed slice that has been copied to the heap, and the copy's position.
    copies: Copies,
}

type Copies = Vec<((usize, usize), usize)>;

pub struct Words {
    pub(super) values: Stack<u64>,
    pub tape: Stack<u64>,
}

/// The heights of the three heaps and of the three tapes.
#[derive(Clone, Copy)]
pub struct Mark {
    heaps: Cells,
    tapes: Cells,
}

/// What it takes to drop all that has run since, and to go on from before.
pub struct Scratch {
    start: Mark,
    rules: usize,
    copies: [Copies; 2],
}

impl Scratch {
    pub(super) fn floors(&self) -> Cells {
        self.start.heaps
    }
}

#[derive(Clone, Copy)]
struct Sum {
    /// The heights of the three heaps when it began.
    floors: Cells,
    /// The use of cells at which its batch is full.
    limit: usize,
    /// Whether the shadows hold its cotangents, or those of a sum around it.
    has_shadows: bool,
    is_nested: bool,
}

impl<F: Real, M: Mode> Floats<F, M> {
    const fn new() -> Self {
        let zero = constant(F::ZERO);
        Self { values: Stack::new(zero), shadows: Stack::new(zero), tape: Stack::new(zero), copies: Vec::new() }
    }

    #[inline(always)]
    pub fn values(&self) -> &[Cell<Num<F, M>>] {
        self.values.cells()
    }

    #[inline(always)]
    pub fn shadows(&self) -> &[Cell<Num<F, M>>] {
        self.shadows.cells()
    }

    #[inline]
    pub fn allocate(&mut self, count: usize) -> usize {
        let start = self.shadows.height;
        self.shadows.reserve_run(count);
        self.shadows.cells[start..self.shadows.height].fill(Cell::new(constant(F::ZERO)));
        self.values.reserve_run(count)
    }

    pub(super) fn heap_and_tape(&mut self) -> HeapAndTape<'_, Num<F, M>> {
        (&mut self.values, &mut self.tape)
    }

    fn give_shadows(&mut self) {
        let start = self.shadows.reserve(self.values.height - self.shadows.height);
        self.shadows.cells[start..self.values.height].fill(Cell::new(constant(F::ZERO)));
    }

    /// The position of a copy of `slice`, which is made once in a gradient.
    pub(super) fn copy_of(&mut self, slice: &[F]) -> usize {
        let identity = (slice.as_ptr().addr(), slice.len());
        if let Some(&(_, start)) = self.copies.iter().find(|copy| copy.0 == identity) {
            return start;
        }
        let start = self.allocate(slice.len());
        self.values()[start..].iter().zip(slice).for_each(|(cell, &value)| cell.set(constant(value)));
        self.copies.push((identity, start));
        start
    }

    /// Frees the cells above `floor`, except copies, which would only be made again.
    fn forget(&mut self, floor: usize) {
        let height = self.copies.last().map_or(0, |&((_, length), start)| start + length).max(floor);
        self.values.forget(height);
        self.shadows.forget(height);
    }

    fn move_shadows_to_tape(&mut self, count: usize) {
        let start = self.tape.reserve(count);
        let moved = self.shadows()[..count].iter().zip(&self.tape.cells[start..]);
        moved.for_each(|(shadow, kept)| kept.set(shadow.replace(constant(F::ZERO))));
    }

    fn add_tape_to_shadows(&mut self, count: usize, scale: Num<F, M>) {
        let start = self.tape.release(count);
        let moved = self.shadows()[..count].iter().zip(&self.tape.cells[start..]);
        moved.for_each(|(shadow, kept)| shadow.set(shadow.get() + times(kept.get(), scale)));
    }

    fn clear(&mut self) {
        self.copies.clear();
        self.forget(0);
        self.tape.forget(0);
    }
}

impl Words {
    #[inline(always)]
    pub fn values(&self) -> &[Cell<u64>] {
        self.values.cells()
    }

    #[inline]
    pub fn allocate(&mut self, count: usize) -> usize {
        self.values.reserve(count)
    }

    pub(super) fn heap_and_tape(&mut self) -> HeapAndTape<'_, u64> {
        (&mut self.values, &mut self.tape)
    }
}

impl<M: Mode> Default for Workspace<M> {
    fn default() -> Self {
        Self::new()
    }
}

impl<M: Mode> Workspace<M> {
    pub const fn new() -> Self {
        let word = Words { values: Stack::new(0), tape: Stack::new(0) };
        Self {
            f64: Floats::new(),
            f32: Floats::new(),
            word,
            sums: Vec::new(),
            has_freed: false,
            rules: Vec::new(),
            replayable: [0; 3],
            has_met_pullback: false,
            crews: Crews::new(),
        }
    }

    /// Makes it ready for a new gradient, whatever became of the last one.
    pub fn clear(&mut self) {
        self.f64.clear();
        self.f32.clear();
        self.word.values.forget(0);
        self.word.tape.forget(0);
        self.sums.clear();
        self.rules.clear();
        self.replayable = [0; 3];
        self.has_met_pullback = false;
        self.crews.clear();
    }

    #[inline(always)]
    pub(super) fn floats<F: Real>(&self) -> &Floats<F, M> {
        let bank: &dyn Any = if is_wide::<F>() { &self.f64 } else { &self.f32 };
        bank.downcast_ref().expect("a float is an `f64` or an `f32`")
    }

    /// Gives the start of the new cells in each heap.
    #[inline]
    pub(super) fn allocate(&mut self, [f64s, f32s, words]: Cells) -> Cells {
        [self.f64.allocate(f64s), self.f32.allocate(f32s), self.word.allocate(words)]
    }

    /// For values that were pushed without any.
    pub(super) fn give_shadows(&mut self) {
        self.f64.give_shadows();
        self.f32.give_shadows();
    }

    /// Frees the cells above these heights.
    #[inline]
    pub(super) fn free(&mut self, [f64s, f32s, words]: Cells) {
        self.f64.forget(f64s);
        self.f32.forget(f32s);
        self.word.values.forget(words);
    }

    /// A pullback may be nonlinear, so it must wait for its real cotangent: no sum around it fills another batch. Only
    /// the run can tell, since the rule may be behind a call into another unit.
    pub(super) fn wait_for_cotangents(&mut self) {
        self.sums.iter_mut().for_each(|sum| sum.limit = usize::MAX);
        self.has_met_pullback = true;
    }

    pub(super) fn keep(&mut self, call: Pending<M>) {
        self.wait_for_cotangents();
        self.word.tape.save([self.rules.len() as u64]);
        self.rules.push(call);
    }

    #[inline(always)]
    pub(super) fn heaps(&self) -> Cells {
        [self.f64.values.height, self.f32.values.height, self.word.values.height]
    }

    pub fn mark(&self) -> Mark {
        Mark { heaps: self.heaps(), tapes: [self.f64.tape.height, self.f32.tape.height, self.word.tape.height] }
    }

    fn set_tapes(&mut self, heights: Cells) {
        [self.f64.tape.height, self.f32.tape.height, self.word.tape.height] = heights;
    }

    /// The heights above which no sweep will read the tapes.
    fn unread_tapes(&self) -> Cells {
        let tapes = self.mark().tapes;
        array::from_fn(|bank| tapes[bank].max(self.replayable[bank]))
    }

    /// Prepares for a forward sweep that is to leave nothing behind, and that may run in the middle of a reverse one. The
    /// shadows are in use then, so its sums fill no batch.
    pub(super) fn begin_scratch(&mut self) -> Scratch {
        // The backup of a replay has none.
        self.give_shadows();
        let copies = [mem::take(&mut self.f64.copies), mem::take(&mut self.f32.copies)];
        let scratch = Scratch { start: self.mark(), rules: self.rules.len(), copies };
        self.set_tapes(self.unread_tapes());
        self.sums.push(Sum { floors: self.heaps(), limit: usize::MAX, has_shadows: true, is_nested: true });
        scratch
    }

    pub fn end_scratch(&mut self, Scratch { start, rules, copies }: Scratch) {
        self.sums.pop();
        self.rules.truncate(rules);
        [self.f64.copies, self.f32.copies] = copies;
        self.free(start.heaps);
        self.set_tapes(start.tapes);
    }

    /// Prepares to reverse what ran between two marks, in such a way that it can be reversed again.
    pub fn begin_replay(&mut self, [start, end]: [Mark; 2]) {
        self.replayable = self.unread_tapes();
        self.set_tapes(end.tapes);
        self.f64.shadows.cells[start.heaps[0]..end.heaps[0]].fill(Cell::new(constant(0.0)));
        self.f32.shadows.cells[start.heaps[1]..end.heaps[1]].fill(Cell::new(constant(0.0)));
        self.f64.values.back_up(start.heaps[0]..end.heaps[0]);
        self.f32.values.back_up(start.heaps[1]..end.heaps[1]);
        self.word.values.back_up(start.heaps[2]..end.heaps[2]);
    }

    /// Redoes the writes that the reverse sweep undid.
    pub fn end_replay(&mut self, [start, end]: [Mark; 2]) {
        self.f64.values.put_back(start.heaps[0]..end.heaps[0]);
        self.f32.values.put_back(start.heaps[1]..end.heaps[1]);
        self.word.values.put_back(start.heaps[2]..end.heaps[2]);
        self.free(self.heaps());
    }

    /// How many cells hold something.
    #[inline(always)]
    pub(super) fn used(&self) -> usize {
        let [f64s, f32s, words] = self.heaps();
        f64s + f32s + words + self.f64.tape.height + self.f32.tape.height + self.word.tape.height
    }

    /// The first batch is at least as large as the heap, whose shadows a sum that fills one must move. A sum inside
    /// another that has the shadows never fills one.
    #[inline]
    pub fn begin_sum(&mut self) {
        let floors = self.heaps();
        let is_nested = self.sums.last().is_some_and(|outer| outer.has_shadows);
        // An eighth more allows for the padding of columns.
        let first_batch = BATCH.max((floors[0] + floors[1]) / 8 * 9);
        let limit = if is_nested { usize::MAX } else { self.used() + first_batch };
        self.sums.push(Sum { floors, limit, has_shadows: is_nested, is_nested });
    }

    #[inline(always)]
    pub fn batch_is_full(&self) -> bool {
        self.sums.last().is_some_and(|sum| self.used() > sum.limit)
    }

    /// The batch has been reversed, which took it off the tape.
    pub fn forget_batch(&mut self) {
        let sum = self.sums.pop().expect("a sum is running");
        self.free(sum.floors);
        self.has_freed = true;
        self.sums.push(Sum { limit: self.used() + BATCH, has_shadows: true, ..sum });
    }

    #[inline]
    pub fn end_sum(&mut self) {
        let sum = self.sums.pop().expect("a sum is running");
        let [f64s, f32s, _] = if sum.has_shadows && !sum.is_nested { self.heaps() } else { [0; 3] };
        self.f64.move_shadows_to_tape(f64s);
        self.f32.move_shadows_to_tape(f32s);
        self.word.tape.save([f64s as u64, f32s as u64]);
    }

    /// Adds what a sum's batches gave, now that the cotangent of its total is known.
    #[inline]
    pub fn resume_sum(&mut self, cotangent: Num<f64, M>) {
        let [f64s, f32s] = self.word.tape.restore();
        self.f64.add_tape_to_shadows(f64s as usize, cotangent);
        self.f32.add_tape_to_shadows(f32s as usize, convert(cotangent));
    }
}
