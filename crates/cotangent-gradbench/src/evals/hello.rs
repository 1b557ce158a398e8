//! The square of a number, and its derivative.

use cotangent::{differentiable, gradient};

use crate::request::{Outcome, Request};

pub fn evaluate(request: &Request) -> Outcome {
    let x: f64 = request.input()?;
    match request.function.as_str() {
        "square" => request.report(|| square(x)),
        "double" => request.report(|| gradient!(square, x)),
        _ => request.unknown_function(&["square", "double"]),
    }
}

#[differentiable(compiled)]
fn square(x: f64) -> f64 {
    x * x
}
