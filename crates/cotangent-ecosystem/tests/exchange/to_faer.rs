//! Conversions to faer's matrices.

use cotangent::{Matrix, SparseMatrix};
use faer::sparse::{SparseColMat, SparseRowMat, SparseRowMatRef};
use faer::{Mat, mat};

use crate::uneven_jacobian;

fn expected() -> Mat<f64> {
    mat![[0.0, 0.0, 0.0], [4.0, 0.0, 2.0], [0.0, 5.0, 1.0], [0.0, 0.0, 0.0]]
}

#[test]
fn a_dense_matrix() {
    let j = uneven_jacobian([2.0, 3.0, 4.0]).to_dense();
    assert_eq!([Mat::from(&j), j.into()], [expected(), expected()]);
    assert_eq!(Mat::from(Matrix::<f64>::from_rows(0, 3, vec![])).shape(), (0, 3));
}

#[test]
fn a_sparse_matrix_by_rows_and_by_columns() {
    let j = uneven_jacobian([2.0, 3.0, 4.0]);
    assert_eq!(SparseRowMatRef::from(&j).to_dense(), expected());
    for rows in [SparseRowMat::from(&j), j.clone().into()] {
        assert_eq!((rows.to_dense(), rows.row_ptr()), (expected(), &[0, 0, 2, 4, 4][..]));
    }
    for columns in [SparseColMat::from(&j), j.into()] {
        assert_eq!((columns.to_dense(), columns.row_idx()), (expected(), &[1, 2, 1, 2][..]));
    }
}

#[test]
fn stored_zeros_stay() {
    assert_eq!(SparseColMat::from(uneven_jacobian([0.0; 3])).val(), [0.0, 5.0, 0.0, 1.0]);
}

#[test]
fn a_matrix_without_entries() {
    assert_eq!(SparseColMat::from(SparseMatrix::default()).shape(), (0, 0));
    let flat = cotangent::sparse_jacobian!(|_x: &[f64]| [1.0, 2.0], &[0.0; 3]);
    assert_eq!(SparseColMat::from(&flat).to_dense(), Mat::<f64>::zeros(2, 3));
    assert_eq!(SparseRowMat::from(&flat).to_dense(), Mat::<f64>::zeros(2, 3));
}
