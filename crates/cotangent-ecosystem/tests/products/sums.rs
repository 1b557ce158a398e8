use cotangent::{differentiable, gradient, sparse_jacobian, value_and_gradient};
use nalgebra::{DMatrix, DVector, Unit, Vector3};
use ndarray::{Array1, Array3, s};

use crate::{check, numbers};

#[differentiable]
fn of_matrices(x: &[f64]) -> f64 {
    let (a, v) = (DMatrix::from_column_slice(15, 16, x), DVector::from_column_slice(x));
    let (view, bent) = (a.view((1, 2), (13, 12)), a.map(f64::sin));
    let whole = a.sum() * bent.norm_squared() + a.dot(&bent) * v.norm() + v.dot(&v);
    let strided = view.sum() * view.norm() + view.dot(&bent.view((0, 0), (13, 12))) + a.columns(3, 10).norm();
    let patched = a.lower_triangle().sum() * bent.transpose().norm() + v.dot(&Unit::new_normalize(v.map(f64::exp)));
    whole + strided + patched + Vector3::new(x[0], x[1], x[2]).norm()
}

#[differentiable]
fn of_arrays(x: &[f64]) -> f64 {
    let (a, v) = (Array3::from_shape_vec((4, 6, 10), x.to_vec()).unwrap(), Array1::from_vec(x.to_vec()));
    let (bent, backwards) = (v.mapv(f64::sin), v.slice(s![..;-1]));
    a.sum() * a.t().sum() + a.slice(s![.., .., 1..]).sum() * backwards.sum() + v.dot(&bent) * backwards.dot(&bent)
}

#[test]
fn sums_agree_with_the_plain_code() {
    check!(of_matrices, numbers(240));
    check!(of_arrays, numbers(240));
}

#[test]
fn reverse_mode_nests_over_a_sum() {
    #[differentiable]
    fn cubes(t: f64) -> f64 {
        let v = DVector::from_element(200, t);
        v.sum() * v.norm_squared() + v.dot(&v.map(|entry| entry * entry))
    }
    #[differentiable]
    fn slope(t: f64) -> f64 {
        gradient!(cubes, t)
    }
    assert_eq!(gradient!(slope, 2.0), 6.0 * 2.0 * (200.0 * 200.0 + 200.0));
}

#[test]
fn a_constant_weighs_a_narrow_sum() {
    let (v, w) = (DVector::from_vec(numbers(300)).cast::<f32>(), DVector::from_fn(300, |k, _| k as f32));
    assert_eq!(value_and_gradient!(|v: &DVector<f32>| v.dot(&w) + w.sum(), &v), (v.dot(&w) + w.sum(), w.clone()));
    assert_eq!(gradient!(|v: &DVector<f32>| w.dot(v) * w.norm(), &v), &w * w.norm());
}

#[test]
fn a_zero_entry_absorbs_the_infinite_slope_of_a_norm() {
    let zeros = DVector::zeros(200);
    assert_eq!(gradient!(|v: &DVector<f64>| v.norm(), &zeros), zeros);
}

#[test]
fn a_sum_is_as_sparse_as_its_terms() {
    let jacobian = sparse_jacobian!(|v: &DVector<f64>| [v.rows(0, 150).sum(), v[0]], &DVector::zeros(200));
    assert_eq!(jacobian.entries().count(), 151);
}

#[test]
#[should_panic = "Dot product dimensions mismatch"]
fn a_wrong_shape_is_the_plain_code_s_panic() {
    gradient!(|a: &DMatrix<f64>| a.dot(&a.transpose()), &DMatrix::zeros(10, 20));
}

#[test]
fn an_iterator_s_sum_takes_its_type_from_its_use() {
    #[differentiable]
    fn total(terms: impl Iterator<Item = f64>) -> f64 {
        terms.sum()
    }
    #[differentiable]
    fn sums(x: &[f64], sizes: &DVector<usize>) -> f64 {
        let (squares, mut rest) = (x.iter().map(|x| x * x), x.iter());
        let (first, count): (f64, usize) = (squares.sum(), sizes.sum());
        let second: f64 = rest.by_ref().take(1).sum();
        let third: f64 = x.windows(2).map(|pair| pair[0] * pair[1]).sum();
        first * count as f64 + second + third + total(rest.copied())
    }
    assert_eq!(gradient!(sums, &[1.0, 2.0], &DVector::from_element(3, 1)).0, [9.0, 14.0]);
    let data = std::collections::BTreeMap::from([(0, 2.0), (1, 3.0)]);
    let scaled = gradient!(|x: f64| f64::abs(data.values().map(|y| x * y).sum()), 1.0);
    assert_eq!(scaled, 5.0);
}
