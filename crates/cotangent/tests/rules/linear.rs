//! `pullback =` and `pushforward =` on free functions.

use std::cell::Cell;
use std::rc::Rc;

use cotangent::{Differentiable, derivative, differentiable, gradient, jvp, pullback, value_and_gradient};

use crate::scaled;

#[differentiable(pullback = dot_pullback, pushforward = dot_pushforward)]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

type Both = (Vec<f64>, Vec<f64>);

fn dot_pullback(a: &[f64], b: &[f64]) -> (f64, impl Fn(f64) -> Both) {
    (dot(a, b), |dy| (scaled(b, dy), scaled(a, dy)))
}

fn dot_pushforward(a: &[f64], b: &[f64]) -> (f64, impl Fn(Both) -> f64) {
    (dot(a, b), |(da, db)| dot(&da, b) + dot(a, &db))
}

#[differentiable(pullback = clip_pullback)]
pub fn clip(x: f64) -> f64 {
    x
}

fn clip_pullback(x: f64) -> (f64, impl Fn(f64) -> f64) {
    (x, |dy| dy.clamp(-1.0, 1.0))
}

#[differentiable(pushforward = cube_pushforward)]
pub fn cube(x: f64) -> f64 {
    x.powi(3)
}

fn cube_pushforward(x: f64) -> (f64, impl Fn(f64) -> f64) {
    (cube(x), move |dx| 3.0 * x * x * dx)
}

/// Scales `x`, and returns the sum of what it held.
#[differentiable(pullback = scale_pullback, pushforward = scale_pushforward)]
pub fn scale(x: &mut [f64], factor: f64, calls: &mut usize) -> f64 {
    *calls += 1;
    let sum = x.iter().sum();
    x.iter_mut().for_each(|x| *x *= factor);
    sum
}

type Pair = (Vec<f64>, f64);

fn scale_pullback(x: &mut [f64], factor: f64, calls: &mut usize) -> (f64, impl Fn((f64, Vec<f64>)) -> Pair + use<>) {
    let before = x.to_vec();
    (scale(x, factor, calls), move |(dy, dx)| (dx.iter().map(|dx| dy + factor * dx).collect(), dot(&dx, &before)))
}

fn scale_pushforward(x: &mut [f64], factor: f64, calls: &mut usize) -> (f64, impl Fn(Pair) -> (f64, Vec<f64>) + use<>) {
    let before = x.to_vec();
    let moved =
        move |(dx, df): Pair| (dx.iter().sum(), dx.iter().zip(&before).map(|(dx, x)| factor * dx + df * x).collect());
    (scale(x, factor, calls), moved)
}

#[test]
fn arguments_may_overlap_and_be_borrowed() {
    assert_eq!(gradient!(|x: &[f64]| dot(&x[..2], &x[1..]), &[1.0, 2.0, 3.0]), [2.0, 4.0, 2.0]);
    assert_eq!(jvp!(|x: &[f64]| dot(x, x), &[1.0, 2.0] => &[1.0, 1.0]), (5.0, 6.0));
}

#[test]
fn the_final_contents_of_a_mutable_argument_are_an_output() {
    #[differentiable]
    fn total(x: &[f64]) -> f64 {
        let (mut y, mut calls) = (x.to_vec(), 0);
        let sum = scale(&mut y, x[0], &mut calls);
        sum + y[1] * y[1] * calls as f64
    }
    assert_eq!(value_and_gradient!(total, &[2.0, 3.0]), (41.0, vec![37.0, 25.0]));
    assert_eq!(jvp!(total, &[2.0, 3.0] => &[1.0, 2.0]), (41.0, 87.0));
}

#[test]
fn a_function_without_a_result_may_grow_its_argument() {
    #[differentiable(pullback = append_pullback)]
    fn append(list: &mut Vec<f64>, x: f64) {
        list.push(x * x);
    }
    fn append_pullback(list: &mut Vec<f64>, x: f64) -> ((), impl Fn(Vec<f64>) -> Pair + use<>) {
        append(list, x);
        ((), move |d: Vec<f64>| (d[..d.len() - 1].to_vec(), 2.0 * x * d[d.len() - 1]))
    }
    #[differentiable]
    fn product(x: f64) -> f64 {
        let mut list = vec![x];
        append(&mut list, x);
        list[0] * list[1]
    }
    assert_eq!(gradient!(product, 2.0), 12.0);
}

#[derive(Clone, Differentiable)]
struct Layer {
    weights: Vec<f64>,
    bias: Rc<f32>,
    #[no_derivative]
    gain: f64,
}

#[differentiable(pullback = bias_pullback)]
fn bias(layer: &Layer, #[no_derivative] offsets: &[f64], picks: &[usize]) -> (Option<f64>, usize) {
    (Some(layer.gain * f64::from(*layer.bias) * offsets[picks[0]]), layer.weights.len())
}

type Found = (Option<f64>, usize);

fn bias_pullback(
    layer: &Layer,
    offsets: &[f64],
    picks: &[usize],
) -> (Found, impl Fn(cotangent::Tangent<Found>) -> LayerTangent) {
    let slope = |dy: Option<f64>| (dy.unwrap() * layer.gain * offsets[picks[0]]) as f32;
    (bias(layer, offsets, picks), move |(dy, _)| LayerTangent { weights: vec![], bias: Box::new(slope(dy)) })
}

#[test]
fn structures_constants_and_omitted_zeros() {
    let layer = Layer { weights: vec![1.0, 2.0], bias: Rc::new(3.0), gain: 2.0 };
    let gradient = gradient!(|layer: &Layer| layer.weights[1] + bias(layer, &[0.0, 5.0], &[1]).0.unwrap(), &layer);
    assert_eq!((gradient.weights, *gradient.bias), (vec![0.0, 1.0], 10.0));
}

#[test]
#[should_panic(
    expected = "`short`, the rule of `first`, gave a tangent of the wrong shape: `values` has length 3, but"
)]
fn a_wrong_shape_names_the_rule_and_the_argument() {
    #[differentiable(pullback = short)]
    fn first(values: &[f64]) -> f64 {
        values[0]
    }
    fn short(values: &[f64]) -> (f64, impl Fn(f64) -> Vec<f64>) {
        (values[0], |dy| vec![dy])
    }
    gradient!(first, &[1.0, 2.0, 3.0]);
}

thread_local!(static RUNS: Rc<Cell<usize>> = Rc::default());

#[differentiable(pullback = counted_pullback)]
pub fn counted(x: f64) -> f64 {
    x
}

/// Its closure is not `Send`, and takes a gradient of its own.
fn counted_pullback(x: f64) -> (f64, impl Fn(f64) -> f64) {
    let runs = RUNS.with(Rc::clone);
    runs.set(runs.get() + 100);
    (x, move |dy| {
        runs.set(runs.get() + 1);
        gradient!(|t: f64| dy * t, 0.0)
    })
}

#[test]
fn the_rule_runs_once_and_its_closure_once_for_each_sweep() {
    let before = RUNS.with(|runs| runs.get());
    let (_, back) = pullback!(|x: f64| clip(2.0 * counted(x)), 1.0);
    assert_eq!([back(0.25), back(5.0), back(0.0)], [0.5, 2.0, 0.0]);
    assert_eq!(RUNS.with(|runs| runs.get()) - before, 102);
    drop(back);
    assert_eq!(RUNS.with(Rc::strong_count), 1);
}

#[test]
fn a_pullback_with_a_rule_refuses_another_thread() {
    let (_, back) = pullback!(counted, 1.0);
    let panic = std::thread::spawn(move || back(1.0)).join().unwrap_err();
    assert!(panic.downcast_ref::<String>().unwrap().contains("runs only on the thread that made it"));
}

#[test]
fn constants_need_no_rule() {
    assert_eq!(derivative!(|x: f64| x * clip(3.0), 1.0), 3.0);
    assert_eq!(gradient!(|x: f64| x * cube(2.0), 1.0), 8.0);
}

#[test]
#[should_panic(expected = "the rule of `clip` does not give forward mode; add `pushforward = ..`")]
fn a_pullback_gives_no_forward_mode() {
    derivative!(clip, 1.0);
}

#[test]
#[should_panic(expected = "the rule of `cube` does not give reverse mode; add `pullback = ..`")]
fn a_pushforward_gives_no_reverse_mode() {
    gradient!(|x: f64| 2.0 * cube(x), 1.0);
}

#[test]
fn arrays_of_any_length() {
    #[differentiable(pullback = reversed_pullback)]
    fn reversed<const N: usize>(mut x: [f64; N]) -> [f64; N] {
        x.reverse();
        x
    }
    fn reversed_pullback<const N: usize>(x: [f64; N]) -> ([f64; N], impl Fn([f64; N]) -> [f64; N]) {
        (reversed(x), reversed)
    }
    assert_eq!(gradient!(|x: [f64; 3]| 2.0 * reversed(x)[0], [1.0; 3]), [0.0, 0.0, 2.0]);
}
