//! Solvers with `root_of =`, against closed forms. Generated code must raise no warning here.
#![cfg_attr(not(feature = "serde"), forbid(unused))]

mod failures;
mod large;
mod orders;
#[path = "../common/panics.rs"]
mod panics;
mod signatures;

use cotangent::differentiable;

#[track_caller]
fn assert_close(got: f64, expected: f64) {
    assert!((got - expected).abs() <= 1e-12 * (1.0 + expected.abs()), "{got} is not {expected}");
}

#[track_caller]
fn assert_all_close(got: &[f64], expected: &[f64]) {
    assert_eq!(got.len(), expected.len());
    got.iter().zip(expected).for_each(|(&got, &expected)| assert_close(got, expected));
}

/// Bisection, whose own slope is zero.
fn bisect(mut low: f64, mut high: f64, rising: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..100 {
        let middle = 0.5 * (low + high);
        *(if rising(middle) < 0.0 { &mut low } else { &mut high }) = middle;
    }
    high
}

#[differentiable]
fn cube_residual(x: f64, a: f64) -> f64 {
    x * x * x - a
}

#[differentiable(root_of = cube_residual)]
fn cube_root(a: f64) -> f64 {
    bisect(0.0, 100.0, |x| cube_residual(x, a))
}
