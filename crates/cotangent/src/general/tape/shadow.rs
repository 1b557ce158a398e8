//! Where one strand's reverse sweep puts its cotangents. See Note [Strands].

use alloc::vec::Vec;
use core::hash::{BuildHasherDefault, Hasher};
use core::ops::Range;
use std::collections::HashMap;

use super::sweep::AdjointStore;
use crate::scalar::{Mode, Num, constant};

/// The cotangents of the nodes from index `first` on.
pub(super) struct Run<'a, M> {
    pub(super) first: usize,
    pub(super) values: &'a mut [Num<f64, M>],
}

impl<M> Run<'_, M> {
    #[inline(always)]
    fn get(&mut self, index: usize) -> Option<&mut Num<f64, M>> {
        self.values.get_mut(index.wrapping_sub(self.first))
    }
}

/// What a strand adds to the numbers from before its loop. Its size follows the strand's and not the tape's, so that a
/// long series of loops is not quadratic.
pub(super) struct Shadow<M> {
    /// For the start of the tape, where the inputs are.
    dense: Vec<Num<f64, M>>,
    /// For the rest, each with its number. A piece of a slice has neighbouring indices.
    pages: Vec<(u32, [Num<f64, M>; PAGE])>,
    /// Where in `pages` each number is.
    places: HashMap<u32, usize, BuildHasherDefault<IndexHasher>>,
}

const PAGE: usize = 16;

impl<M: Mode> Shadow<M> {
    pub(super) fn add_to(self, values: &mut [Num<f64, M>]) {
        values.iter_mut().zip(self.dense).for_each(|(sum, term)| *sum += term);
        for (number, page) in &self.pages {
            values[*number as usize * PAGE..].iter_mut().zip(page).for_each(|(sum, term)| *sum += term);
        }
    }

    fn paged(&mut self, index: usize) -> &mut Num<f64, M> {
        let number = (index / PAGE) as u32;
        let place = *self.places.entry(number).or_insert_with(|| {
            self.pages.push((number, [constant(0.0); PAGE]));
            self.pages.len() - 1
        });
        &mut self.pages[place].1[index % PAGE]
    }
}

#[derive(Default)]
struct IndexHasher(u64);

impl Hasher for IndexHasher {
    fn write(&mut self, _: &[u8]) {
        unreachable!("a page's number is a `u32`");
    }

    #[inline]
    fn write_u32(&mut self, index: u32) {
        self.0 = u64::from(index).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    /// The best bits of a product are the high ones, and the table starts from the low ones.
    #[inline]
    fn finish(&self) -> u64 {
        self.0.rotate_left(26)
    }
}

pub(super) struct Shadowed<'a, M> {
    current: Run<'a, M>,
    /// In ascending order.
    earlier: Vec<Run<'a, M>>,
    pub(super) shadow: Shadow<M>,
    /// How far the dense part of the shadow may grow.
    most_dense: usize,
    loop_start: usize,
}

impl<'a, M: Mode> Shadowed<'a, M> {
    pub(super) fn new(runs: Vec<Run<'a, M>>, loop_start: usize) -> Self {
        let length: usize = runs.iter().map(|run| run.values.len()).sum();
        Shadowed {
            current: Run { first: 0, values: &mut [] },
            earlier: runs,
            shadow: Shadow { dense: Vec::new(), pages: Vec::new(), places: HashMap::default() },
            most_dense: loop_start.min(length / 4),
            loop_start,
        }
    }

    pub(super) fn enter_last_run(&mut self) {
        self.current = self.earlier.pop().expect("each run has its cotangents");
    }

    #[inline(never)]
    fn elsewhere(&mut self, index: usize) -> &mut Num<f64, M> {
        if index < self.most_dense {
            self.shadow.dense.resize(index + 1, constant(0.0));
            return &mut self.shadow.dense[index];
        }
        if index < self.loop_start {
            return self.shadow.paged(index);
        }
        let started = self.earlier.partition_point(|run| run.first <= index);
        self.earlier[..started].last_mut().and_then(|run| run.get(index)).expect(
            "an active float passed from one iteration of a parallel loop to another, through a lock or a channel: \
             return it from the closure, and combine the results with `sum`, `reduce` or `collect`",
        )
    }
}

impl<M: Mode> AdjointStore<M> for Shadowed<'_, M> {
    #[inline(always)]
    fn of(&self, indices: Range<usize>) -> &[Num<f64, M>] {
        &self.current.values[indices.start - self.current.first..indices.end - self.current.first]
    }

    #[inline(always)]
    fn add(&mut self, index: u32, term: Num<f64, M>) {
        let index = index as usize;
        match self.current.get(index).or(self.shadow.dense.get_mut(index)) {
            Some(sum) => *sum += term,
            None if index == 0 => {}
            None => *self.elsewhere(index) += term,
        }
    }
}
