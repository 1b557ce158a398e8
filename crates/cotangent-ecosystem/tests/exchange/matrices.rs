//! The formats of matrices, and what is refused.

use cotangent::{Matrix, NoTangent, SparseMatrix, sparse_hessian, sparse_hessian_into, sparse_jacobian_into};

use crate::{assert_refused, assert_stored_as, uneven, uneven_jacobian};

const UNEVEN: &str =
    r#"{"nrows":4,"ncols":3,"row_offsets":[0,0,2,4,4],"column_indices":[0,2,1,2],"values":[4.0,0.0,5.0,1.0]}"#;

#[test]
fn the_formats_are_fixed() {
    let dense = Matrix::from_rows(2, 3, vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.5]);
    assert_stored_as(dense, r#"{"nrows":2,"ncols":3,"values":[1.0,2.0,3.0,4.0,5.0,6.5]}"#);
    assert_stored_as(Matrix::<f32>::from_rows(0, 3, vec![]), r#"{"nrows":0,"ncols":3,"values":[]}"#);
    assert_stored_as(uneven_jacobian([0.0, 3.0, 4.0]), UNEVEN);
    let empty = r#"{"nrows":0,"ncols":0,"row_offsets":[0],"column_indices":[],"values":[]}"#;
    assert_stored_as(SparseMatrix::default(), empty);
}

#[test]
fn so_is_the_order_of_the_fields() {
    let (dense, two) = (Matrix::from_rows(1, 1, vec![2.0_f32]), 2.0_f32.to_le_bytes());
    assert_eq!(postcard::to_allocvec(&(dense, NoTangent)).unwrap(), [&[1, 1, 1], &two[..], &[0]].concat());
    let sparse = postcard::to_allocvec(&uneven_jacobian([0.0; 3])).unwrap();
    assert_eq!(sparse[..14], [4, 3, 5, 0, 0, 2, 4, 4, 4, 0, 2, 1, 2, 4]);
}

#[test]
fn a_matrix_that_was_read_can_be_refilled() {
    let mut j: SparseMatrix = serde_json::from_str(UNEVEN).unwrap();
    sparse_jacobian_into!(uneven, &[7.0, 8.0, 9.0] => &mut j);
    assert_eq!(j.values(), [9.0, 7.0, 5.0, 1.0]);

    let json = serde_json::to_string(&sparse_hessian!(|x: &[f64]| x[0] * x[1], &[1.0, 1.0])).unwrap();
    let mut h: SparseMatrix = serde_json::from_str(&json).unwrap();
    sparse_hessian_into!(|x: &[f64]| 3.0 * x[0] * x[1], &[1.0, 1.0] => &mut h);
    assert_eq!(h.values(), [3.0, 3.0]);
}

#[test]
fn a_faulty_dense_matrix_is_refused() {
    let cases = [
        (r#"{"nrows":2,"ncols":2,"values":[1,2,3]}"#, "a 2 × 2 matrix has 3 `values`, and needs 4"),
        (r#"{"nrows":1000000000,"ncols":1000000000,"values":[]}"#, "has 0 `values`"),
        (r#"{"nrows":4294967296,"ncols":4294967296,"values":[]}"#, "is too large"),
        (r#"{"nrows":18446744073709551615,"ncols":0,"values":[]}"#, "is too large"),
        (r#"{"nrows":-1,"ncols":0,"values":[]}"#, "invalid value: integer `-1`"),
        (r#"{"nrows":1,"values":[1]}"#, "missing field `ncols`"),
        (UNEVEN, "unknown field `row_offsets`"),
        ("1.5", "expected a matrix"),
    ];
    cases.into_iter().for_each(|(json, cause)| assert_refused::<Matrix>(json, cause));
}

#[test]
fn a_faulty_sparse_matrix_is_refused() {
    let cases = [
        ("[0,0,2,4,4]", "[]", "a 4 × 3 matrix has 0 `row_offsets`, and needs 5"),
        ("[0,0,2,4,4]", "[1,1,2,4,4]", "`row_offsets` that start at 1"),
        ("[0,0,2,4,4]", "[0,9,2,4,4]", "`row_offsets` that decrease at row 1"),
        ("[0,0,2,4,4]", "[0,0,2,4,18446744073709551615]", "has 4 `column_indices`"),
        ("[0,2,1,2]", "[0,3,1,2]", "the entry (1, 3), which is out of range"),
        ("[0,2,1,2]", "[0,2,2,2]", "the entry (2, 2) twice"),
        ("[0,2,1,2]", "[2,0,1,2]", "row 1 unsorted: column 2 precedes 0"),
        (",1.0]", "]", "has 3 `values`, and needs 4"),
        (":4,", ":18446744073709551615,", "is too large"),
        (":3,", ":18446744073709551615,", "is too large"),
    ];
    for (right, wrong, cause) in cases {
        assert_refused::<SparseMatrix>(&UNEVEN.replace(right, wrong), cause);
    }
}

#[test]
fn a_claimed_length_is_not_believed() {
    let claim = postcard::to_allocvec(&(1_usize << 30, 1_usize << 30, 1_usize << 60)).unwrap();
    assert!(postcard::from_bytes::<Matrix>(&claim).is_err());
    assert!(postcard::from_bytes::<Matrix<NoTangent>>(&claim).is_err());
    assert!(postcard::from_bytes::<SparseMatrix>(&claim).is_err());
}
