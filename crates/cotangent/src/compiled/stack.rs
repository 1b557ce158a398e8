//! The growing array behind each heap and each tape.

use alloc::vec::Vec;
use core::cell::Cell;
use core::ops::{Deref, DerefMut, Range};
use core::slice;

/// So many cells of any type fill whole cache lines.
const LINE: usize = 16;

/// Cells above the height keep their contents, and are used again.
pub struct Stack<T: Copy> {
    pub(super) cells: Lines<T>,
    pub(super) height: usize,
    blank: T,
}

/// Cells that start at a cache line.
pub(super) struct Lines<T: Copy>(Vec<Line<T>>);

#[derive(Clone)]
#[repr(C, align(64))]
struct Line<T: Copy>([Cell<T>; LINE]);

impl<T: Copy> Lines<T> {
    #[inline(always)]
    fn count(&self) -> usize {
        const { assert!(size_of::<Line<T>>() == LINE * size_of::<T>()) };
        self.0.len() * LINE
    }
}

impl<T: Copy> Deref for Lines<T> {
    type Target = [Cell<T>];

    #[inline(always)]
    fn deref(&self) -> &[Cell<T>] {
        // SAFETY: `count` asserts that a line is its cells and no padding, so the vector holds so many in a row.
        unsafe { slice::from_raw_parts(self.0.as_ptr().cast(), self.count()) }
    }
}

impl<T: Copy> DerefMut for Lines<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Cell<T>] {
        // SAFETY: as in `deref`, and the borrow is unique.
        unsafe { slice::from_raw_parts_mut(self.0.as_mut_ptr().cast(), self.count()) }
    }
}

/// One less than the eight floats of a cache line, for a run that is long enough to bear it.
#[inline(always)]
fn padding(count: usize) -> usize {
    if count >= 64 { 7 } else { 0 }
}

impl<T: Copy> Stack<T> {
    pub(super) const fn new(blank: T) -> Self {
        Self { cells: Lines(Vec::new()), height: 0, blank }
    }

    #[inline(always)]
    pub fn cells(&self) -> &[Cell<T>] {
        &self.cells
    }

    /// The cells, which cannot change while this lives, so that several threads may read them.
    pub(super) fn still(&mut self) -> &[T] {
        // SAFETY: a `Cell<T>` is laid out as a `T`, and the unique borrow keeps every writer away.
        unsafe { slice::from_raw_parts(self.cells.as_ptr().cast(), self.cells.len()) }
    }

    #[inline(always)]
    pub fn height(&self) -> usize {
        self.height
    }

    #[inline(always)]
    pub fn forget(&mut self, height: usize) {
        self.height = height;
    }

    #[inline(always)]
    pub fn reserve(&mut self, count: usize) -> usize {
        let start = self.height;
        if count > self.cells.len() - start {
            self.grow(count);
        }
        self.height = start + count;
        start
    }

    #[inline(always)]
    pub fn release(&mut self, count: usize) -> usize {
        self.height -= count;
        self.height
    }

    /// Like `reserve`, but a long run starts at a cache line, so that no vector in it straddles two.
    #[inline(always)]
    pub fn reserve_run(&mut self, count: usize) -> usize {
        let padding = padding(count);
        (self.reserve(count.saturating_add(padding)) + padding) & !padding
    }

    #[inline(always)]
    pub fn release_run(&mut self, count: usize) -> usize {
        let padding = padding(count);
        (self.release(count + padding) + padding) & !padding
    }

    #[inline]
    pub fn save<const N: usize>(&mut self, values: [T; N]) {
        let start = self.reserve(N);
        *self.cells[start..].first_chunk_mut().expect("the cells were reserved") = values.map(Cell::new);
    }

    #[inline]
    pub fn restore<const N: usize>(&mut self) -> [T; N] {
        let start = self.release(N);
        self.cells[start..].first_chunk().expect("the cells were saved").each_ref().map(Cell::get)
    }

    /// Pushes a copy of some cells.
    pub(super) fn back_up(&mut self, range: Range<usize>) {
        let start = self.reserve(range.len());
        let (below, copy) = self.cells.split_at_mut(start);
        copy[..range.len()].clone_from_slice(&below[range]);
    }

    pub(super) fn put_back(&mut self, range: Range<usize>) {
        let start = self.release(range.len());
        let (below, copy) = self.cells.split_at_mut(start);
        below[range.clone()].clone_from_slice(&copy[..range.len()]);
    }

    pub(super) fn push(&mut self, cells: &[Cell<T>]) {
        let start = self.reserve(cells.len());
        self.cells[start..][..cells.len()].clone_from_slice(cells);
    }

    pub(super) fn pop(&mut self, cells: &[Cell<T>]) {
        let start = self.release(cells.len());
        cells.iter().zip(&self.cells[start..]).for_each(|(cell, kept)| cell.set(kept.get()));
    }

    /// Pushes cells that lie above the height.
    pub(super) fn move_down(&mut self, range: Range<usize>) {
        let start = self.reserve(range.len());
        self.cells[start..].iter().zip(&self.cells[range]).for_each(|(cell, moved)| cell.set(moved.get()));
    }

    /// Touches little more memory than is asked for; the vector's own doubling keeps that linear.
    #[cold]
    #[inline(never)]
    fn grow(&mut self, count: usize) {
        const SLACK: usize = 256;
        let (Lines(lines), length) = (&mut self.cells, self.height.saturating_add(count).saturating_add(SLACK) / LINE);
        let grown = lines.try_reserve(length - lines.len());
        assert!(grown.is_ok(), "there is no memory for {count} more numbers in a gradient that holds {}", self.height);
        lines.resize(length, Line([self.blank; LINE].map(Cell::new)));
    }
}
