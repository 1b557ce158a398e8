//! Rules in nested modes, and in many directions at once.

use cotangent::__private::{Fwd, Plain, constant, value};
use cotangent::{derivative, differentiable, gradient};

use crate::linear::dot;

#[differentiable(pullback = last_cubed_pullback, pushforward = last_cubed_pushforward)]
pub fn last_cubed(unused: &[f64], x: f64) -> f64 {
    f64::from_bits(x.to_bits()).powi(3) + 0.0 * unused[0]
}

#[differentiable]
fn last_cubed_pullback(unused: &[f64], x: f64) -> (f64, impl Fn(f64) -> (Vec<f64>, f64)) {
    (last_cubed(unused, x), move |dy: f64| (Vec::new(), 3.0 * x * x * dy))
}

#[differentiable]
fn last_cubed_pushforward(unused: &[f64], x: f64) -> (f64, impl Fn((Vec<f64>, f64)) -> f64) {
    (last_cubed(unused, x), move |(_, dx): (Vec<f64>, f64)| 3.0 * x * x * dx)
}

#[differentiable]
fn sixth(x: f64) -> f64 {
    last_cubed(&[x, x], x * x)
}

#[test]
fn a_rule_function_with_a_twin_gives_first_derivatives() {
    assert_eq!([gradient!(sixth, 2.0), derivative!(sixth, 2.0)], [192.0; 2]);
}

#[test]
fn every_direction_gets_its_tangent() {
    type Wide = Fwd<Plain, 3>;
    let x = [(1.0, [1.0, 0.0, 0.0]), (2.0, [0.0, 0.0, 1.0])].map(|(x, d)| Wide::dual(constant(x), d.map(constant)));
    let y = dot!(call Wide, concrete [dot] [] [any &x] [any &x]);
    assert_eq!(Wide::tangents(y).map(value), [2.0, 0.0, 4.0]);
}
