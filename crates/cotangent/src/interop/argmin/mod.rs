//! Differentiable functions as problems for the solvers of `argmin`.

mod algebra;
mod problem;
mod solving;
pub mod steps;

pub use problem::ArgminProblem;
