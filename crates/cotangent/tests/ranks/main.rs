//! Programs on several ranks. `.ci/ranks` starts this with `mpirun`, and every rank checks its own results.

mod derivatives;
mod errors;
#[path = "../common/panics.rs"]
mod panics;
mod tangents;

use std::panic;

/// The functions, each with its name.
macro_rules! cases {
    ($($case:ident),* $(,)?) => {
        pub const CASES: &[(&str, fn())] = &[$((stringify!($case), $case)),*];
    };
}
pub(crate) use cases;

fn main() {
    cotangent::mpi::run(|| {
        let errors = if cotangent::mpi::size() > 1 { errors::CASES } else { &[] };
        for (name, case) in [derivatives::CASES, tangents::CASES, errors].concat() {
            if cotangent::mpi::rank() == 0 {
                println!("{name}");
            }
            case();
        }
    });
}

/// This rank's number and the number of ranks.
fn place() -> (f64, f64) {
    (cotangent::mpi::rank() as f64, cotangent::mpi::size() as f64)
}

#[track_caller]
fn assert_close(actual: f64, expected: f64) {
    assert!((actual - expected).abs() <= 1e-6 * (1.0 + expected.abs()), "{actual} is not {expected}");
}

/// Runs `program` in a group of its own, and checks that it panics on this rank with all these `words`.
#[track_caller]
fn assert_fails<R>(words: &[&str], program: impl FnOnce() -> R) {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let ending = panics::outcome(|| cotangent::mpi::run(program));
    panic::set_hook(hook);
    let message = ending.err().expect("the program should panic");
    assert!(words.iter().all(|word| message.contains(word)), "{words:?} are not all in: {message}");
}
