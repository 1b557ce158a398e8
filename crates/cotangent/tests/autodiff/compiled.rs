//! Reverse mode without a tape, through `&mut` parameters too.

use cotangent::__private::take_direct_run;
use cotangent::{Differentiable, autodiff_reverse, differentiable, gradient, gradient_into, value_and_gradient};

use crate::allocations::allocated_by;

/// Runs `action` twice. It must take no tape, and the second time no memory.
#[track_caller]
fn twice_directly(mut action: impl FnMut()) {
    take_direct_run();
    action();
    assert!(take_direct_run());
    assert_eq!(allocated_by(action).0, 0);
}

#[autodiff_reverse(d_squares, Duplicated, Const, Duplicated)]
#[autodiff_reverse(d_squares_wide, 2, Duplicated, Const, Duplicated)]
fn squares(x: &[f64], weights: &[f64], out: &mut [f64]) {
    for i in 0..x.len() {
        out[i] = out[i] * weights[i] + x[i] * x[i];
    }
}

#[test]
fn into_a_slice() {
    let x: Vec<f64> = (0..100).map(f64::from).collect();
    let (weights, mut dx, mut out, mut seeds) = ([2.0; 100], [0.0; 101], [1.0; 100], [1.0; 101]);
    twice_directly(|| d_squares(&x, &mut dx, &weights, &mut out, &mut seeds));
    assert!((0..100).all(|i| (dx[i], out[i], seeds[i]) == (6.0 * x[i], 4.0 + 3.0 * x[i] * x[i], 4.0)));
    assert_eq!((dx[100], seeds[100]), (0.0, 1.0));

    let ([mut a, mut b], mut out, mut first, mut second) = ([[0.0]; 2], [1.0], [1.0], [10.0]);
    twice_directly(|| d_squares_wide(&[3.0], &mut a, &mut b, &[2.0], &mut out, &mut first, &mut second));
    assert_eq!([a, b, out, first, second], [[18.0], [180.0], [31.0], [4.0], [40.0]]);
}

#[autodiff_reverse(d_norm, Duplicated, Active, Duplicated)]
fn norm(x: &[f64], k: f32, out: &mut f64) {
    *out = k as f64 * x.iter().map(|v| v * v).sum::<f64>();
}

#[autodiff_reverse(d_added, Duplicated, Duplicated)]
fn added(x: &[f64], out: &mut f64) {
    for v in x {
        *out += v * v;
    }
}

#[test]
fn into_a_float_after_a_long_sum() {
    let (x, mut dx, mut out) = (vec![2.0; 10_000], vec![0.0; 10_000], 7.0);
    twice_directly(|| {
        let mut seed = 0.5;
        assert_eq!((d_norm(&x, &mut dx, 3.0, &mut out, &mut seed), seed), (20_000.0, 0.0));
    });
    assert_eq!((out, &dx), (120_000.0, &vec![12.0; 10_000]));
    let mut seed = 0.5;
    twice_directly(|| d_added(&x, &mut dx, &mut out, &mut seed));
    assert_eq!((out, seed, dx), (200_000.0, 0.5, vec![16.0; 10_000]));
}

#[autodiff_reverse(d_mixed, Duplicated, Active, Duplicated, Duplicated, Active)]
fn mixed(small: &mut [f64; 2], k: f64, large: &mut [f64; 40], narrow: &mut f32) -> f64 {
    small[1] = small[0] * k;
    large[39] *= small[1];
    *narrow *= k as f32;
    large[39] * k
}

#[test]
fn into_arrays_of_any_size() {
    twice_directly(|| {
        let (mut small, mut large, mut narrow) = ([2.0, 9.0], [5.0; 40], 7.0);
        let (mut d_small, mut d_large, mut d_narrow) = ([1.0, 10.0], [100.0; 40], 0.5);
        let result = d_mixed(&mut small, &mut d_small, 3.0, &mut large, &mut d_large, &mut narrow, &mut d_narrow, 1.0);
        assert_eq!((result, small, large[39], narrow), ((90.0, 1083.5), [2.0, 6.0], 30.0, 21.0));
        assert_eq!((d_small, d_large[0], d_large[39], d_narrow), ([1576.0, 0.0], 100.0, 618.0, 1.5));
    });
    let (mut small, mut large, mut narrow) = ([2.0, 9.0], [5.0; 40], 7.0);
    take_direct_run();
    let (by_small, by_k, by_large, by_narrow) = gradient!(mixed, &mut small, 3.0, &mut large, &mut narrow);
    assert!(take_direct_run());
    assert_eq!((by_small, by_k, by_large[39], by_narrow), ([45.0, 0.0], 60.0, 18.0, 0.0));
    assert_eq!((small, large[39], narrow), ([2.0, 6.0], 30.0, 21.0));
}

#[differentiable]
mod model {
    use super::*;

    #[derive(Differentiable, Debug, PartialEq)]
    pub struct Model {
        pub rows: Vec<Vec<f64>>,
        pub power: i32,
        #[no_derivative]
        pub rate: f64,
        pub bias: (f32, f64),
    }

    impl Model {
        #[cotangent::autodiff_reverse(d_loss, Duplicated, Active, Active)]
        pub fn loss(&self, x: [f64; 2]) -> f64 {
            self.rate * self.rows[1][0].powi(self.power) * x[0] + self.bias.1 * x[1]
        }
    }
}

#[test]
fn into_a_struct() {
    let model = |rows, power, rate, bias| model::Model { rows, power, rate, bias: (1.0, bias) };
    let primal = model(vec![vec![1.0], vec![3.0]], 2, 0.5, 7.0);
    let mut shadow = model(vec![vec![0.0, 9.0], vec![0.0]], 0, 0.0, 0.0);
    twice_directly(|| assert_eq!(primal.d_loss(&mut shadow, [2.0, 5.0], 1.0), (44.0, [4.5, 7.0])));
    assert_eq!(shadow, model(vec![vec![0.0, 9.0], vec![12.0]], 0, 0.0, 10.0));
}

#[autodiff_reverse(d_staged, Const, Duplicated, ActiveOnly)]
fn staged(scratch: &mut [(f64, f64)], x: &[f64]) -> f64 {
    scratch[0] = (scratch[0].1 * x[0], x[1]);
    scratch[0].0 * scratch[0].1
}

#[test]
fn through_a_constant_buffer() {
    let (mut scratch, mut dx) = ([(0.0, 5.0)], [0.0; 2]);
    twice_directly(|| d_staged(&mut scratch, &[2.0, 3.0], &mut dx, 1.0));
    assert_eq!((scratch, dx), ([(6.0, 3.0)], [24.0, 16.0]));
}

#[test]
fn a_gradient_with_a_unique_argument() {
    let (mut scratch, mut dx) = ([(0.0, 5.0)], vec![0.0; 2]);
    take_direct_run();
    let both = value_and_gradient!(staged, &mut scratch, &[2.0, 3.0]);
    assert!(take_direct_run());
    assert_eq!((both, scratch), ((30.0, (vec![(0.0, 6.0)], vec![15.0, 10.0])), [(10.0, 3.0)]));

    twice_directly(|| _ = gradient_into!(staged, &mut scratch, &[4.0, 1.0] => &mut dx));
    assert_eq!((scratch, dx), ([(4.0, 1.0)], vec![1.0, 4.0]));

    let turned = gradient!(|x: &[f64], s: &mut [(f64, f64)]| staged(s, x), &[2.0, 3.0], &mut scratch);
    assert!(take_direct_run());
    assert_eq!((turned, scratch), ((vec![3.0, 2.0], vec![(0.0, 6.0)]), [(2.0, 3.0)]));
}
