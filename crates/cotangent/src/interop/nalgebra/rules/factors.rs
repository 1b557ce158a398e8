//! Solves with triangular factors. `nalgebra` takes one column at a time; these do most of the work in its `gemm`.

use alloc::vec::Vec;
use core::ops::Range;

use nalgebra::{DMatrixView, DMatrixViewMut, Dyn, PermutationSequence};

use super::product::{WIDE, view};
use crate::interop::dense::{Dense, Factor};
use crate::scalar::{Plain, constant, times};

/// The plain factors of a square matrix.
pub(super) enum Factors {
    /// The matrix is lower triangular.
    Lower(Dense<Plain>),
    /// Both triangles in one matrix, and the exchanges of rows.
    Lu(Dense<Plain>, PermutationSequence<Dyn>),
}

impl Factors {
    /// A solution within a derivative, where a zero absorbs an infinite or NaN factor. It and the `right` side have
    /// contiguous rows of `width` numbers.
    pub(super) fn solve(&self, is_transposed: bool, width: usize, right: impl Fn() -> Vec<f64>) -> Vec<f64> {
        let quick = self.substitute(is_transposed, right(), width, width >= WIDE, |a, b| a * b);
        if !Dense::has_nan(&quick) {
            return quick;
        }
        self.substitute(is_transposed, right(), width, false, |a, b| {
            times::<f64, Plain>(constant(a), constant(b)).value
        })
    }

    fn substitute(
        &self,
        is_transposed: bool,
        mut rows: Vec<f64>,
        width: usize,
        is_blocked: bool,
        times: impl Fn(f64, f64) -> f64 + Copy,
    ) -> Vec<f64> {
        let (Self::Lower(packed) | Self::Lu(packed, _)) = self;
        let (entries, order) = (Factor::of(packed, is_transposed), packed.shape.0);
        let block = if is_blocked { BLOCK } else { order };
        let solve = |is_lower, is_unit, rows: &mut [f64]| {
            Triangle { entries, is_lower, is_unit, width, block, times }.solve(0..order, rows);
        };
        match self {
            Self::Lower(_) => solve(!is_transposed, false, &mut rows),
            Self::Lu(_, exchanges) if is_transposed => {
                solve(true, false, &mut rows);
                solve(false, true, &mut rows);
                exchanges.inv_permute_columns(&mut DMatrixViewMut::from_slice(&mut rows, width, order));
            }
            Self::Lu(_, exchanges) => {
                exchanges.permute_columns(&mut DMatrixViewMut::from_slice(&mut rows, width, order));
                solve(true, true, &mut rows);
                solve(false, false, &mut rows);
            }
        }
        rows
    }
}

/// The largest order that is not cut in two.
const BLOCK: usize = 8;

/// A triangular system whose unknowns are contiguous rows of `width` numbers.
struct Triangle<'a, Times> {
    entries: Factor<'a>,
    is_lower: bool,
    is_unit: bool,
    width: usize,
    block: usize,
    times: Times,
}

impl<Times: Fn(f64, f64) -> f64> Triangle<'_, Times> {
    fn solve(&self, range: Range<usize>, rows: &mut [f64]) {
        if range.len() <= self.block {
            return self.solve_by_rows(range, rows);
        }
        let middle = range.start + range.len() / 2;
        let (above, below) = rows.split_at_mut((middle - range.start) * self.width);
        let (above, below) = ((range.start..middle, above), (middle..range.end, below));
        let ((first, solved), (second, rest)) = if self.is_lower { (above, below) } else { (below, above) };
        self.solve(first.clone(), solved);
        let coupling = view(self.entries.transposed());
        DMatrixViewMut::from_slice(rest, self.width, second.len()).gemm(
            -1.0,
            &DMatrixView::from_slice(solved, self.width, first.len()),
            &coupling.view_range(first, second.clone()),
            1.0,
        );
        self.solve(second, rest);
    }

    fn solve_by_rows(&self, range: Range<usize>, rows: &mut [f64]) {
        for step in 0..range.len() {
            let place = if self.is_lower { step } else { range.len() - 1 - step };
            let (above, rest) = rows.split_at_mut(place * self.width);
            let (row, below) = rest.split_at_mut(self.width);
            let index = range.start + place;
            let (solved, first) = if self.is_lower { (above, range.start) } else { (below, index + 1) };
            for (other, solved) in (first..).zip(solved.chunks_exact(self.width)) {
                let entry = self.entries.at(index, other);
                row.iter_mut().zip(solved).for_each(|(x, &known)| *x -= (self.times)(entry, known));
            }
            if !self.is_unit {
                let scale = self.entries.at(index, index).recip();
                row.iter_mut().for_each(|x| *x = (self.times)(*x, scale));
            }
        }
    }
}
