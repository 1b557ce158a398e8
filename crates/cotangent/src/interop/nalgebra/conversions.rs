//! Jacobians and Hessians as `nalgebra`'s matrices.

use nalgebra::{DMatrix, Scalar};

use crate::{Matrix, SparseMatrix};

impl<T: Scalar> From<&Matrix<T>> for DMatrix<T> {
    fn from(matrix: &Matrix<T>) -> Self {
        DMatrix::from_row_slice(matrix.nrows(), matrix.ncols(), matrix.as_slice())
    }
}

impl<T: Scalar> From<Matrix<T>> for DMatrix<T> {
    fn from(matrix: Matrix<T>) -> Self {
        Self::from(&matrix)
    }
}

impl From<&SparseMatrix> for DMatrix<f64> {
    fn from(matrix: &SparseMatrix) -> Self {
        Self::from(matrix.to_dense())
    }
}

impl From<SparseMatrix> for DMatrix<f64> {
    fn from(matrix: SparseMatrix) -> Self {
        Self::from(&matrix)
    }
}
