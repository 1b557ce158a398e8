//! Matrices and vectors as arguments, locals and results.

use cotangent::{differentiable, gradient, jacobian};
use nalgebra::{DMatrix, DVector, Matrix2};

#[test]
fn decompositions_run_on_numbers() {
    #[differentiable]
    fn compliance(stiffness: &DMatrix<f64>, load: &DVector<f64>) -> f64 {
        stiffness.clone().lu().solve(load).unwrap().dot(load)
    }
    let stiffness = DMatrix::from_row_slice(2, 2, &[2.0, 0.0, 0.0, 4.0]);
    let (d_stiffness, d_load) = gradient!(compliance, &stiffness, &DVector::from_vec(vec![2.0, 8.0]));
    assert_eq!(d_stiffness, DMatrix::from_row_slice(2, 2, &[-1.0, -2.0, -2.0, -4.0]));
    assert_eq!(d_load.as_slice(), [2.0, 4.0]);
    let g = gradient!(|m: Matrix2<f64>| m.determinant(), Matrix2::new(1.0, 2.0, 3.0, 4.0));
    assert_eq!(g, Matrix2::new(4.0, -3.0, -2.0, 1.0));
}

#[test]
fn a_jacobian_converts() {
    let j = jacobian!(|x: &[f64]| [x[0] * x[1], x[1], x[0]], &[2.0, 3.0]);
    assert_eq!(DMatrix::from(&j), DMatrix::from_row_slice(3, 2, &[3.0, 2.0, 0.0, 1.0, 1.0, 0.0]));
    let sparse = cotangent::sparse_jacobian!(|x: &[f64]| [x[0] * x[1], x[1], x[0]], &[2.0, 3.0]);
    assert_eq!(DMatrix::from(sparse), DMatrix::from(j));
}
