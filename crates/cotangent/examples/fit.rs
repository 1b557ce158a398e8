//! Recovers the rates of a predator-prey model from noisy counts, by differentiating through its integrator.
//!
//! Run it with `cargo run --release --example fit`.

use cotangent::{differentiable, value_and_gradient};

#[differentiable]
mod model {
    /// The Lotka-Volterra equations.
    fn growth(rates: &[f64], [prey, predators]: [f64; 2]) -> [f64; 2] {
        [prey * (rates[0] - rates[1] * predators), predators * (rates[2] * prey - rates[3])]
    }

    fn ahead(state: [f64; 2], slope: [f64; 2], time: f64) -> [f64; 2] {
        [state[0] + time * slope[0], state[1] + time * slope[1]]
    }

    /// Both populations at intervals of 0.1, by the classical Runge-Kutta method.
    pub fn simulate(rates: &[f64], steps: usize) -> Vec<[f64; 2]> {
        let h = 0.1;
        let mut state = [2.0, 1.0];
        let mut path = Vec::new();
        for _ in 0..steps {
            let k1 = growth(rates, state);
            let k2 = growth(rates, ahead(state, k1, h / 2.0));
            let k3 = growth(rates, ahead(state, k2, h / 2.0));
            let k4 = growth(rates, ahead(state, k3, h));
            for i in 0..2 {
                state[i] += h / 6.0 * (k1[i] + 2.0 * k2[i] + 2.0 * k3[i] + k4[i]);
            }
            path.push(state);
        }
        path
    }

    pub fn mean_squared_error(rates: &[f64], counts: &[[f64; 2]]) -> f64 {
        let path = simulate(rates, counts.len());
        let total: f64 = path.iter().zip(counts).map(|(a, b)| (a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sum();
        total / counts.len() as f64
    }
}

/// Seeded noise, uniform between -0.1 and 0.1.
fn noise(seed: &mut u32) -> f64 {
    *seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
    0.2 * f64::from(*seed) / f64::from(u32::MAX) - 0.1
}

fn main() {
    let truth = [1.1, 0.7, 0.4, 0.9];
    let mut counts = model::simulate(&truth, 80);
    let mut seed = 1;
    counts.iter_mut().flatten().for_each(|count| *count += noise(&mut seed));

    // Gradient descent with momentum.
    let mut rates = vec![0.7; 4];
    let mut velocity = [0.0; 4];
    for step in 0..=1000 {
        let (error, slopes) = value_and_gradient!(|rates| model::mean_squared_error(rates, &counts), &rates);
        if step % 200 == 0 {
            println!("step {step:>4}: mean squared error {error:.5}");
        }
        for i in 0..4 {
            velocity[i] = 0.9 * velocity[i] - 0.003 * slopes[i];
            rates[i] += velocity[i];
        }
    }

    println!("\n{:<16}{:>7}{:>8}", "rate", "true", "fitted");
    for (i, name) in ["prey births", "predation", "predator births", "predator deaths"].iter().enumerate() {
        println!("{name:<16}{:>7.3}{:>8.3}", truth[i], rates[i]);
    }
}
