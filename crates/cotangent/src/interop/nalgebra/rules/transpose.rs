//! Transposed copies. They go tile by tile, which is several times faster than `nalgebra`'s.

use alloc::vec::Vec;

use crate::interop::dense::Dense;
use crate::scalar::Mode;

pub(super) fn transpose<M: Mode>(matrix: &Dense<M>) -> Dense<M> {
    let Dense { shape: shape @ (rows, columns), ref values, ref parts } = *matrix;
    Dense::new((columns, rows), transposed(values, shape), transposed(parts, shape))
}

/// The transpose of a matrix of this shape.
pub(super) fn transposed<T: Copy>(entries: &[T], (rows, columns): (usize, usize)) -> Vec<T> {
    const TILE: usize = 8;
    let mut result = entries.to_vec();
    if rows <= 1 || columns <= 1 || size_of::<T>() == 0 {
        return result;
    }
    for (tile, lines) in result.chunks_mut(TILE * columns).enumerate() {
        for start in (0..columns).step_by(TILE) {
            for (row, line) in (tile * TILE..).zip(lines.chunks_exact_mut(columns)) {
                let places = line[start..].iter_mut().take(TILE);
                (start..).zip(places).for_each(|(column, place)| *place = entries[column * rows + row]);
            }
        }
    }
    result
}
