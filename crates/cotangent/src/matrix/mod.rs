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
mod sparse;
mod trace;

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
    pub use super::pass::{NARROW, Returned, WIDE, Way, wide};
    pub use super::trace::Trace;

    /// The traits behind Note [Probes], without their names.
    pub mod probes {
        pub use super::super::arguments::{ReadOnly as _, Repeated as _};
        pub use super::super::pass::WithoutError as _;
    }
}
