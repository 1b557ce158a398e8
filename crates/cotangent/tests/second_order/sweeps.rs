//! The compiled sweeps on duals, alone and as a node of a tape.

use cotangent::__private::{take_direct_products, without_sweeps};
use cotangent::{differentiable, hvp};

use crate::{assert_close, point};

/// Checks a function of one slice with no tape, as a callee on the tape, and on the tape alone.
macro_rules! check {
    ($function:ident, $x:expr => $direction:expr, $expected:expr) => {{
        let (x, direction, expected): (&[f64], &[f64], &[f64]) = ($x, $direction, $expected);
        take_direct_products::<1>();
        assert_close(&hvp!($function, x => direction), expected, 1e-11);
        assert!(take_direct_products::<1>(), "the sweeps did not run");
        let mut taped = || assert_close(&hvp!(|x: &[f64]| 1.0 * $function(x), x => direction), expected, 1e-11);
        taped();
        without_sweeps(&mut taped);
    }};
}

#[differentiable(compiled)]
fn cubes(x: &[f64]) -> f64 {
    x.iter().map(|v| v * v * v).sum::<f64>().powi(2)
}

/// The Hessian of `s²`, with `s = Σ x³`, is `2 ∇s ∇sᵀ + 2 s diag(6 x)`.
fn product_of_cubes(x: &[f64], direction: &[f64]) -> Vec<f64> {
    let sum: f64 = x.iter().map(|x| x.powi(3)).sum();
    let slope: f64 = x.iter().zip(direction).map(|(x, v)| 3.0 * x * x * v).sum();
    x.iter().zip(direction).map(|(x, v)| 6.0 * x * x * slope + 12.0 * sum * x * v).collect()
}

#[test]
fn flat_loops_of_every_length() {
    for length in [1, 3, 4, 5, 11, 64] {
        let (x, direction) = (point(length, 0.3), point(length, 1.0));
        check!(cubes, &x => &direction, &product_of_cubes(&x, &direction));
    }
}

/// The total's cotangent is zero here, and its tangent is not.
#[test]
fn a_cotangent_is_zero_only_if_all_its_parts_are() {
    let (x, direction) = ([1.0, -1.0].repeat(20), point(40, 1.0));
    check!(cubes, &x => &direction, &product_of_cubes(&x, &direction));
}

#[differentiable(compiled)]
fn evidence(w: &[f64]) -> f64 {
    let mut total = 0.0;
    for index in 0..20_000 {
        total += (w[0] * (f64::from(index % 4) + w[1].sin())).exp();
    }
    total.ln()
}

/// At the origin the Hessian of this cumulant function is the variance of `index % 4`, and 1 across.
#[test]
fn a_sum_that_is_reversed_in_batches() {
    check!(evidence, &[0.0, 0.0] => &[1.0, 2.0], &[3.25, 1.0]);
}

#[differentiable(compiled)]
fn guarded_roots(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for &x in x {
        let root = x.sqrt() * x * x;
        total += if x > 0.0 { root } else { x * x };
    }
    total
}

#[test]
fn a_discarded_singularity_poisons_nothing() {
    let x = [4.0, 0.0, -1.0].repeat(11);
    check!(guarded_roots, &x => &[1.0; 33], &[7.5, 2.0, 2.0].repeat(11));
}

#[differentiable(compiled)]
fn mixed(narrow: &[f32], weights: &[f64], scale: f64, wide: &[f64]) -> f64 {
    (0..wide.len()).map(|i| weights[i] * scale * f64::from(narrow[i]) * wide[i] * wide[i]).sum()
}

#[test]
fn a_closure_may_reorder_its_arguments() {
    let weights = [1.0, 10.0];
    take_direct_products::<1>();
    let product = hvp!(
        |wide: &[f64], weights: &[f64], scale: f64, narrow: &[f32]| mixed(narrow, weights, scale, wide),
        &[2.0, 3.0] => [1.0, 0.0], &weights, 0.5 => 0.0, &[4.0, 5.0] => [0.0, 1.0]
    );
    assert!(take_direct_products::<1>());
    assert_eq!(product, (vec![4.0, 30.0], 106.0, vec![2.0, 0.0]));
}

#[differentiable(derivative = 1.0 / (1.0 + (-x).exp()))]
fn softplus(x: f64) -> f64 {
    f64::from_bits(x.to_bits()).exp().ln_1p()
}

#[differentiable(pullback = clip_pullback)]
fn clip(x: f64) -> f64 {
    x
}

fn clip_pullback(x: f64) -> (f64, impl Fn(f64) -> f64) {
    (x, |dy: f64| dy.min(1.0))
}

#[differentiable(compiled)]
fn soft(x: &[f64]) -> f64 {
    x.iter().map(|&x| softplus(x)).sum()
}

#[differentiable(compiled)]
fn clipped(x: &[f64]) -> f64 {
    x.iter().map(|&x| clip(x) * x).sum()
}

#[test]
fn a_rule_gives_the_second_derivative() {
    check!(soft, &[0.0; 30] => &[2.0; 30], &[0.5; 30]);
}

#[test]
#[should_panic(expected = "the rule of `clip` gives only first derivatives")]
fn a_rule_of_first_order_is_an_error() {
    hvp!(clipped, &[1.0] => [1.0]);
}
