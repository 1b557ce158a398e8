//! The saddle point of `|p|² - |q|²`, by a descent in `p` that is differentiated through an ascent in `q`.

use cotangent::{differentiable, gradient, jvp};
use serde::Deserialize;

use crate::descent::{self, Mode, argmin};
use crate::request::{Outcome, Request};
use crate::shapes::within;

const FARTHEST: f64 = 1e6;

#[derive(Deserialize)]
struct Input {
    start: [f64; 2],
}

pub fn evaluate(request: &Request) -> Outcome {
    let Input { start } = request.input()?;
    within("start[0]", start[0], -FARTHEST..=FARTHEST)?;
    within("start[1]", start[1], -FARTHEST..=FARTHEST)?;
    descent::report(request, |outer, inner| {
        let slope = |p: [f64; 2]| match outer {
            Mode::Forward => {
                [[1.0, 0.0], [0.0, 1.0]].map(|axis| jvp!(|p: [f64; 2]| best_payoff(p, start, inner), p => axis).1)
            }
            Mode::Reverse => gradient!(|p: [f64; 2]| best_payoff(p, start, inner), p),
        };
        let p = argmin(|p| best_payoff(p, start, inner), slope, start)?;
        Some([p, best_reply(p, start, outer)?].concat())
    })
}

#[differentiable]
fn best_payoff(p: [f64; 2], start: [f64; 2], mode: Mode) -> f64 {
    match best_reply(p, start, mode) {
        Some(q) => -kernel::loss(p, q),
        None => f64::NAN,
    }
}

#[differentiable]
fn best_reply(p: [f64; 2], start: [f64; 2], mode: Mode) -> Option<[f64; 2]> {
    let slope = |q: [f64; 2]| match mode {
        Mode::Forward => [slope_along([1.0, 0.0], p, q), slope_along([0.0, 1.0], p, q)],
        Mode::Reverse => gradient!(|q: [f64; 2]| kernel::loss(p, q), q),
    };
    argmin(|q: [f64; 2]| kernel::loss(p, q), slope, start)
}

#[differentiable]
#[inline(always)]
fn slope_along(direction: [f64; 2], p: [f64; 2], q: [f64; 2]) -> f64 {
    jvp!(|q: [f64; 2]| kernel::loss(p, q), q => direction).1
}

#[differentiable(compiled)]
mod kernel {
    /// The payoff as the player of `q`, who wants it large, sees it.
    #[inline]
    pub fn loss(p: [f64; 2], q: [f64; 2]) -> f64 {
        (q[0] * q[0] + q[1] * q[1]) - (p[0] * p[0] + p[1] * p[1])
    }
}
