//! The features `ndarray` and `num-complex`.

mod array_tangents;
