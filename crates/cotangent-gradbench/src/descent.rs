//! The gradient descent that particle and saddle share, and the modes that their functions name.

use cotangent::{Differentiable, differentiable};

use crate::request::{Outcome, Request};

const TOLERANCE: f64 = 1e-5;
const FIRST_RATE: f64 = 1e-5;
const MOST_STEPS: usize = 10_000;

#[derive(Clone, Copy, Differentiable)]
pub enum Mode {
    Forward,
    Reverse,
}

/// Times `solve` with the outer and the inner mode that the request's function spells.
pub fn report<T: Into<serde_json::Value>>(request: &Request, solve: impl Fn(Mode, Mode) -> Option<T>) -> Outcome {
    let (outer, inner) = match request.function.as_str() {
        "ff" => (Mode::Forward, Mode::Forward),
        "fr" => (Mode::Forward, Mode::Reverse),
        "rf" => (Mode::Reverse, Mode::Forward),
        "rr" => (Mode::Reverse, Mode::Reverse),
        _ => return request.unknown_function(&["ff", "fr", "rf", "rr"]),
    };
    let (solution, timings) = request.time(|| solve(outer, inner))?;
    timings.report(solution.ok_or(format!("the descent meets a NaN, or takes more than {MOST_STEPS} steps"))?)
}

/// Where a descent from `x` comes to rest, if it does. Its rate doubles after ten gains in a row, and halves at a loss.
#[differentiable]
pub fn argmin<const N: usize>(
    function: impl Fn([f64; N]) -> f64,
    gradient: impl Fn([f64; N]) -> [f64; N],
    mut x: [f64; N],
) -> Option<[f64; N]> {
    let (mut value, mut slope) = (function(x), gradient(x));
    let (mut rate, mut gains) = (FIRST_RATE, 0);
    for _ in 0..MOST_STEPS {
        if value.is_nan() {
            break;
        }
        if gains == 10 {
            (rate, gains) = (2.0 * rate, 0);
        }
        let mut next = x;
        kernel::advance(&mut next, -rate, &slope);
        if kernel::distance(&[0.0; N], &slope) <= TOLERANCE || kernel::distance(&x, &next) <= TOLERANCE {
            return Some(x);
        }
        let next_value = function(next);
        if next_value < value {
            (x, value, slope, gains) = (next, next_value, gradient(next), gains + 1);
        } else {
            (rate, gains) = (rate / 2.0, 0);
        }
    }
    None
}

#[differentiable(compiled)]
pub mod kernel {
    #[inline]
    pub fn advance(x: &mut [f64], time: f64, velocity: &[f64]) {
        for i in 0..x.len() {
            x[i] += time * velocity[i];
        }
    }

    #[inline]
    pub fn distance(from: &[f64], to: &[f64]) -> f64 {
        let mut squares: f64 = 0.0;
        for i in 0..from.len() {
            let gap = to[i] - from[i];
            squares += gap * gap;
        }
        squares.sqrt()
    }
}
