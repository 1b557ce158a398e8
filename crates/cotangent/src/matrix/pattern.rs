//! Where a matrix has entries.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

/// Compressed rows, each in increasing order.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Pattern {
    pub ncols: usize,
    pub offsets: Vec<usize>,
    pub columns: Vec<usize>,
}

impl Pattern {
    #[inline]
    pub fn without_rows(ncols: usize) -> Self {
        Pattern { ncols, offsets: vec![0], columns: Vec::new() }
    }

    pub fn nrows(&self) -> usize {
        self.offsets.len() - 1
    }

    /// The positions of a row's entries.
    pub fn span(&self, row: usize) -> Range<usize> {
        self.offsets[row]..self.offsets[row + 1]
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[usize] {
        &self.columns[self.span(row)]
    }

    #[inline]
    pub fn position(&self, row: usize, column: usize) -> Option<usize> {
        Some(self.offsets[row] + self.row(row).binary_search(&column).ok()?)
    }

    #[inline]
    pub fn transposed(&self) -> Self {
        let mut offsets = vec![0; self.ncols + 1];
        self.columns.iter().for_each(|&column| offsets[column + 1] += 1);
        (0..self.ncols).for_each(|column| offsets[column + 1] += offsets[column]);
        let (mut next, mut rows) = (offsets.clone(), vec![0; self.columns.len()]);
        for row in 0..self.nrows() {
            for &column in self.row(row) {
                rows[next[column]] = row;
                next[column] += 1;
            }
        }
        Pattern { ncols: self.nrows(), offsets, columns: rows }
    }
}
