//! Arrays as arguments, results and tangents.

use cotangent::{
    Differentiable, Param, TangentVector, differentiable, gradient, jacobian, jvp, params, sparse_jacobian,
};
use ndarray::prelude::*;
use ndarray::{ArcArray1, arr0};

#[test]
fn a_product_and_a_broadcast() {
    #[differentiable]
    fn loss(w: &Array2<f64>, bias: &Array1<f64>, x: &Array2<f64>) -> f64 {
        (x.dot(w) * 2.0 + bias).mapv(|t| t * t).sum()
    }
    let x = array![[1.0, 2.0], [0.0, 1.0]];
    let (dw, db) = gradient!(|w, b| loss(w, b, &x), &array![[1.0], [1.0]], &array![1.0]);
    assert_eq!((dw, db), (array![[28.0], [68.0]], array![20.0]));
}

/// `[[1, 2, 3], [4, 5, 6]]`, by rows, by columns, backwards and with gaps.
fn layouts() -> [Array2<f64>; 4] {
    [
        array![[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]],
        array![[1.0, 4.0], [2.0, 5.0], [3.0, 6.0]].reversed_axes(),
        array![[6.0, 5.0, 4.0], [3.0, 2.0, 1.0]].slice_move(s![..;-1, ..;-1]),
        array![[1.0, 0.0, 2.0, 0.0, 3.0], [4.0, 0.0, 5.0, 0.0, 6.0]].slice_move(s![.., ..;2]),
    ]
}

#[test]
fn floats_come_in_logical_order_in_every_layout() {
    for mut a in layouts() {
        assert_eq!(a.to_flat(), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
        assert_eq!(gradient!(|a: &Array2<f64>| a[[0, 1]] * a[[1, 0]], &a), array![[0.0, 4.0, 0.0], [2.0, 0.0, 0.0]]);
        let j = jacobian!(|a: &Array2<f64>| a * a, &a);
        assert_eq!(Array2::from(j), Array2::from_diag(&array![2.0, 4.0, 6.0, 8.0, 10.0, 12.0]));
        for step in layouts() {
            assert_eq!(jvp!(|a: &Array2<f64>| a[[0, 1]] * a[[1, 0]], &a => step).1, 16.0);
            assert_eq!((a.inner_product(&step), a.minus(&step)), (91.0, Array2::zeros((2, 3))));
        }
        a.move_by(&array![[0.0, 1.0, 0.0], [0.0, 0.0, 0.0]]);
        assert_eq!(a, array![[1.0, 3.0, 3.0], [4.0, 5.0, 6.0]]);
    }
}

#[test]
fn code_sees_the_order_in_memory() {
    let [_, by_columns, ..] = layouts();
    let g = gradient!(|a: &Array2<f64>| a.as_slice_memory_order().unwrap()[1], &by_columns);
    assert_eq!(g, array![[0.0, 0.0, 0.0], [1.0, 0.0, 0.0]]);
}

#[test]
fn any_dimension_width_and_owner() {
    assert_eq!(gradient!(|a: Array0<f64>| a[()] * a[()], arr0(3.0)), arr0(6.0));
    assert_eq!(gradient!(|a: &Array1<f32>| a.product(), &array![2.0, 3.0]), array![3.0_f32, 2.0]);
    assert_eq!(gradient!(|a: &ArcArray1<f64>| a.product(), &array![2.0, 3.0].into_shared()), array![3.0, 2.0]);
    let cube = ArrayD::from_elem(vec![2, 1, 2], 3.0);
    assert_eq!(gradient!(|a: &ArrayD<f64>| (a * a).sum(), &cube), &cube * 2.0);
    assert_eq!(gradient!(|a: &Array2<f64>| a.sum(), &Array2::zeros((0, 3))).shape(), [0, 3]);
}

#[test]
fn the_empty_array_is_zero() {
    let t = array![[1.0, 2.0]];
    assert_eq!((Array2::zero().minus(&t), t.plus(&Array2::zero())), (-&t, t.clone()));
    assert_eq!(ArrayD::zero().plus(&t.clone().into_dyn()), t.clone().into_dyn());
    assert_eq!(Array2::zero().canonical(&t), array![[0.0, 0.0]]);
    assert!(array![[0.0]].equals(&Array2::zero()) && !t.equals(&array![[1.0], [2.0]]));
    assert_eq!(Array0::zero().plus(&arr0(2.0)), arr0(2.0));
}

#[test]
fn errors_name_the_place_and_both_shapes() {
    let mut value = (0.0, Array2::<f64>::ones((2, 3)));
    let error = value.try_move_by(&(0.0, Array2::ones((3, 2)))).unwrap_err();
    assert_eq!(error.to_string(), "`.1` has shape [2, 3], but its tangent has shape [3, 2]");
    let mut paths = Vec::new();
    (array![0.0], array![[0.0], [0.0]]).for_each_scalar(|path, _| paths.push(path.to_string()));
    assert_eq!(paths, [".0[0]", ".1[[0, 0]]", ".1[[1, 0]]"]);
}

#[test]
fn fields_and_parameters() {
    #[derive(Differentiable)]
    struct Layer {
        weights: Array2<f64>,
        counts: Array1<usize>,
        #[no_derivative]
        mask: Array1<f64>,
    }
    let mut layer = Layer { weights: array![[1.0, 2.0]], counts: array![3], mask: array![0.5, 2.0] };
    let g = gradient!(|l: &Layer| (&l.weights * &l.mask).sum() * l.counts[0] as f64, &layer);
    layer.move_by(&(g * 2.0 + LayerTangent::default()));
    assert_eq!(layer.weights, array![[4.0, 14.0]]);

    let w = Param::new(array![2.0, 3.0]);
    assert_eq!(gradient!(|| w.read().product(), &params![w])[&w], array![3.0, 2.0]);
}

#[test]
fn jacobians_convert() {
    let expected = array![[3.0, 2.0], [0.0, 1.0], [1.0, 0.0]];
    assert_eq!(Array2::from(&jacobian!(|x: &[f64]| [x[0] * x[1], x[1], x[0]], &[2.0, 3.0])), expected);
    assert_eq!(Array2::from(sparse_jacobian!(|x: &[f64]| [x[0] * x[1], x[1], x[0]], &[2.0, 3.0])), expected);
}
