//! Rules in nested modes, and in many directions at once.

use cotangent::__private::alias::*;
use cotangent::__private::{Fwd, Plain, constant, value};
use cotangent::{derivative, differentiable, gradient};

use crate::assert_close;
use crate::derivatives::{exponential, logistic};
use crate::linear::{clip, dot};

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

#[test]
fn a_derivative_gives_every_order() {
    assert_close(derivative!(|x: f64| derivative!(|x: f64| gradient!(exponential, x), x), 0.5), 0.5f64.exp());
    let y = logistic(0.5);
    assert_close(gradient!(|x: f64| derivative!(logistic, x), 0.5), y * (1.0 - y) * (1.0 - 2.0 * y));
}

#[test]
fn rule_functions_with_twins_give_every_order() {
    assert_eq!(derivative!(|x: f64| derivative!(sixth, x), 2.0), 480.0);
    assert_eq!(derivative!(|x: f64| gradient!(sixth, x), 2.0), 480.0);
    assert_eq!(gradient!(|x: f64| derivative!(sixth, x), 2.0), 480.0);
    assert_eq!(gradient!(|x: f64| gradient!(sixth, x), 2.0), 480.0);
}

#[test]
fn a_level_that_does_not_reach_a_rule_asks_nothing_of_it() {
    assert_eq!(gradient!(|x: f64| derivative!(|t: f64| t * clip(x), 1.0), 2.0), 1.0);
}

#[test]
#[should_panic(
    expected = "the rule of `clip` gives only first derivatives; for higher ones put `#[differentiable]` on"
)]
fn a_plain_rule_function_gives_one_order() {
    derivative!(|x: f64| gradient!(clip, x), 2.0);
}
