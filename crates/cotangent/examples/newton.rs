//! Solves Bratu's problem, `u'' + λ exp(u) = 0` with `u(0) = u(1) = 0`, by Newton's method with a sparse Jacobian.

use cotangent::{SparseMatrix, differentiable, sparse_jacobian_into};

const LAMBDA: f64 = 2.0;
const POINTS: usize = 9_999;

/// Central differences at the inner points, times the square of their spacing.
#[differentiable]
fn residual(u: &[f64], lambda: f64) -> Vec<f64> {
    let spacing = 1.0 / (u.len() + 1) as f64;
    let mut residual = Vec::new();
    for i in 0..u.len() {
        let left = if i == 0 { 0.0 } else { u[i - 1] };
        let right = if i + 1 == u.len() { 0.0 } else { u[i + 1] };
        residual.push((left - u[i]) + (right - u[i]) + spacing * spacing * lambda * u[i].exp());
    }
    residual
}

fn solve_tridiagonal(matrix: &SparseMatrix, mut x: Vec<f64>) -> Vec<f64> {
    let mut pivots: Vec<_> = (0..x.len()).map(|i| matrix[(i, i)]).collect();
    for i in 1..x.len() {
        let factor = matrix[(i, i - 1)] / pivots[i - 1];
        pivots[i] -= factor * matrix[(i - 1, i)];
        x[i] -= factor * x[i - 1];
    }
    for i in (0..x.len()).rev() {
        let known = x.get(i + 1).map_or(0.0, |next| matrix[(i, i + 1)] * next);
        x[i] = (x[i] - known) / pivots[i];
    }
    x
}

/// The exact `u(½)` is `2 ln c`, where `c = cosh(c √(λ / 8))`.
fn exact_middle() -> f64 {
    2.0 * (0..200).fold(1.0, |c: f64, _| (c * (LAMBDA / 8.0).sqrt()).cosh()).ln()
}

fn main() {
    let (mut u, mut jacobian) = (vec![0.0; POINTS], SparseMatrix::default());
    for iteration in 1..=20 {
        let value = sparse_jacobian_into!(residual, &u => &mut jacobian, LAMBDA);
        let step = solve_tridiagonal(&jacobian, value);
        u.iter_mut().zip(&step).for_each(|(u, step)| *u -= step);
        let largest = step.iter().fold(0.0, |largest, step| step.abs().max(largest));
        println!("iteration {iteration}: largest step {largest:.1e}");
        if largest < 1e-10 {
            break;
        }
    }
    let (middle, exact) = (u[POINTS / 2], exact_middle());
    println!("{jacobian}\nu(½) = {middle:.9}, and exactly {exact:.9}");
    assert!((middle - exact).abs() < 1e-7, "Newton's method did not converge");
}
