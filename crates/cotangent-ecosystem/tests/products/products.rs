use cotangent::{differentiable, gradient, pullback, sparse_jacobian, value_and_gradient};
use nalgebra::{DMatrix, DVector, Matrix2, SMatrix, Vector2};

use crate::{check, numbers};

#[differentiable]
fn in_every_form(x: &[f64]) -> f64 {
    let a = DMatrix::from_column_slice(9, 7, &x[..63]);
    let b = DMatrix::from_column_slice(7, 8, &x[63..119]);
    let c = &a * &b;
    let views = c.view((1, 1), (7, 7)) * a.rows(2, 7);
    let wide = DMatrix::from_column_slice(12, 20, x);
    let by_vector = &wide * DVector::from_column_slice(&x[..20]);
    let fixed = SMatrix::<f64, 7, 7>::from_column_slice(&x[..49]);
    let transposed = a.tr_mul(&c).norm() + wide.tr_mul(&by_vector).norm();
    (a.clone() * &b * (b.transpose() * views)).norm() + transposed + (fixed * fixed).norm()
}

#[test]
fn products_agree_with_the_plain_code() {
    check!(in_every_form, numbers(240));
}

#[test]
fn each_kernel_takes_each_shape() {
    let sizes = [1, 5, 6, 40];
    for (rows, terms, columns) in (0..64).map(|k| (sizes[k / 16], sizes[k / 4 % 4], sizes[k % 4])) {
        let matrix = |rows, columns| DMatrix::from_fn(rows, columns, |i, j| ((3 * i + j * j) % 7) as f64);
        let (a, b, w) = (matrix(rows, terms), matrix(terms, columns), matrix(rows, columns));
        let (by_a, by_b) = (&w * b.transpose(), a.transpose() * &w);
        let slopes = gradient!(|a: &DMatrix<f64>, b: &DMatrix<f64>| a.tr_mul(b).dot(&w), &a.transpose(), &b);
        assert_eq!(slopes, (by_a.transpose(), by_b.clone()));
        assert_eq!(gradient!(|a: &DMatrix<f64>, b: &DMatrix<f64>| (a * b).dot(&w), &a, &b), (by_a, by_b));
    }
}

#[test]
fn a_zero_cotangent_absorbs_an_infinity_in_a_vector() {
    let (a, mut v) = (DMatrix::from_element(16, 16, 1.0), DVector::from_element(16, 2.0));
    v[3] = f64::INFINITY;
    let slopes = gradient!(|a: &DMatrix<f64>| (a * &v)[0], &a);
    assert_eq!(slopes, DMatrix::from_fn(16, 16, |row, column| if row == 0 { v[column] } else { 0.0 }));
}

#[test]
fn a_constant_may_be_on_either_side() {
    let (a, b) = (DMatrix::from_vec(8, 8, numbers(64)), DMatrix::from_fn(8, 8, |i, j| (i * j % 5) as f64));
    let ones = DMatrix::from_element(8, 8, 1.0);
    assert_eq!(gradient!(|a: &DMatrix<f64>| (a * &b).sum(), &a), &ones * b.transpose());
    assert_eq!(gradient!(|a: &DMatrix<f64>| (&b * a).sum(), &a), b.transpose() * &ones);
}

#[test]
fn narrow_floats_keep_their_value() {
    let a = DMatrix::from_vec(8, 8, numbers(64)).cast::<f32>();
    let (value, slopes) = value_and_gradient!(|a: &DMatrix<f32>| (a * a).trace(), &a);
    assert_eq!((value, slopes), ((&a * &a).trace(), a.transpose() * 2.0));
}

#[test]
fn a_zero_cotangent_absorbs_an_infinity() {
    let (a, mut b) = (DMatrix::from_element(8, 8, 1.0), DMatrix::from_element(8, 8, 2.0));
    b[(3, 7)] = f64::INFINITY;
    let slopes = gradient!(|a: &DMatrix<f64>| (a * &b).column(0).sum(), &a);
    assert_eq!(slopes, DMatrix::from_element(8, 8, 2.0));
}

#[test]
fn a_pullback_runs_on_any_thread() {
    let a = DMatrix::from_vec(8, 8, numbers(64));
    let (_, back) = pullback!(|a: &DMatrix<f64>| (a * a).trace(), &a);
    assert_eq!(std::thread::scope(|scope| scope.spawn(move || back(1.0)).join().unwrap()), a.transpose() * 2.0);
}

#[test]
fn a_product_is_as_sparse_as_its_sums() {
    let (a, b) = (DMatrix::from_vec(8, 8, numbers(64)), DMatrix::from_vec(8, 8, numbers(64)));
    let jacobian = sparse_jacobian!(|a: &DMatrix<f64>| a * &b, &a);
    assert_eq!(jacobian.entries().count(), 64 * 8);
}

#[differentiable]
fn typed_late(x: f64) -> f64 {
    let (mut scalar, mut matrix, mut vector, mut count) = (None, None, None, None);
    let mut total = x;
    for step in 0..2usize {
        if let (Some(s), Some(m), Some(v), Some(n)) = (scalar, matrix, vector, count) {
            let (square, product, scaled): (f64, Matrix2<f64>, Vector2<f64>) = (s * s, m * m, v * x);
            let twice: usize = n * step;
            total += square + product.trace() + scaled.x + (step * step + twice).pow(2) as f64;
        }
        (scalar, matrix, vector) = (Some(x), Some(Matrix2::identity() * x), Some(Vector2::new(x, x)));
        count = Some(step);
    }
    total
}

#[test]
fn an_operand_may_get_its_type_after_the_product() {
    assert_eq!(gradient!(typed_late, 3.0), 1.0 + 6.0 + 12.0 + 6.0);
}
