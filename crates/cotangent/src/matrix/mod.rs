//! Matrices of derivatives.

mod dense;
mod print;

pub use dense::Matrix;
