//! The log-posterior of a Gaussian mixture model with a Wishart prior.

use std::f64::consts::{PI, SQRT_2, TAU};

use cotangent::{differentiable, gradient_into};
use serde::Deserialize;
use serde_json::json;

use crate::request::{Outcome, Request};
use crate::shapes::{Rows, flatten, length, size, unflatten};

const LARGEST: usize = 10_000_000_000;

#[derive(Deserialize)]
struct Input {
    d: usize,
    k: usize,
    n: usize,
    m: u32,
    gamma: f64,
    x: Rows,
    alpha: Vec<f64>,
    mu: Rows,
    q: Rows,
    l: Rows,
}

pub fn evaluate(request: &Request) -> Outcome {
    let Input { d, k, n, m, gamma, x, alpha, mu, q, l } = request.input()?;
    size("n·k·d²", &[n, k, d, d], LARGEST)?;
    if gamma <= 0.0 {
        return Err(format!("gamma is {gamma}, but must be positive"));
    }
    length("alpha", &alpha, k)?;
    let (x, mu, q) = (flatten("x", &x, n, d)?, flatten("mu", &mu, k, d)?, flatten("q", &q, k, d)?);
    let (l, m) = (flatten("l", &l, k, d * (d - 1) / 2)?, f64::from(m));
    match request.function.as_str() {
        "objective" => {
            request.report(|| kernel::posterior(&alpha, &mu, &q, &l, &x, m, gamma) + constant(d, k, n, m, gamma))
        }
        "jacobian" => {
            let [mut d_alpha, mut d_mu, mut d_q, mut d_l] = [&alpha, &mu, &q, &l].map(|list| vec![0.0; list.len()]);
            let (_, timings) = request.time(|| {
                gradient_into!(
                    |alpha, mu, q, l| kernel::posterior(alpha, mu, q, l, &x, m, gamma),
                    &alpha => &mut d_alpha,
                    &mu => &mut d_mu,
                    &q => &mut d_q,
                    &l => &mut d_l
                )
            })?;
            let [d_mu, d_q, d_l] = [&d_mu, &d_q, &d_l].map(|flat| unflatten(flat, k));
            timings.report(json!({ "alpha": d_alpha, "mu": d_mu, "q": d_q, "l": d_l }))
        }
        _ => request.unknown_function(&["objective", "jacobian"]),
    }
}

/// The terms that no parameter enters.
fn constant(dimensions: usize, components: usize, points: usize, m: f64, gamma: f64) -> f64 {
    let d = dimensions as f64;
    let freedom = d + m + 1.0;
    let ln_gammas: f64 = (0..dimensions).map(|j| libm::lgamma((freedom - j as f64) / 2.0)).sum();
    let wishart = freedom * d * (gamma / SQRT_2).ln() - d * (d - 1.0) / 4.0 * PI.ln() - ln_gammas;
    components as f64 * wishart - points as f64 * d / 2.0 * TAU.ln()
}

#[differentiable(compiled)]
mod kernel {
    pub fn posterior(alpha: &[f64], mu: &[f64], q: &[f64], l: &[f64], x: &[f64], m: f64, gamma: f64) -> f64 {
        let k = alpha.len();
        let d = mu.len() / k;
        let (n, triangle) = (x.len() / d, d * (d + 1) / 2);
        let mut factors = vec![0.0; k * triangle];
        let mut offsets = vec![0.0; k];
        let mut prior = 0.0;
        for c in 0..k {
            let (diagonal, factor) = (&q[c * d..][..d], &mut factors[c * triangle..][..triangle]);
            pack_by_rows(diagonal, &l[c * (triangle - d)..], factor);
            let log_determinant: f64 = diagonal.iter().sum();
            let frobenius: f64 = factor.iter().map(|entry| entry * entry).sum();
            offsets[c] = alpha[c] + log_determinant;
            prior += m * log_determinant - gamma * gamma / 2.0 * frobenius;
        }
        let mut total = prior - n as f64 * log_sum_exp(alpha);
        for point in x.chunks_exact(d) {
            total += likelihood(point, mu, &factors, &offsets);
        }
        total
    }

    /// Writes a lower triangle row after row, from the logarithm of its diagonal and the columns below that.
    fn pack_by_rows(diagonal: &[f64], below: &[f64], factor: &mut [f64]) {
        let d = diagonal.len();
        for r in 0..d {
            let row = r * (r + 1) / 2;
            for j in 0..r {
                factor[row + j] = below[j * (2 * d - j - 1) / 2 + r - j - 1];
            }
            factor[row + r] = diagonal[r].exp();
        }
    }

    /// The log-likelihood of one point, but for the normalisation of the weights.
    fn likelihood(point: &[f64], mu: &[f64], factors: &[f64], offsets: &[f64]) -> f64 {
        let (k, d) = (offsets.len(), point.len());
        let triangle = factors.len() / k;
        let mut scores = vec![0.0; k];
        for c in 0..k {
            scores[c] = offsets[c] - distance(point, &mu[c * d..][..d], &factors[c * triangle..]) / 2.0;
        }
        log_sum_exp(&scores)
    }

    /// The squared length of `factor · (point - mean)`.
    fn distance(point: &[f64], mean: &[f64], factor: &[f64]) -> f64 {
        let centred: Vec<f64> = point.iter().zip(mean).map(|(x, mean)| x - mean).collect();
        let mut square = 0.0;
        for r in 0..centred.len() {
            let mut product = 0.0;
            for j in 0..r + 1 {
                product += factor[r * (r + 1) / 2 + j] * centred[j];
            }
            square += product * product;
        }
        square
    }

    fn log_sum_exp(terms: &[f64]) -> f64 {
        let mut top = terms[0];
        for &term in terms {
            if term > top {
                top = term;
            }
        }
        top + terms.iter().map(|term| (term - top).exp()).sum::<f64>().ln()
    }
}
