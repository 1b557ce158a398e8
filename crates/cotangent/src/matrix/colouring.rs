//! Which columns and rows of a pattern can share a pass.
//!
//! Note [Colouring]: columns with no row in common can move together, and rows with no column in common can be swept
//! together. One dense row spoils the first and one dense column the second, so the longest rows are coloured as rows,
//! and the others by their columns. A Hessian is symmetric, so there a coloured row is one more direction.

use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::pattern::Pattern;

/// The colour of what needs no pass.
pub(super) const NONE: usize = usize::MAX;

#[derive(Clone)]
pub(super) struct Colours {
    pub of: Vec<usize>,
    pub count: usize,
}

impl Colours {
    /// Gives each wanted row of `items` the first colour that none with a counted column in common has. A round tries as
    /// many colours as a word has bits.
    fn greedy(items: &Pattern, is_wanted: impl Fn(usize) -> bool, counts: impl Fn(usize) -> bool) -> Self {
        let mut colours = Colours { of: vec![NONE; items.nrows()], count: 0 };
        let counted = |item: usize| items.row(item).iter().copied().filter(|&column| counts(column));
        let mut waiting: Vec<_> =
            (0..items.nrows()).filter(|&item| is_wanted(item) && counted(item).next().is_some()).collect();
        while !waiting.is_empty() {
            let (first, mut taken) = (colours.count, vec![0_u64; items.ncols]);
            waiting.retain(|&item| {
                let free = counted(item).fold(0, |all, column| all | taken[column]).trailing_ones();
                if free < u64::BITS {
                    counted(item).for_each(|column| taken[column] |= 1 << free);
                    colours.of[item] = first + free as usize;
                    colours.count = colours.count.max(colours.of[item] + 1);
                }
                free == u64::BITS
            });
        }
        colours
    }
}

/// A row has a colour, or else each of its columns has one. See Note [Colouring].
#[derive(Clone)]
pub(super) struct Colouring {
    pub columns: Colours,
    pub rows: Colours,
}

impl Colouring {
    pub fn new(pattern: &Pattern, is_by_row: impl Fn(usize) -> bool) -> Self {
        Colouring {
            columns: Colours::greedy(&pattern.transposed(), |_| true, |row| !is_by_row(row)),
            rows: Colours::greedy(pattern, is_by_row, |_| true),
        }
    }

    /// Splits the rows where that promises least work, if a row's colour costs as much as `row_cost` of a column's.
    #[inline]
    pub fn cheapest(pattern: &Pattern, row_cost: usize) -> Self {
        let length = |row: usize| pattern.span(row).len();
        let mut rows: Vec<_> = (0..pattern.nrows()).collect();
        rows.sort_by_cached_key(|&row| Reverse(length(row)));
        // Each side needs at least as many colours as its fullest line has entries.
        let (mut heights, mut tallest) = (vec![0; pattern.ncols], 0);
        let (mut least, mut longest_by_columns) = (usize::MAX, 0);
        for row in rows.into_iter().map(Some).chain([None]) {
            let longest = row.map_or(0, length);
            if longest + row_cost * tallest < least {
                (least, longest_by_columns) = (longest + row_cost * tallest, longest);
            }
            if row_cost * tallest >= least {
                break;
            }
            for &column in row.map_or(&[][..], |row| pattern.row(row)) {
                heights[column] += 1;
                tallest = tallest.max(heights[column]);
            }
        }
        Self::new(pattern, |row| length(row) > longest_by_columns)
    }
}
