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
#[inline(always)]
pub fn argmin<const N: usize>(
    function: impl Fn([f64; N]) -> f64,
    gradient: impl Fn([f64; N]) -> [f64; N],
    mut x: [f64; N],
) -> Option<[f64; N]> {
    let (mut value, mut rate, mut gains) = (function(x), FIRST_RATE, 0);
    if value.is_nan() {
        return None;
    }
    for _ in 0..MOST_STEPS {
        let slope = gradient(x);
        if norm(slope) <= TOLERANCE {
            return Some(x);
        }
        if gains == 10 {
            (rate, gains) = (2.0 * rate, 0);
        }
        loop {
            let next = advanced(x, -rate, slope);
            let stride = norm(advanced(x, -1.0, next));
            if stride <= TOLERANCE || stride.is_nan() {
                return (stride <= TOLERANCE).then_some(x);
            }
            let next_value = function(next);
            if next_value < value {
                (x, value, gains) = (next, next_value, gains + 1);
                break;
            }
            (rate, gains) = (rate / 2.0, 0);
        }
    }
    None
}

#[differentiable]
#[inline(always)]
pub fn advanced<const N: usize>(mut x: [f64; N], time: f64, velocity: [f64; N]) -> [f64; N] {
    for i in 0..N {
        x[i] = moved(x[i], time, velocity[i]);
    }
    x
}

#[differentiable(compiled)]
#[inline(always)]
fn moved(x: f64, time: f64, velocity: f64) -> f64 {
    x + time * velocity
}

#[differentiable]
#[inline(always)]
fn norm<const N: usize>(v: [f64; N]) -> f64 {
    let mut squares = v[0] * v[0];
    for &part in &v[1..] {
        squares += part * part;
    }
    squares.sqrt()
}
