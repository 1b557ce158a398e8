//! The logarithm of a sum of exponentials, shifted by the maximum.

use cotangent::{differentiable, gradient_into};
use serde::Deserialize;

use crate::request::{Outcome, Request};
use crate::shapes::size;

const LARGEST: usize = 50_000_000;

#[derive(Deserialize)]
struct Input {
    x: Vec<f64>,
}

pub fn evaluate(request: &Request) -> Outcome {
    let Input { x } = request.input()?;
    size("the length of x", &[x.len()], LARGEST)?;
    match request.function.as_str() {
        "primal" => request.report(|| log_sum_exp(&x)),
        "gradient" => {
            let mut dx = vec![0.0; x.len()];
            let (_, timings) = request.time(|| gradient_into!(log_sum_exp, &x => &mut dx))?;
            timings.report(dx)
        }
        _ => request.unknown_function(&["primal", "gradient"]),
    }
}

#[differentiable(compiled, fast_math)]
fn log_sum_exp(x: &[f64]) -> f64 {
    let mut top = x[0];
    for &term in x {
        if term > top {
            top = term;
        }
    }
    let mut sum: f64 = 0.0;
    for &term in x {
        sum += (term - top).exp();
    }
    top + sum.ln()
}
