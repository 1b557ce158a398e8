//! The saddle point of `|p|² - |q|²`, by a descent in `p` that is differentiated through an ascent in `q`.

use cotangent::{derivative, differentiable, gradient, jacobian};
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
                let slopes = jacobian!(|p: [f64; 2]| best_payoff(p, start, inner), p);
                [slopes[(0, 0)], slopes[(0, 1)]]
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
        Some([x, y]) => -loss(p, x, y),
        None => f64::NAN,
    }
}

#[differentiable]
fn best_reply(p: [f64; 2], start: [f64; 2], mode: Mode) -> Option<[f64; 2]> {
    let slope = |[x, y]: [f64; 2]| match mode {
        Mode::Forward => [derivative!(|x| loss(p, x, y), x), derivative!(|y| loss(p, x, y), y)],
        Mode::Reverse => gradient!(|x, y| loss(p, x, y), x, y).into(),
    };
    argmin(
        #[inline(always)]
        |[x, y]: [f64; 2]| loss(p, x, y),
        slope,
        start,
    )
}

/// The payoff as the player of `q = (x, y)`, who wants it large, sees it.
#[differentiable(compiled)]
#[inline(always)]
fn loss(p: [f64; 2], x: f64, y: f64) -> f64 {
    (x * x + y * y) - (p[0] * p[0] + p[1] * p[1])
}
