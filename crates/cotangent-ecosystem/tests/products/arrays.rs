use cotangent::{differentiable, gradient};
use ndarray::{Array1, Array2, ArrayRef2, s};

use crate::{check, numbers};

#[differentiable]
fn size(a: &ArrayRef2<f64>) -> f64 {
    a.mapv(f64::sin).sum()
}

#[differentiable]
fn in_every_layout(x: &[f64]) -> f64 {
    let a = Array2::from_shape_vec((12, 20), x.to_vec()).unwrap();
    let (square, v) = (a.slice(s![.., 3..15]), Array1::from_vec(x[..20].to_vec()));
    let matrices = size(&square.dot(&a)) + size(&a.t().dot(&square)) + size(&a.dot(&a.t()));
    let strided = size(&a.t().dot(&square.t())) + size(&a.slice(s![..;2, ..;-1]).dot(&a.t()));
    let w = a.dot(&v);
    matrices + strided + w.dot(&a).dot(&v) + a.t().dot(&w).sum() + a.dot(&v.slice(s![..;-1])).dot(&w)
}

#[test]
fn dot_agrees_with_the_plain_code() {
    check!(in_every_layout, numbers(240));
}

#[test]
fn a_zero_cotangent_absorbs_an_infinity() {
    let (a, mut b) = (Array2::from_elem((3, 2), 1.0), Array2::from_elem((2, 4), 2.0));
    b[[1, 3]] = f64::INFINITY;
    assert_eq!(gradient!(|a: &Array2<f64>| a.dot(&b).column(0).sum(), &a), Array2::from_elem((3, 2), 2.0));
}
