//! Functions that are annotated one by one.

use cotangent::{differentiable, gradient};

use crate::{check, point};

mod kernels {
    use cotangent::differentiable;

    #[differentiable]
    pub fn dot(a: &[f64], b: &[f64]) -> f64 {
        a.iter().zip(b).map(|(a, b)| a * b).sum()
    }

    #[differentiable]
    pub fn square_one(cells: &mut [f64], at: usize) {
        cells[at] *= cells[at];
    }

    #[differentiable]
    pub fn scaled(x: &[f64], by: f64) -> Vec<f64> {
        x.iter().map(|v| by * v).collect()
    }
}
use kernels::dot as inner;

#[test]
fn callees_read_write_and_return_buffers() {
    #[differentiable]
    fn function(x: &[f64]) -> f64 {
        let mut y = kernels::scaled(x, x[0]);
        let before = inner(&y, &y);
        for at in [1, 3, 1] {
            kernels::square_one(&mut y, at);
        }
        before * inner(&y[1..], x) + inner(x, x)
    }
    check!(function, point(9));
}

#[differentiable]
fn even(x: &[f64]) -> f64 {
    if x.is_empty() { 1.0 } else { x[0] * odd(&x[1..]) }
}

#[differentiable]
fn odd(x: &[f64]) -> f64 {
    if x.is_empty() { 0.5 } else { x[0].sin() + even(&x[1..]) }
}

#[test]
fn units_may_call_each_other() {
    check!(even, point(6));
}

mod hiding {
    use super::kernels::*;

    fn dot(_: &[f64], _: &[f64]) -> f64 {
        100.0
    }

    #[cotangent::differentiable]
    pub fn function(x: &[f64]) -> f64 {
        dot(x, x) * scaled(x, 1.0)[0]
    }
}

#[test]
#[should_panic = "hides"]
fn a_plain_function_never_gets_the_sweeps_of_one_that_it_hides() {
    gradient!(hiding::function, &[1.0]);
}

/// The second instance of `power` is the unit's function 3.
#[differentiable]
mod numbered {
    pub fn function(x: &[f64]) -> f64 {
        power::<1>(x) + power::<2>(x) + power_3(x)
    }

    fn power<const N: usize>(x: &[f64]) -> f64 {
        if x.is_empty() { 0.0 } else { x[0].powi(N as i32) + power::<N>(&x[1..]) }
    }

    fn power_3(x: &[f64]) -> f64 {
        x[0].powi(3)
    }
}

#[test]
fn a_number_in_a_name_is_not_taken_for_that_of_an_instance() {
    check!(numbered::function, point(4));
}
