//! The time of a gradient over that of the plain function, for each operation on matrices that has a rule.
//!
//! A gradient is by every entry of every operand that is not called constant. The arguments are an order other than 256,
//! and the names of the cases to run. Each case has a process of its own, since what one leaves in the allocator would
//! spare the next its page faults.

use std::hint::black_box;
use std::process::Command;
use std::time::{Duration, Instant};

use cotangent::{differentiable, gradient};
use nalgebra::{DMatrix, DVector};
use ndarray::{Array1, Array2};

#[differentiable]
mod functions {
    use super::{Array1, Array2, DMatrix, DVector};

    pub fn product(a: &DMatrix<f64>, b: &DMatrix<f64>) -> f64 {
        (a * b).sum()
    }

    pub fn product_norm(a: &DMatrix<f64>, b: &DMatrix<f64>) -> f64 {
        (a * b).norm()
    }

    pub fn product_trace(a: &DMatrix<f64>, b: &DMatrix<f64>) -> f64 {
        (a * b).trace()
    }

    pub fn product_dot(a: &DMatrix<f64>, b: &DMatrix<f64>, weights: &DMatrix<f64>) -> f64 {
        (a * b).dot(weights)
    }

    pub fn product_weighted(a: &DMatrix<f64>, b: &DMatrix<f64>, weights: &DMatrix<f64>) -> f64 {
        (a * b).component_mul(weights).sum()
    }

    pub fn tr_mul(a: &DMatrix<f64>, b: &DMatrix<f64>) -> f64 {
        a.tr_mul(b).sum()
    }

    pub fn dot(a: &Array2<f64>, b: &Array2<f64>) -> f64 {
        a.dot(b).sum()
    }

    pub fn dot_squares(a: &Array2<f64>, b: &Array2<f64>) -> f64 {
        a.dot(b).mapv(|entry| entry * entry).sum()
    }

    pub fn dot_vector(a: &Array2<f64>, v: &Array1<f64>) -> f64 {
        a.dot(v).sum()
    }

    pub fn by_vector(a: &DMatrix<f64>, v: &DVector<f64>) -> f64 {
        (a * v).sum()
    }

    pub fn lu_solve(a: &DMatrix<f64>, v: &DVector<f64>) -> f64 {
        a.clone().lu().solve(v).unwrap().sum()
    }

    pub fn lu_solve_matrix(a: &DMatrix<f64>, b: &DMatrix<f64>) -> f64 {
        a.clone().lu().solve(b).unwrap().sum()
    }

    pub fn inverse(a: &DMatrix<f64>) -> f64 {
        a.clone().try_inverse().unwrap().sum()
    }

    pub fn determinant(a: &DMatrix<f64>) -> f64 {
        a.determinant()
    }

    pub fn cholesky(a: &DMatrix<f64>) -> f64 {
        a.clone().cholesky().unwrap().l().sum()
    }

    pub fn cholesky_solve(a: &DMatrix<f64>, v: &DVector<f64>) -> f64 {
        a.clone().cholesky().unwrap().solve(v).sum()
    }

    pub fn ln_determinant(a: &DMatrix<f64>) -> f64 {
        a.clone().cholesky().unwrap().ln_determinant()
    }
}

/// The least time of many runs, in milliseconds.
fn time<T>(run: impl Fn() -> T) -> f64 {
    let (start, mut least) = (Instant::now(), Duration::MAX);
    while start.elapsed() < Duration::from_millis(300) {
        let before = Instant::now();
        black_box(run());
        least = least.min(before.elapsed());
    }
    least.as_secs_f64() * 1e3
}

/// A name, and what times the plain function and its gradient.
type Case<'a> = (&'static str, &'a dyn Fn() -> (f64, f64));

macro_rules! cases {
    ($($name:ident: $function:expr, $($argument:ident),*;)*) => {[$(
        (stringify!($name), &|| {
            // In this order, page faults that only the plain function has cannot flatter the ratio.
            let gradient = time(|| gradient!($function, $(black_box(&$argument)),*));
            (time(|| ($function)($(black_box(&$argument)),*)), gradient)
        }),
    )*]};
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let n = arguments.iter().find_map(|argument| argument.parse().ok()).unwrap_or(256);
    let entry = |i: usize, j: usize| ((i * j + i + j) as f64).sin() / n as f64 + f64::from(i == j);
    let (a, b) = (DMatrix::from_fn(n, n, entry), DMatrix::from_fn(n, n, |i, j| entry(i + 1, 2 * j)));
    let (x, y) = (Array2::from_shape_fn((n, n), |place| a[place]), Array2::from_shape_fn((n, n), |place| b[place]));
    let (v, u, w) = (b.column(0).into_owned(), y.column(0).to_owned(), b.transpose());
    let cases: [Case<'_>; _] = cases! {
        product: functions::product, a, b;
        product_norm: functions::product_norm, a, b;
        product_trace: functions::product_trace, a, b;
        product_dot: |a, b| functions::product_dot(a, b, &w), a, b;
        product_weighted: |a, b| functions::product_weighted(a, b, &w), a, b;
        by_constant: |a| functions::product(a, &b), a;
        tr_mul: functions::tr_mul, a, b;
        dot: functions::dot, x, y;
        dot_squares: functions::dot_squares, x, y;
        by_vector: functions::by_vector, a, v;
        constant_by_vector: |v| functions::by_vector(&a, v), v;
        dot_vector: functions::dot_vector, x, u;
        lu_solve: functions::lu_solve, a, v;
        lu_solve_matrix: functions::lu_solve_matrix, a, b;
        inverse: functions::inverse, a;
        determinant: functions::determinant, a;
        cholesky: functions::cholesky, a;
        cholesky_solve: functions::cholesky_solve, a, v;
        ln_determinant: functions::ln_determinant, a;
    };
    let chosen: Vec<_> = cases.iter().filter(|case| arguments.iter().any(|name| name == case.0)).collect();
    for (name, times) in &chosen {
        let (plain, gradient) = times();
        println!("{name:20} {plain:10.3} {gradient:12.3} {:6.1}", gradient / plain);
    }
    if chosen.is_empty() {
        println!("{:20} {:>10} {:>12} {:>6}", format!("n = {n}"), "plain, ms", "gradient, ms", "ratio");
        for (name, _) in cases {
            let program = std::env::current_exe().expect("the benchmark has a path");
            Command::new(program).args([name, &n.to_string()]).status().expect("the benchmark starts");
        }
    }
}
