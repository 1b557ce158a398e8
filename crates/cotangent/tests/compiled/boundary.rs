//! Arguments and results of every shape, with and without a tape around the call.

use cotangent::{NoTangent, differentiable, gradient, gradient_into, pullback, value_and_gradient};

use crate::{assert_close, differences, point};

#[differentiable(compiled)]
mod model {
    #[derive(cotangent::Differentiable)]
    pub struct Layer {
        pub rows: Vec<Vec<f64>>,
        #[no_derivative]
        pub gain: f64,
        pub offsets: [f32; 2],
        pub used: usize,
    }

    pub fn apply(layer: &Layer, samples: &[(f64, f64)], power: u8) -> f64 {
        let mut total = 0.0;
        for (row, &(x, y)) in layer.rows[..layer.used].iter().zip(samples) {
            total += layer.gain * (row[0] * x + row[1] * y) + layer.offsets[1] as f64 * power as f64;
        }
        total
    }

    pub fn smooth(x: &[f64]) -> (Vec<f64>, f64) {
        let mut y = x.to_vec();
        for i in 1..x.len() {
            for j in 0..i {
                y[i] += 0.1 * y[j] * y[j].sin();
            }
            y[0] *= y[i].cos();
        }
        (y, x[0] * x[1])
    }
}

fn layer() -> model::Layer {
    model::Layer { rows: vec![vec![1.0, 2.0], vec![3.0, 4.0], vec![5.0]], gain: 2.0, offsets: [0.5, 1.5], used: 2 }
}

#[test]
fn a_struct_crosses_with_and_without_a_tape() {
    let samples = [(1.0, 10.0), (100.0, 1000.0)];
    let direct = gradient!(|layer| model::apply(layer, &samples, 200), &layer());
    let joined = gradient!(|layer| 1.0 + model::apply(layer, &samples, 200), &layer());
    for g in [direct, joined] {
        assert_eq!(g.rows, [vec![2.0, 20.0], vec![200.0, 2000.0], vec![0.0]]);
        assert_eq!((g.offsets, g.used), ([0.0, 400.0], NoTangent));
    }
}

#[test]
fn gradients_come_in_the_closures_order() {
    let (d_samples, d_layer) = gradient!(|samples, layer| model::apply(layer, samples, 1), &vec![(1.0, 2.0)], &layer());
    assert_eq!((d_samples, &d_layer.rows[0]), (vec![(2.0, 4.0)], &vec![2.0, 4.0]));
}

#[test]
fn an_argument_without_a_destination_is_a_constant() {
    let mut d_samples = [(0.0, 0.0)];
    let value = gradient_into!(model::apply, &layer(), &[(1.0, 2.0)] => &mut d_samples, 0);
    assert_eq!((value, d_samples), (10.0, [(2.0, 4.0)]));
}

#[test]
fn a_wrapper_that_derefs_to_one_field_keeps_the_others_apart() {
    #[derive(cotangent::Differentiable)]
    struct Pair {
        unread: Vec<f64>,
        read: Vec<f64>,
    }
    #[differentiable]
    impl std::ops::Deref for Pair {
        type Target = [f64];
        fn deref(&self) -> &[f64] {
            &self.read
        }
    }
    #[differentiable(compiled)]
    fn first(x: &[f64]) -> f64 {
        3.0 * x[0]
    }
    let g = gradient!(|pair: &Pair| first(pair), &Pair { unread: vec![1.0], read: vec![1.0] });
    assert_eq!((g.unread, g.read), (vec![0.0], vec![3.0]));
}

#[test]
fn joined_calls_mix_with_the_tape() {
    #[differentiable]
    fn outer(x: &[f64]) -> f64 {
        let twice: &dyn Fn(f64) -> f64 = &|v| 2.0 * v;
        let (once, product) = model::smooth(x);
        let _unused = model::smooth(&once);
        twice(model::smooth(&once).0.iter().sum::<f64>()) * product
    }
    let x = point(6);
    let (value, g) = value_and_gradient!(outer, &x);
    assert_eq!(value, outer(&x));
    assert_close(&g, &differences(outer, &x), 1e-6);
}

#[test]
fn a_joined_call_can_be_pulled_back_again() {
    let x = point(5);
    let (_, back) = pullback!(model::smooth, &x);
    for output in [4, 0, 4] {
        let mut seed = vec![0.0; 5];
        seed[output] = 1.0;
        assert_close(&back((seed, 0.0)), &differences(|x| model::smooth(x).0[output], &x), 1e-6);
    }
}
