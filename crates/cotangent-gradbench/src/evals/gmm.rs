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
    /// Points are taken this many at a time, and the loop over them is the innermost.
    const GROUP: usize = 32;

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
        let mut total = prior - n as f64 * log_sum_exp(alpha, k, 1);
        for group in 0..n.div_ceil(GROUP) {
            let count = GROUP.min(n - group * GROUP);
            total += likelihood(&x[group * GROUP * d..], count, mu, &factors, &offsets);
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

    /// The log-likelihood of the first `count` points, but for the normalisation of the weights.
    fn likelihood(x: &[f64], count: usize, mu: &[f64], factors: &[f64], offsets: &[f64]) -> f64 {
        let k = offsets.len();
        let (d, triangle) = (mu.len() / k, factors.len() / k);
        let mut coordinates = vec![0.0; d * GROUP];
        for j in 0..d {
            for point in 0..count {
                coordinates[j * GROUP + point] = x[point * d + j];
            }
        }
        let mut scores = vec![0.0; k * GROUP];
        for c in 0..k {
            let squares = distances(&coordinates, &mu[c * d..][..d], &factors[c * triangle..]);
            for point in 0..GROUP {
                scores[c * GROUP + point] = offsets[c] - squares[point] / 2.0;
            }
        }
        let mut total = 0.0;
        for point in 0..count {
            total += log_sum_exp(&scores[point..], k, GROUP);
        }
        total
    }

    /// The squared length of `factor · (point - mean)` for each point of a group, which comes axis after axis.
    fn distances(coordinates: &[f64], mean: &[f64], factor: &[f64]) -> Vec<f64> {
        let d = mean.len();
        let mut centred = vec![0.0; d * GROUP];
        for j in 0..d {
            for point in 0..GROUP {
                centred[j * GROUP + point] = coordinates[j * GROUP + point] - mean[j];
            }
        }
        let mut squares = vec![0.0; GROUP];
        for r in 0..d {
            let mut product = [0.0; GROUP];
            for j in 0..r + 1 {
                let entry = factor[r * (r + 1) / 2 + j];
                for point in 0..GROUP {
                    product[point] += entry * centred[j * GROUP + point];
                }
            }
            for point in 0..GROUP {
                squares[point] += product[point] * product[point];
            }
        }
        squares
    }

    fn log_sum_exp(terms: &[f64], count: usize, stride: usize) -> f64 {
        let mut top = terms[0];
        for i in 1..count {
            if terms[i * stride] > top {
                top = terms[i * stride];
            }
        }
        let mut sum: f64 = 0.0;
        for i in 0..count {
            sum += (terms[i * stride] - top).exp();
        }
        top + sum.ln()
    }
}
