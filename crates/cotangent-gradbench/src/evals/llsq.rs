//! Linear least squares: how badly a polynomial fits the sign function on [-1, 1].

use cotangent::{differentiable, gradient_into};
use serde::Deserialize;

use crate::request::{Outcome, Request};
use crate::shapes::{size, within};

const LARGEST: usize = 1_000_000_000;

#[derive(Deserialize)]
struct Input {
    x: Vec<f64>,
    n: usize,
}

pub fn evaluate(request: &Request) -> Outcome {
    let Input { x, n } = request.input()?;
    within("n", n, 2..=LARGEST)?;
    size("n times the length of x", &[n, x.len()], LARGEST)?;
    match request.function.as_str() {
        "primal" => request.report(|| kernel::misfit(&x, n)),
        "gradient" => {
            let mut dx = vec![0.0; x.len()];
            let (_, timings) = request.time(|| gradient_into!(|x| kernel::misfit(x, n), &x => &mut dx))?;
            timings.report(dx)
        }
        _ => request.unknown_function(&["primal", "gradient"]),
    }
}

#[differentiable(compiled)]
mod kernel {
    pub fn misfit(coefficients: &[f64], samples: usize) -> f64 {
        let mut total = 0.0;
        for i in 0..samples {
            let t = -1.0 + 2.0 * i as f64 / (samples - 1) as f64;
            let residual = sign(t) - polynomial(coefficients, t);
            total += residual * residual / 2.0;
        }
        total
    }

    fn polynomial(coefficients: &[f64], t: f64) -> f64 {
        let mut sum = 0.0;
        let mut power = 1.0;
        for &coefficient in coefficients {
            sum += coefficient * power;
            power *= t;
        }
        sum
    }

    fn sign(t: f64) -> f64 {
        if t == 0.0 { 0.0 } else { t.signum() }
    }
}
