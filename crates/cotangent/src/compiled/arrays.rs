//! How sweeps read and write cells, whether those are the workspace's or a borrowed slice.

use core::cell::Cell;

use super::lanes::Lanes;
use crate::scalar::{Mode, Num, Real, constant};

pub trait Window: Copy {
    /// Exactly `count` cells. The start of an empty window may lie anywhere.
    fn window(self, start: usize, count: usize) -> Self;
}

/// Floats to read. A position in a `_lanes` method counts groups of `N`.
pub trait Source<F: Real, M: Mode>: Window {
    fn load(self, position: usize) -> Num<F, M>;
    fn load_lanes<const N: usize>(self, group: usize) -> Lanes<F, M, N>;
}

/// Shadows to add to.
pub trait Sink<F: Real, M: Mode>: Window {
    fn add(self, position: usize, term: Num<F, M>);
    fn add_lanes<const N: usize>(self, group: usize, terms: Lanes<F, M, N>);
}

/// The workspace's own floats.
pub trait Store<F: Real, M: Mode>: Source<F, M> {
    fn store(self, position: usize, value: Num<F, M>);
    fn store_lanes<const N: usize>(self, group: usize, values: Lanes<F, M, N>);

    #[inline(always)]
    fn take(self, position: usize) -> Num<F, M> {
        let value = self.load(position);
        self.store(position, constant(F::ZERO));
        value
    }

    #[inline(always)]
    fn take_lanes<const N: usize>(self, group: usize) -> Lanes<F, M, N> {
        let values = self.load_lanes(group);
        self.store_lanes::<N>(group, Lanes::BLANK);
        values
    }
}

/// The workspace's integers, booleans and pointers.
pub trait WordCells {
    fn load(self, position: usize) -> u64;
    fn store(self, position: usize, word: u64);
}

impl<T> Window for &[T] {
    #[inline(always)]
    fn window(self, start: usize, count: usize) -> Self {
        &self[start.min(self.len())..][..count]
    }
}

impl WordCells for &[Cell<u64>] {
    #[inline(always)]
    fn load(self, position: usize) -> u64 {
        self[position].get()
    }

    #[inline(always)]
    fn store(self, position: usize, word: u64) {
        self[position].set(word);
    }
}

impl<F: Real, M: Mode> Source<F, M> for &[Cell<Num<F, M>>] {
    #[inline(always)]
    fn load(self, position: usize) -> Num<F, M> {
        self[position].get()
    }

    #[inline(always)]
    fn load_lanes<const N: usize>(self, group: usize) -> Lanes<F, M, N> {
        Lanes::gather(&self.as_chunks().0[group], Cell::get)
    }
}

impl<F: Real, M: Mode> Store<F, M> for &[Cell<Num<F, M>>] {
    #[inline(always)]
    fn store(self, position: usize, value: Num<F, M>) {
        self[position].set(value);
    }

    #[inline(always)]
    fn store_lanes<const N: usize>(self, group: usize, Lanes(values): Lanes<F, M, N>) {
        let (cells, mut lane) = (&self.as_chunks::<N>().0[group], 0);
        while lane < N {
            cells[lane].set(values[lane]);
            lane += 1;
        }
    }
}

impl<F: Real, M: Mode> Sink<F, M> for &[Cell<Num<F, M>>] {
    #[inline(always)]
    fn add(self, position: usize, term: Num<F, M>) {
        self.store(position, self.load(position) + term);
    }

    #[inline(always)]
    fn add_lanes<const N: usize>(self, group: usize, terms: Lanes<F, M, N>) {
        self.store_lanes(group, self.load_lanes(group) + terms);
    }
}

/// A borrowed slice of constants.
#[derive(Clone, Copy)]
pub struct Borrowed<'a, F>(pub &'a [F]);

/// The shadows of constants.
#[derive(Clone, Copy)]
pub struct Nowhere;

impl<F: Real> Window for Borrowed<'_, F> {
    #[inline(always)]
    fn window(self, start: usize, count: usize) -> Self {
        Self(self.0.window(start, count))
    }
}

impl<F: Real, M: Mode> Source<F, M> for Borrowed<'_, F> {
    #[inline(always)]
    fn load(self, position: usize) -> Num<F, M> {
        constant(self.0[position])
    }

    #[inline(always)]
    fn load_lanes<const N: usize>(self, group: usize) -> Lanes<F, M, N> {
        Lanes::gather(&self.0.as_chunks().0[group], |&float| constant(float))
    }
}

impl Window for Nowhere {
    #[inline(always)]
    fn window(self, _: usize, _: usize) -> Self {
        self
    }
}

impl<F: Real, M: Mode> Sink<F, M> for Nowhere {
    #[inline(always)]
    fn add(self, _: usize, _: Num<F, M>) {}

    #[inline(always)]
    fn add_lanes<const N: usize>(self, _: usize, _: Lanes<F, M, N>) {}
}

/// It wraps, because an address may be computed ahead of the check that guards its use.
#[inline(always)]
pub fn offset(pointer: usize, cells: usize) -> usize {
    pointer.wrapping_add(cells)
}

/// Whether the runs of `count` cells from `a` and from `b` are the same or disjoint.
#[inline(always)]
pub fn independent(a: usize, b: usize, count: usize) -> bool {
    (a == b) | (a.abs_diff(b) >= count)
}

#[inline(always)]
pub fn check_index(index: usize, length: usize) {
    #[cold]
    #[inline(never)]
    fn out_of_bounds(index: usize, length: usize) -> ! {
        panic!("index out of bounds: the len is {length} but the index is {index}")
    }
    if index >= length {
        out_of_bounds(index, length);
    }
}
