//! Classical Runge-Kutta steps on the chain `y₀' = x₀`, `yᵢ' = xᵢ·yᵢ₋₁`, from time 0 to 2.

use cotangent::{differentiable, gradient_into};
use serde::Deserialize;

use crate::request::{Outcome, Request};
use crate::shapes::size;

const LARGEST: usize = 50_000_000;

#[derive(Deserialize)]
struct Input {
    x: Vec<f64>,
    s: usize,
}

pub fn evaluate(request: &Request) -> Outcome {
    let Input { x, s } = request.input()?;
    size("s times the length of x", &[s, x.len()], LARGEST)?;
    match request.function.as_str() {
        "primal" => request.report(|| kernel::solve(&x, s)),
        "gradient" => {
            let mut dx = vec![0.0; x.len()];
            let (_, timings) = request.time(|| gradient_into!(|x| kernel::last(x, s), &x => &mut dx))?;
            timings.report(dx)
        }
        _ => request.unknown_function(&["primal", "gradient"]),
    }
}

#[differentiable(compiled)]
mod kernel {
    pub fn last(rates: &[f64], steps: usize) -> f64 {
        solve(rates, steps)[rates.len() - 1]
    }

    pub fn solve(rates: &[f64], steps: usize) -> Vec<f64> {
        let mut y = vec![0.0; rates.len()];
        for _ in 0..steps {
            step(&mut y, rates, 2.0 / steps as f64);
        }
        y
    }

    /// A component's slope needs only the component before it, so the four stages share one sweep.
    fn step(y: &mut [f64], rates: &[f64], h: f64) {
        let (half, sixth) = (h / 2.0, h / 6.0);
        let mut before = [1.0; 4];
        for (y, &rate) in y.iter_mut().zip(rates) {
            let k = [rate * before[0], rate * before[1], rate * before[2], rate * before[3]];
            before = [*y, *y + half * k[0], *y + half * k[1], *y + h * k[2]];
            *y += sixth * (k[0] + 2.0 * k[1] + 2.0 * k[2] + k[3]);
        }
    }
}
