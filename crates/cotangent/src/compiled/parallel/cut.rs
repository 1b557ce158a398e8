//! Cuts a loop into pieces, by its length, the size of the pool and how much data all the pieces need.

use core::ops::Range;

/// More pieces even out the load, but each has its own copy of what they all share.
const MOST_PIECES_PER_THREAD: usize = 8;
/// Copying so many cells takes about as long as waking a thread.
const FREE_CELLS: usize = 1 << 14;
/// The iterations that run in lanes together.
const GROUP: usize = 16;
/// A shorter piece would run few of its iterations in lanes.
const SHORT_PIECE: usize = 4 * GROUP;

/// How the iterations of a loop are dealt out.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub count: usize,
    /// Of each piece but the last.
    pub length: usize,
}

impl Cut {
    #[inline]
    pub fn new(count: usize, threads: usize, shared_cells: usize) -> Self {
        let affordable = count.max(FREE_CELLS) / shared_cells.max(1);
        let per_thread = (affordable.min(count / SHORT_PIECE) / threads).clamp(1, MOST_PIECES_PER_THREAD);
        let length = count.div_ceil(if threads == 1 { 1 } else { threads * per_thread }).max(1);
        Self {
            count,
            length: length.checked_next_multiple_of(GROUP).filter(|_| length >= SHORT_PIECE).unwrap_or(length),
        }
    }

    /// An empty loop has one, for the sum of nothing.
    #[inline]
    pub fn pieces(self) -> usize {
        self.count.div_ceil(self.length).max(1)
    }

    #[inline]
    pub fn piece(self, index: usize) -> Range<usize> {
        let first = index * self.length;
        first..first + self.length.min(self.count - first)
    }
}

#[cfg(test)]
mod tests {
    use super::Cut;

    #[test]
    fn the_pieces_cover_each_iteration_once() {
        for count in [0, 1, 2, 63, 64, 129, 1000, 100_003, usize::MAX] {
            for (threads, shared) in [(1, 0), (2, 3), (3, 1 << 20), (64, 10)] {
                let cut = Cut::new(count, threads, shared);
                let end = (0..cut.pieces()).try_fold(0, |end, index| {
                    Some(cut.piece(index)).filter(|piece| piece.start == end).map(|piece| piece.end)
                });
                assert_eq!(end, Some(count));
            }
        }
    }

    #[test]
    fn much_shared_data_is_copied_once_for_each_thread() {
        let pieces = |threads, shared| Cut::new(1 << 20, threads, shared).pieces();
        assert_eq!([pieces(1, 4), pieces(2, 4), pieces(2, 1 << 20)], [1, 16, 2]);
    }
}
