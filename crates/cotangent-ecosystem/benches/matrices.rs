//! The time of a gradient over that of the plain function, for each operation on matrices that has a rule.
//!
//! Each function ends in a sum, and its gradient is by every entry of every operand. Pass an order other than 256 as the
//! argument.

use std::hint::black_box;
use std::time::{Duration, Instant};

use cotangent::{differentiable, gradient};
use nalgebra::{DMatrix, DVector};
use ndarray::Array2;

#[differentiable]
mod functions {
    use super::{Array2, DMatrix, DVector};

    pub fn product(a: &DMatrix<f64>, b: &DMatrix<f64>) -> f64 {
        (a * b).sum()
    }

    pub fn tr_mul(a: &DMatrix<f64>, b: &DMatrix<f64>) -> f64 {
        a.tr_mul(b).sum()
    }

    pub fn dot(a: &Array2<f64>, b: &Array2<f64>) -> f64 {
        a.dot(b).sum()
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
    while start.elapsed() < Duration::from_millis(400) {
        let before = Instant::now();
        black_box(run());
        least = least.min(before.elapsed());
    }
    least.as_secs_f64() * 1e3
}

macro_rules! compare {
    ($($function:ident($($argument:ident),*);)*) => {$(
        let plain = time(|| functions::$function($(black_box(&$argument)),*));
        let gradient = time(|| gradient!(functions::$function, $(black_box(&$argument)),*));
        println!("{:16} {plain:10.3} {gradient:12.3} {:6.1}", stringify!($function), gradient / plain);
    )*};
}

fn main() {
    let n = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(256);
    let entry = |i: usize, j: usize| ((i * j + i + j) as f64).sin() / n as f64 + f64::from(i == j);
    let (a, b) = (DMatrix::from_fn(n, n, entry), DMatrix::from_fn(n, n, |i, j| entry(i + 1, 2 * j)));
    let (x, y) = (Array2::from_shape_fn((n, n), |place| a[place]), Array2::from_shape_fn((n, n), |place| b[place]));
    let v = b.column(0).into_owned();
    println!("{:16} {:>10} {:>12} {:>6}", format!("n = {n}"), "plain, ms", "gradient, ms", "ratio");
    compare! {
        product(a, b);
        tr_mul(a, b);
        dot(x, y);
        by_vector(a, v);
        lu_solve(a, v);
        lu_solve_matrix(a, b);
        inverse(a);
        determinant(a);
        cholesky(a);
        cholesky_solve(a, v);
        ln_determinant(a);
    }
}
