//! Matrices of derivatives.

mod arguments;
mod colouring;
mod compressed;
mod dense;
mod graph;
mod hessian;
mod jacobian;
mod pass;
mod pattern;
mod print;
mod returned;
mod sparse;
mod trace;
mod wide;
mod witness;

#[cfg(feature = "ndarray")]
pub(crate) use arguments::ReadOnly;
pub use dense::Matrix;
pub use sparse::SparseMatrix;

/// What the matrix macros expand to.
pub mod steps {
    pub use super::arguments::Columns;
    pub use super::compressed::{sparse_hessian, sparse_jacobian};
    pub use super::hessian::{HESSIAN_LANES, hessian};
    pub use super::jacobian::{jacobian, twin_jacobian};
    pub use super::pass::{NARROW, WIDE, Way};
    pub use super::returned::Returned;
    pub use super::trace::Trace;
    pub use super::wide::wide;

    /// The traits behind Note [Probes], without their names.
    pub mod probes {
        pub use super::super::arguments::{ReadOnly as _, Repeated as _};
        pub use super::super::returned::WithoutError as _;
    }
}
