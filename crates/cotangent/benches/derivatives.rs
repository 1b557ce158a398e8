//! Each way to differentiate, beside the plain function, on three shapes of program at two sizes.

use cotangent::__private::without_sweeps;
use cotangent::differentiable;

#[global_allocator]
static ALLOCATIONS: divan::AllocProfiler = divan::AllocProfiler::system();

const SIZES: [usize; 2] = [1_000, 10_000];

#[differentiable(compiled)]
mod kernels {
    /// One flat loop.
    pub fn rosenbrock(x: &[f64]) -> f64 {
        x.windows(2).map(|w| 100.0 * (w[1] - w[0] * w[0]).powi(2) + (1.0 - w[0]).powi(2)).sum()
    }

    /// A sum whose terms have a loop: the first 32 floats are a polynomial, and the rest are points.
    pub fn polynomial(x: &[f64]) -> f64 {
        let (coefficients, points) = x.split_at(32);
        points.iter().map(|t| coefficients.iter().fold(0.0, |sum, c| sum * t + c).powi(2)).sum()
    }

    /// State that is carried from step to step.
    pub fn diffusion(x: &[f64]) -> f64 {
        let (mut u, mut next) = (x.to_vec(), x.to_vec());
        for _ in 0..20 {
            for i in 1..u.len() - 1 {
                next[i] = u[i] + 0.2 * (u[i - 1] - 2.0 * u[i] + u[i + 1]) + 0.01 * u[i] * (1.0 - u[i]);
            }
            std::mem::swap(&mut u, &mut next);
        }
        u.iter().sum()
    }
}

fn point(size: usize) -> Vec<f64> {
    (0..size).map(|at| 0.5 + 0.4 * (at as f64).sin()).collect()
}

macro_rules! ways {
    ($($kernel:ident)*) => {$(
        mod $kernel {
            use cotangent::{gradient, hvp, jvp};
            use divan::{Bencher, black_box};

            use super::kernels::$kernel;
            use super::{SIZES, point, without_sweeps};

            #[divan::bench(args = SIZES)]
            fn plain(bencher: Bencher, size: usize) {
                let x = point(size);
                bencher.bench_local(|| $kernel(black_box(&x)));
            }

            #[divan::bench(args = SIZES)]
            fn compiled(bencher: Bencher, size: usize) {
                let x = point(size);
                bencher.bench_local(|| gradient!($kernel, black_box(&x)));
            }

            #[divan::bench(args = SIZES)]
            fn tape(bencher: Bencher, size: usize) {
                let x = point(size);
                // A closure that is more than one call needs the tape.
                let mut record = || drop(black_box(gradient!(|x: &[f64]| -$kernel(x), black_box(&x))));
                bencher.bench_local(|| without_sweeps(&mut record));
            }

            #[divan::bench(args = SIZES)]
            fn forward(bencher: Bencher, size: usize) {
                let x = point(size);
                bencher.bench_local(|| jvp!($kernel, black_box(&x) => &x));
            }

            #[divan::bench(args = SIZES)]
            fn hessian_vector(bencher: Bencher, size: usize) {
                let x = point(size);
                bencher.bench_local(|| hvp!($kernel, black_box(&x) => &x));
            }
        }
    )*};
}
ways!(rosenbrock polynomial diffusion);

fn main() {
    divan::main();
}
