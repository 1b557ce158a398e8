//! Rayon's loops, and every other way to another thread, in the general tier.

mod callees;
mod loops;
mod orders;
#[path = "../common/panics.rs"]
mod panics;
mod parameters;
mod routes;

use cotangent::__private::without_sweeps;
use panics::outcome;

/// Runs `test` on the tape: from outside any pool, and in pools of several sizes.
fn in_each_pool(test: impl Fn() + Sync) {
    without_sweeps(&mut &test);
    for threads in [1, 3] {
        pool(threads).install(|| without_sweeps(&mut &test));
    }
}

fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

fn point(length: usize) -> Vec<f64> {
    (0..length).map(|at| 0.6 + 0.4 * (at as f64).sin()).collect()
}

#[track_caller]
fn assert_close(found: &[f64], expected: impl IntoIterator<Item = f64>) {
    let expected: Vec<_> = expected.into_iter().collect();
    assert_eq!(found.len(), expected.len());
    for (at, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!((found - expected).abs() <= 1e-11 * (1.0 + expected.abs()), "at {at}: {found} is not {expected}");
    }
}

#[track_caller]
fn assert_refused<R>(reason: &str, run: impl FnOnce() -> R) {
    let Err(message) = outcome(run) else { panic!("there was no panic") };
    assert!(message.contains(reason), "{message}");
}
