//! Matrices of derivatives as arrays.

use ndarray::Array2;

use crate::{Matrix, SparseMatrix};

/// The same entries, without a copy.
impl<T> From<Matrix<T>> for Array2<T> {
    fn from(matrix: Matrix<T>) -> Self {
        let shape = (matrix.nrows(), matrix.ncols());
        Array2::from_shape_vec(shape, matrix.into_vec()).expect("a matrix has an entry for each place")
    }
}

impl<T: Clone> From<&Matrix<T>> for Array2<T> {
    fn from(matrix: &Matrix<T>) -> Self {
        matrix.clone().into()
    }
}

/// The dense form, with its zeros written out.
impl From<&SparseMatrix> for Array2<f64> {
    fn from(matrix: &SparseMatrix) -> Self {
        matrix.to_dense().into()
    }
}

impl From<SparseMatrix> for Array2<f64> {
    fn from(matrix: SparseMatrix) -> Self {
        Array2::from(&matrix)
    }
}
