//! The gradients of large sums in rayon pools of one and two threads, on the tape and compiled.

use std::hint::black_box;
use std::time::{Duration, Instant};

use cotangent::__private::without_sweeps;
use cotangent::{differentiable, gradient};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

const ROUNDS: usize = 20;

/// Terms so cheap that the work which only one thread can do shows.
#[differentiable(compiled)]
fn squared_error(w: &[f64], xs: &[f64]) -> f64 {
    xs.par_iter().map(|x| (w[0] * x + w[1]).powi(2)).sum()
}

/// Every term reads every input.
#[differentiable(compiled)]
fn logistic_loss(w: &[f64], rows: &[f64]) -> f64 {
    rows.par_chunks(w.len()).map(|row| row.iter().zip(w).map(|(x, w)| x * w).sum::<f64>().exp().ln_1p()).sum()
}

/// Every term has an input of its own.
#[differentiable(compiled)]
fn pendulums(angles: &[f64]) -> f64 {
    let swing = |&start: &f64| {
        let (mut angle, mut speed) = (start, 0.0);
        for _ in 0..10 {
            speed -= 0.1 * angle.sin();
            angle += 0.1 * speed;
        }
        angle * angle
    };
    angles.par_iter().map(swing).sum()
}

fn point(size: usize) -> Vec<f64> {
    (0..size).map(|at| 0.5 + 0.4 * (at as f64).sin()).collect()
}

/// The pools take turns, so that both meet the same noise. Each one's best time counts.
fn compare(pools: &[ThreadPool; 2], name: &str, tier: &str, run: impl Fn() + Sync) {
    let mut best = [Duration::MAX; 2];
    for _ in 0..ROUNDS {
        for (pool, best) in pools.iter().zip(&mut best) {
            let time = || {
                let start = Instant::now();
                run();
                start.elapsed()
            };
            *best = pool.install(|| time().min(time())).min(*best);
        }
    }
    let [one, two] = best.map(|time| 1e3 * time.as_secs_f64());
    println!("{name:<15}{tier:<10}{one:>9.2} ms{two:>9.2} ms{:>8.2}", one / two);
}

fn main() {
    let pools = [1, 2].map(|threads| ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    let (w, xs, rows, angles) = (point(8), point(1_000_000), point(8 * 200_000), point(50_000));
    macro_rules! tiers {
        ($kernel:ident($input:expr $(, $data:expr)?)) => {
            // A closure that is more than one call needs the tape.
            let taped = || drop(black_box(gradient!(|x: &[f64]| -$kernel(x $(, &$data)?), black_box(&$input[..]))));
            compare(&pools, stringify!($kernel), "tape", || without_sweeps(&mut &taped));
            let compiled = || drop(black_box(gradient!(|x: &[f64]| $kernel(x $(, &$data)?), black_box(&$input[..]))));
            compare(&pools, stringify!($kernel), "compiled", compiled);
        };
    }
    println!("{:<25}{:>12}{:>12}{:>8}", "sum", "1 thread", "2 threads", "ratio");
    tiers!(squared_error(w, xs));
    tiers!(logistic_loss(w, rows));
    tiers!(pendulums(angles));
}
