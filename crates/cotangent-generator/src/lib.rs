//! Random well-typed programs, and the checks that hold every way of differentiating one to the others.
//!
//! `cargo test` checks a small batch. `cargo run --release -p cotangent-generator -- --help` tells how to check more.

pub mod check;
pub mod generate;
