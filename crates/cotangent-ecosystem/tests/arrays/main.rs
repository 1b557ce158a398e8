//! The features `ndarray` and `num-complex`.

mod array_programs;
mod array_tangents;
mod complex;
