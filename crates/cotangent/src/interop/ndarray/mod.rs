//! The arrays of `ndarray`. The twin of an array is an array of twins, on which the crate's own code runs.

mod borrowed;
mod conversions;
mod operators;
mod product;
mod receivers;
mod reductions;
mod tangent;
mod views;
