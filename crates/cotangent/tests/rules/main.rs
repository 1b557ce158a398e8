//! Custom rules, as a user meets them. Generated code must raise no warning here.
#![cfg_attr(not(feature = "serde"), forbid(unused))]

mod compiled;
mod derivatives;
mod linear;
mod methods;
mod orders;

#[track_caller]
fn assert_close(got: f64, expected: f64) {
    assert!((got - expected).abs() <= 1e-12 * (1.0 + expected.abs()), "{got} is not {expected}");
}

fn scaled(values: &[f64], factor: f64) -> Vec<f64> {
    values.iter().map(|value| factor * value).collect()
}
