//! `check_derivatives!`, as a user meets it. Generated code must raise no warning here.
#![cfg_attr(not(feature = "serde"), forbid(unused))]

mod arguments;
mod differences;
mod hazards;
mod rules;

use cotangent::{CheckReport, differentiable, stop_gradient};

/// `x`, with a slope that is 1% too steep.
#[differentiable]
fn skewed(x: f64) -> f64 {
    x + 0.01 * (x - stop_gradient(x))
}

#[track_caller]
fn assert_says(report: &CheckReport, phrases: &[&str]) {
    for phrase in phrases {
        assert!(report.to_string().contains(phrase), "no `{phrase}` in:\n{report}");
    }
}
