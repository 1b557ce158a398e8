//! A program without `std`, whose derivatives are held to closed forms.
#![no_std]
#![no_main]
#![deny(warnings)]

extern crate alloc;

mod platform;

use alloc::vec;
use alloc::vec::Vec;

use cotangent::{Differentiable, Tier, derivative, differentiable, explain, gradient, hessian, jacobian, jvp};
use num_traits::Float;

// `core` has no `sin` or `exp`. They come from rules over `libm`, or from `Float`.
#[differentiable(derivative = cos(x))]
fn sin(x: f64) -> f64 {
    libm::sin(x)
}

#[differentiable(derivative = -sin(x))]
fn cos(x: f64) -> f64 {
    libm::cos(x)
}

#[differentiable]
fn bell(x: &[f64]) -> f64 {
    x.iter().map(|x| (-x.powi(2)).exp()).sum::<f64>().sqrt()
}

#[differentiable]
mod model {
    use alloc::vec::Vec;

    #[derive(cotangent::Differentiable)]
    pub struct Polynomial {
        pub coefficients: Vec<f64>,
    }

    pub fn at(polynomial: &Polynomial, x: f64) -> f64 {
        polynomial.coefficients.iter().rev().fold(0.0, |sum, coefficient| sum * x + coefficient)
    }
}

#[differentiable(compiled)]
fn chain(x: &[f64]) -> f64 {
    let mut links = vec![0.0; x.len() - 1];
    for i in 0..links.len() {
        links[i] = x[i] * sin(x[i + 1]);
    }
    links.iter().sum()
}

#[derive(Differentiable)]
struct Gain(f32);

#[differentiable]
fn twice(f: &dyn Fn(f32) -> f32, x: f32) -> f32 {
    f(f(x))
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64]) {
    assert_eq!(found.len(), expected.len());
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-14), "{found:?} is not {expected:?}");
}

fn forward_mode() {
    assert_close(&[derivative!(|x: f64| bell(&[x]), 1.0)], &[-libm::exp(-0.5)]);
    assert_close(&[derivative!(|x: f64| x * sin(x), 2.0)], &[libm::sin(2.0) + 2.0 * libm::cos(2.0)]);
    assert_close(&[jvp!(chain, &[3.0, 2.0] => &[0.0, 1.0]).1], &[3.0 * libm::cos(2.0)]);
    assert_eq!(jacobian!(|a: f64, b: f64| [a * b, a / b], 3.0, 2.0).as_slice(), [2.0, 3.0, 0.5, -0.75]);
}

fn compiled_tier() {
    assert_close(&gradient!(bell, &[1.0]), &[-libm::exp(-0.5)]);
    assert_eq!(explain!(bell).tier(), Tier::Compiled, "{}", explain!(bell));
    assert_eq!([explain!(chain).tier(), explain!(model::at).tier()], [Tier::Compiled; 2]);
    let expected = [libm::sin(2.0), libm::cos(2.0) + libm::sin(3.0), 2.0 * libm::cos(3.0)];
    assert_close(&gradient!(chain, &[1.0, 2.0, 3.0]), &expected);

    let polynomial = model::Polynomial { coefficients: Vec::from([1.0, 2.0, 3.0]) };
    let (by_polynomial, by_x) = gradient!(model::at, &polynomial, 2.0);
    assert_eq!((by_polynomial.coefficients, by_x), (vec![1.0, 2.0, 4.0], 14.0));
}

fn tape() {
    assert_eq!(gradient!(|gain: &Gain| twice(&|x| gain.0 * x, 5.0), &Gain(3.0)).0, 30.0);
    assert_eq!(hessian!(|a: f64, b: f64| a * a * b, 2.0, 3.0).as_slice(), [6.0, 4.0, 4.0, 0.0]);
}

#[unsafe(no_mangle)]
extern "C" fn main() -> i32 {
    forward_mode();
    compiled_tier();
    tape();
    0
}
