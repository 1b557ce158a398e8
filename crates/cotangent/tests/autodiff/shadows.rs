//! What becomes of shadows of every shape.
#![allow(clippy::ptr_arg)]

use cotangent::{Differentiable, autodiff_forward, autodiff_reverse};

use crate::complaint;

#[autodiff_reverse(square_back, Duplicated, Duplicated)]
#[autodiff_forward(square_ahead, Dual, Dual)]
#[autodiff_forward(square_packed, 2, Dualv, Dualv)]
fn square(x: &[f64], y: &mut [f64]) {
    y[0] = x[0] * x[0];
}

#[test]
fn what_is_not_written_keeps_its_shadow() {
    let (mut dx, mut y, mut dy) = ([1.0, 8.0], [0.0, 4.0], [2.0, 5.0, 9.0]);
    square_back(&[3.0], &mut dx, &mut y, &mut dy);
    assert_eq!((dx, y, dy), ([13.0, 8.0], [9.0, 4.0], [0.0, 5.0, 9.0]));
    square_ahead(&[3.0], &dx, &mut y, &mut dy);
    assert_eq!((dx, dy), ([13.0, 8.0], [78.0, 5.0, 9.0]));
    let mut lanes = [7.0; 5];
    square_packed(&[3.0], &[1.0, 2.0], &mut y, &mut lanes);
    assert_eq!(lanes, [6.0, 7.0, 12.0, 7.0, 7.0]);
}

#[test]
fn a_short_shadow_panics_before_any_write() {
    let (mut dx, mut y, mut dy) = ([1.0], [0.0, 4.0], [2.0]);
    let short = "`y` has length 2, but its shadow has length 1";
    assert_eq!(complaint(|| square_back(&[3.0], &mut dx, &mut y, &mut dy)), short);
    assert_eq!(complaint(|| square_ahead(&[3.0], &dx, &mut y, &mut dy)), short);
    assert_eq!(
        complaint(|| square_ahead(&[3.0], &[], &mut y, &mut dy)),
        "`x` has length 1, but its shadow has length 0"
    );
    assert_eq!(
        complaint(|| square_packed(&[3.0], &[1.0, 2.0], &mut y, &mut [0.0; 3])),
        "`y` has length 2, so at width 2 its shadow needs length 4, but it has length 3"
    );
    assert_eq!((dx, y, dy), ([1.0], [0.0, 4.0], [2.0]));
}

#[test]
fn the_primals_panic_propagates() {
    assert!(complaint(|| square_ahead(&[], &[], &mut [0.0], &mut [0.0])).contains("index out of bounds"));
    assert!(complaint(|| square_back(&[], &mut [], &mut [0.0], &mut [0.0])).contains("index out of bounds"));
    let mut dx = [0.0];
    square_back(&[3.0], &mut dx, &mut [0.0], &mut [1.0]);
    assert_eq!(dx, [6.0]);
}

#[derive(Differentiable, Debug, PartialEq)]
enum Layer {
    Rows(Vec<Vec<f64>>),
    Gain(f64),
}

#[autodiff_reverse(d_total, Duplicated, Duplicated, ActiveOnly)]
fn total(layer: &Layer, bias: &Option<f64>) -> f64 {
    bias.unwrap_or(0.0)
        + match layer {
            Layer::Rows(rows) => rows.iter().flatten().map(|x| x * x).sum::<f64>(),
            Layer::Gain(gain) => *gain,
        }
}

#[test]
fn shapes_are_checked_at_any_depth() {
    let layer = Layer::Rows(vec![vec![1.0], vec![2.0, 3.0]]);
    let mut longer = Layer::Rows(vec![vec![0.0, 9.0], vec![0.0, 0.0], vec![9.0]]);
    d_total(&layer, &mut longer, &None, &mut None, 1.0);
    assert_eq!(longer, Layer::Rows(vec![vec![2.0, 9.0], vec![4.0, 6.0], vec![9.0]]));
    let refused = |mut shadow, bias| complaint(|| d_total(&layer, &mut shadow, &bias, &mut None, 1.0));
    assert_eq!(
        refused(Layer::Rows(vec![vec![0.0]; 2]), None),
        "`layer.0[1]` has length 2, but its shadow has length 1"
    );
    assert_eq!(refused(Layer::Gain(0.0), None), "`layer` has variant `Rows`, but its shadow has variant `Gain`");
    assert_eq!(refused(longer, Some(1.0)), "`bias` has 1 floats, but its shadow has a place for 0 of them");
}

#[autodiff_forward(resize_ahead, Dual, Const)]
#[autodiff_reverse(resize_back, Duplicated, Const)]
fn resize(v: &mut Vec<f64>, length: usize) {
    let product = v[0] * v[1];
    v.resize(length, product);
    v[0] = product;
}

#[test]
fn a_resized_vec() {
    let (mut v, mut dv) = (vec![2.0, 3.0], vec![1.0, 10.0]);
    resize_ahead(&mut v, &mut dv, 3);
    assert_eq!((&v[..], &dv[..]), (&[6.0, 3.0, 6.0][..], &[23.0, 10.0, 23.0][..]));
    resize_ahead(&mut v, &mut dv, 1);
    assert_eq!((v, dv), (vec![18.0], vec![129.0]));

    let (mut v, mut dv) = (vec![2.0, 3.0], vec![1.0, 10.0]);
    assert_eq!(complaint(|| resize_back(&mut v, &mut dv, 3)), "`v` has length 3, but its shadow has length 2");
    dv.push(1.0);
    resize_back(&mut v, &mut dv, 3);
    assert_eq!((v, dv), (vec![6.0, 3.0, 6.0], vec![6.0, 14.0, 0.0]));
    let (mut v, mut dv) = (vec![2.0, 3.0], vec![1.0, 10.0]);
    resize_back(&mut v, &mut dv, 1);
    assert_eq!((v, dv), (vec![6.0], vec![3.0, 2.0]));
}

#[autodiff_forward(buffered_ahead, Dual, Const, Dual)]
#[autodiff_reverse(buffered_back, Active, Const, Active)]
fn buffered(x: f64, scratch: &mut Vec<f64>) -> f64 {
    scratch[0] *= x;
    scratch[0] * x
}

#[test]
fn a_constant_buffer_carries_derivatives() {
    let mut scratch = vec![2.0];
    assert_eq!(buffered_ahead(3.0, 1.0, &mut scratch), (18.0, 12.0));
    assert_eq!(buffered_back(3.0, &mut scratch, 1.0), (54.0, 36.0));
    assert_eq!(scratch, [18.0]);
}
