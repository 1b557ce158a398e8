//! Places a charge so that a particle, which it repels, lands at the origin. The force is a derivative too.

use cotangent::{derivative, differentiable, gradient};
use serde::Deserialize;

use crate::descent::{self, Mode, advanced, argmin};
use crate::request::{Outcome, Request};
use kernel::potential;

const TIME_STEP: f64 = 0.1;
const LONGEST_FLIGHT: usize = 10_000;

#[derive(Deserialize)]
struct Input {
    w: f64,
}

pub fn evaluate(request: &Request) -> Outcome {
    let Input { w } = request.input()?;
    if miss(w, Mode::Forward).is_nan() {
        return Err(format!("w is {w}, for which the particle does not land within {LONGEST_FLIGHT} steps"));
    }
    descent::report(request, |outer, inner| {
        let slope = |w: f64| match outer {
            Mode::Forward => derivative!(|w: f64| miss(w, inner), w),
            Mode::Reverse => gradient!(|w: f64| miss(w, inner), w),
        };
        argmin(|[w]| miss(w, inner), |[w]| [slope(w)], [w]).map(|[w]| w)
    })
}

/// The square of the distance from the origin at which the particle lands, or NaN if it flies off.
#[differentiable]
fn miss(w: f64, mode: Mode) -> f64 {
    let (mut x, mut velocity) = ([0.0, 8.0], [0.75, 0.0]);
    for _ in 0..LONGEST_FLIGHT {
        let [across, up] = x;
        let slope: [f64; 2] = match mode {
            Mode::Forward => {
                [derivative!(|across| potential(across, up, w), across), derivative!(|up| potential(across, up, w), up)]
            }
            Mode::Reverse => gradient!(|across, up| potential(across, up, w), across, up).into(),
        };
        x = advanced(x, TIME_STEP, velocity);
        if x[1] <= 0.0 {
            return (x[0] - velocity[0] * x[1] / velocity[1]).powi(2);
        }
        velocity = advanced(velocity, -TIME_STEP, slope);
    }
    f64::NAN
}

#[differentiable(compiled)]
mod kernel {
    pub fn potential(across: f64, up: f64, w: f64) -> f64 {
        nearness(across - 10.0, up - (10.0 - w)) + nearness(across - 10.0, up)
    }

    fn nearness(across: f64, up: f64) -> f64 {
        (across * across + up * up).sqrt().recip()
    }
}
