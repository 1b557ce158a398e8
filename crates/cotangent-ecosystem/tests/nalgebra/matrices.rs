//! Matrices and vectors as arguments, locals and results.

use cotangent::{Differentiable, Param, TangentVector, differentiable, gradient, hessian, jacobian, jvp, params};
use nalgebra::{self as na, DMatrix, DVector, Matrix2, Matrix2xX, Vector2, Vector3, dmatrix, dvector, matrix, vector};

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

#[test]
fn constants_become_numbers_wherever_they_stand() {
    const GRAVITY: Vector3<f64> = Vector3::new(0.0, 0.0, -10.0);
    const ROWS: [f64; 4] = [1.0, 2.0, 3.0, 4.0];
    const C: f64 = 3.0;
    #[differentiable]
    fn total(x: f64) -> f64 {
        let v = 2.0 * Vector3::new(1.0, x, C) + GRAVITY * x;
        let m = DMatrix::from_row_slice(2, 2, &ROWS) * dvector![x, 1.0] + dmatrix![x, 0.0; 0.0, C].column(0);
        let fixed = matrix![1.0, x; C, 2.0] * vector![x, 1.0] - na::point![x, 0.0].coords;
        v.sum() + m.sum() + fixed.x + x * Vector3::y().dot(&v)
    }
    assert_eq!(gradient!(total, 1.0), -8.0 + 5.0 + 1.0 + 4.0);
}

#[test]
fn captures_are_constants() {
    let (a, b) = (dmatrix![1.0, 2.0; 3.0, 4.0; 5.0, 6.0], dvector![1.0, 1.0, 1.0]);
    let x = dvector![1.0, -1.0];
    let g = gradient!(|x: &DVector<f64>| (&a * x - &b).norm_squared() + a[(0, 1)] * x[0] + a.row(1).tr_dot(x), &x);
    assert_eq!(g, 2.0 * a.transpose() * (&a * &x - &b) + dvector![5.0, 4.0]);
    let h = hessian!(|x: &DVector<f64>| x.dot(&(a.transpose() * &a * x)), &x);
    assert_eq!(DMatrix::from(h), 2.0 * a.transpose() * &a);
    let (steps, start) = (0..2, Some(3.0));
    let j = jacobian!(|k: f64| b.map(|b| b * k) * start.map(|s| s * k).unwrap(), 1.0);
    assert_eq!(j.as_slice(), [6.0; 3]);
    assert_eq!(gradient!(|k: f64| steps.fold(k, |k, _| k * k), 1.0), 4.0);
}

#[test]
fn entries_are_inferred_viewed_and_written() {
    #[differentiable]
    fn assembled(springs: &[f64]) -> DMatrix<f64> {
        let n = springs.len() + 1;
        let mut k = DMatrix::zeros(n, n);
        for (i, &spring) in springs.iter().enumerate() {
            let mut block = k.fixed_view_mut::<2, 2>(i, i);
            block += Matrix2::new(1.0, -1.0, -1.0, 1.0) * spring;
        }
        k[(0, 0)] = -2.0 * k[(0, 1)];
        k + DMatrix::<f64>::from_fn(n, n, |i, j| (i * j) as f64).map(|entry| entry * springs[0])
    }
    let (_, slope) = jvp!(assembled, &[1.0, 2.0] => &[1.0, 0.0]);
    assert_eq!(slope, dmatrix![2.0, -1.0, 0.0; -1.0, 2.0, 2.0; 0.0, 2.0, 4.0]);
}

#[test]
fn widths_convert() {
    let g = gradient!(|v: Vector2<f32>| v.cast::<f64>().dot(&Vector2::new(2, 3).cast::<f64>()), vector![1.0, 1.0]);
    assert_eq!(g, vector![2.0_f32, 3.0]);
}

#[test]
fn entries_are_counted_by_columns() {
    let j = jacobian!(|m: &Matrix2<f64>| m.row(0).transpose() * m.m21, &matrix![1.0, 2.0; 3.0, 4.0]);
    assert_eq!(DMatrix::from(j), dmatrix![3.0, 1.0, 0.0, 0.0; 0.0, 2.0, 3.0, 0.0]);
    let mut paths = Vec::new();
    (matrix![1.0, 2.0; 3.0, 4.0], vector![5.0]).for_each_scalar(|path, _| paths.push(path.to_string()));
    assert_eq!(paths, [".0[(0, 0)]", ".0[(1, 0)]", ".0[(0, 1)]", ".0[(1, 1)]", ".1[0]"]);
}

#[test]
fn an_empty_matrix_is_zero_and_another_shape_is_refused() {
    let mut m = Matrix2xX::from_row_slice(&[1.0, 2.0, 3.0, 4.0]);
    assert_eq!(Matrix2xX::zero().minus(&m), -&m);
    m.move_by(&TangentVector::zero());
    assert_eq!((m.inner_product(&m), m.entry_or_zero((0, 1)), m.entry_or_zero(9)), (30.0, 2.0, 0.0));
    let error = (0.0, DMatrix::<f64>::zeros(2, 3)).try_move_by(&(0.0, DMatrix::zeros(3, 2))).unwrap_err();
    assert_eq!(error.to_string(), "`.1` has shape 2 × 3, but its tangent has shape 3 × 2");
}

#[test]
fn a_matrix_is_a_parameter() {
    let (weights, x) = (Param::new(dmatrix![1.0, 2.0]), dvector![3.0, 4.0]);
    let grads = gradient!(|| (&*weights.read() * &x).sum(), &params![weights]);
    assert_eq!(grads[&weights], dmatrix![3.0, 4.0]);
}

#[test]
#[should_panic(expected = "`try_convert` would lose the derivative")]
fn there_is_no_silent_way_to_a_float() {
    fn plain<T: na::RealField>(x: T) -> f64 {
        na::try_convert(x).unwrap()
    }
    gradient!(|x: f64| plain(x), 1.0);
}
