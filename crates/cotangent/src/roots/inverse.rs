//! The inverse of a dense matrix, from the same factors.

use alloc::vec::Vec;

use super::factors::Factors;
use super::system::Row;
use crate::Matrix;

/// `matrix` is square. It has no inverse if it is singular to within rounding, or not finite.
pub(crate) fn inverse(matrix: &Matrix) -> Option<Matrix> {
    let size = matrix.nrows();
    let sparse = |row| matrix.row(row).iter().copied().enumerate().filter(|&(_, entry)| entry != 0.0).collect();
    let factors = Factors::of(&(0..size).map(sparse).collect::<Vec<Row>>(), f64::EPSILON).ok()?;
    let mut inverse = Matrix::filled(size, size, 0.0);
    for column in 0..size {
        let solution = factors.solve_plain((0..size).map(|row| f64::from(row == column)));
        solution.into_iter().enumerate().for_each(|(row, entry)| inverse[(row, column)] = entry);
    }
    Some(inverse)
}
