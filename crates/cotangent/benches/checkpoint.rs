//! 200,000 steps of a stencil of 2,000 cells, in blocks of 500: the function, its gradient, and the memory that it holds.
//!
//! A thread keeps its workspace, so `max alloc` is all that a gradient needs only if its kernel is run alone, by name.

use cotangent::{differentiable, gradient};
use divan::{Bencher, black_box};

#[global_allocator]
static ALLOCATIONS: divan::AllocProfiler = divan::AllocProfiler::system();

#[differentiable(compiled)]
mod kernels {
    const BLOCKS: usize = 400;
    const STEPS: usize = 500;

    fn step(u: &[f64], next: &mut [f64], rate: f64) {
        for i in 1..u.len() - 1 {
            next[i] = u[i] + rate * (u[i - 1] - 2.0 * u[i] + u[i + 1]);
        }
    }

    #[differentiable(checkpoint)]
    fn swap_buffers(mut u: Vec<f64>, rate: f64) -> Vec<f64> {
        let mut next = u.clone();
        for _ in 0..STEPS {
            step(&u, &mut next, rate);
            std::mem::swap(&mut u, &mut next);
        }
        u
    }

    pub fn two_buffers(start: &[f64], rate: f64) -> f64 {
        (0..BLOCKS).fold(start.to_vec(), |u, _| swap_buffers(u, rate)).iter().map(|u| u * u).sum()
    }

    #[differentiable(checkpoint)]
    fn replace_buffer(u: &mut Vec<f64>, rate: f64) {
        for _ in 0..STEPS {
            let mut next = u.clone();
            step(u, &mut next, rate);
            *u = next;
        }
    }

    pub fn new_buffers(start: &[f64], rate: f64) -> f64 {
        let mut u = start.to_vec();
        for _ in 0..BLOCKS {
            replace_buffer(&mut u, rate);
        }
        u.iter().map(|u| u * u).sum()
    }
}

fn start() -> Vec<f64> {
    (0..2_000).map(|at| 1.0 + (0.01 * f64::from(at)).sin()).collect()
}

macro_rules! ways {
    ($($kernel:ident)*) => {$(
        #[divan::bench_group(sample_count = 1, sample_size = 1)]
        mod $kernel {
            use super::kernels::$kernel;
            use super::{Bencher, black_box, gradient, start};

            #[divan::bench]
            fn plain(bencher: Bencher) {
                bencher.with_inputs(start).bench_refs(|u| $kernel(u, black_box(0.2)));
            }

            #[divan::bench]
            fn compiled(bencher: Bencher) {
                bencher.with_inputs(start).bench_refs(|u| gradient!($kernel, &u[..], black_box(0.2)));
            }
        }
    )*};
}
ways!(two_buffers new_buffers);

fn main() {
    divan::main();
}
