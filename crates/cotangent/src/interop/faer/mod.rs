//! Matrices of derivatives as faer's, for its solvers.

use faer::Mat;
use faer::sparse::{SparseColMat, SparseRowMat, SparseRowMatRef, SymbolicSparseRowMatRef};

use crate::{Matrix, SparseMatrix};

const TOO_LARGE: &str = "a copy of the sparse matrix does not fit in memory";

impl<T: Clone> From<&Matrix<T>> for Mat<T> {
    fn from(matrix: &Matrix<T>) -> Self {
        Mat::from_fn(matrix.nrows(), matrix.ncols(), |row, column| matrix[(row, column)].clone())
    }
}

impl<T: Clone> From<Matrix<T>> for Mat<T> {
    fn from(matrix: Matrix<T>) -> Self {
        Self::from(&matrix)
    }
}

/// A view, which copies nothing.
impl<'a> From<&'a SparseMatrix> for SparseRowMatRef<'a, usize, f64> {
    fn from(matrix: &'a SparseMatrix) -> Self {
        let (offsets, columns) = (matrix.row_offsets(), matrix.column_indices());
        let pattern = SymbolicSparseRowMatRef::new_checked(matrix.nrows(), matrix.ncols(), offsets, None, columns);
        SparseRowMatRef::new(pattern, matrix.values())
    }
}

impl From<&SparseMatrix> for SparseRowMat<usize, f64> {
    fn from(matrix: &SparseMatrix) -> Self {
        let pattern = SparseRowMatRef::from(matrix).symbolic().to_owned().expect(TOO_LARGE);
        SparseRowMat::new(pattern, matrix.values().to_vec())
    }
}

impl From<SparseMatrix> for SparseRowMat<usize, f64> {
    fn from(matrix: SparseMatrix) -> Self {
        Self::from(&matrix)
    }
}

/// Stored zeros stay, so a symbolic factorisation serves for every matrix of one pattern.
impl From<&SparseMatrix> for SparseColMat<usize, f64> {
    fn from(matrix: &SparseMatrix) -> Self {
        SparseRowMatRef::from(matrix).to_col_major().expect(TOO_LARGE)
    }
}

impl From<SparseMatrix> for SparseColMat<usize, f64> {
    fn from(matrix: SparseMatrix) -> Self {
        Self::from(&matrix)
    }
}
