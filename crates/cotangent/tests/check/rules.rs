//! Custom rules are checked in the modes that they give, and their bodies are not watched.

use cotangent::{check_derivatives, differentiable};

use crate::assert_says;

#[differentiable(pullback = square_pullback)]
fn square(x: f64, #[no_derivative] factor: f64) -> f64 {
    x * x + 0.0 * factor
}

fn square_pullback(x: f64, factor: f64) -> (f64, impl Fn(f64) -> f64) {
    (x * x, move |dy| factor * x * dy)
}

#[differentiable(pushforward = cube_pushforward)]
fn cube(x: f64) -> f64 {
    x * x * x
}

fn cube_pushforward(x: f64) -> (f64, impl Fn(f64) -> f64) {
    (cube(x), move |dx| 3.0 * x * x.abs() * dx)
}

#[test]
fn a_rule_for_one_mode_is_checked_in_that() {
    assert_says(&check_derivatives!(square, 3.0, 2.0).unwrap(), &["does not give forward mode"]);
    assert_says(&check_derivatives!(square, 3.0, 2.02).unwrap_err(), &["reverse mode        6.06"]);
    assert_says(&check_derivatives!(cube, 2.0).unwrap(), &["does not give reverse mode"]);
    assert_says(&check_derivatives!(cube, -2.0).unwrap_err(), &["forward mode        -12.0"]);
    assert_says(&check_derivatives!(|x: f64| cube(square(x, 2.0)), 1.0).unwrap_err(), &["neither mode"]);
}

#[test]
fn a_rule_hides_its_short_cut_and_keeps_its_result_active() {
    #[differentiable(derivative = x.cos())]
    fn sine(x: f64) -> f64 {
        if x == 0.0 { 0.0 } else { x.sin() }
    }
    let report = check_derivatives!(|x: f64| sine(x).abs(), 0.0).unwrap();
    assert_eq!(report.hazards().iter().map(|hazard| hazard.operation).collect::<Vec<_>>(), ["abs"]);
}

#[test]
fn one_wrong_partial_is_found() {
    #[differentiable(derivative = (b, 1.01 * a))]
    fn product(a: f64, b: f64) -> f64 {
        a * b
    }
    assert_says(&check_derivatives!(product, 2.0, 3.0).unwrap_err(), &["1 of 2", "<argument 2>", "2.02"]);
}

#[test]
fn a_rule_that_panics_or_gives_nan_fails() {
    #[differentiable(derivative = if x > 0.0 { f64::NAN } else { panic!("no slope here") })]
    fn broken(x: f64) -> f64 {
        x
    }
    assert_says(&check_derivatives!(broken, 1.0).unwrap_err(), &["NaN"]);
    assert_says(&check_derivatives!(broken, -1.0).unwrap_err(), &["panicked: no slope here"]);
}
