//! Matrices of derivatives.

mod arguments;
mod dense;
mod hessian;
mod jacobian;
mod pass;
mod print;

pub use dense::Matrix;

/// What the matrix macros expand to.
pub mod steps {
    pub use super::arguments::Columns;
    pub use super::hessian::{HESSIAN_LANES, hessian};
    pub use super::jacobian::{jacobian, twin_jacobian};
    pub use super::pass::{NARROW, Returned, WIDE, Way, wide};

    /// The traits behind Note [Probes], without their names.
    pub mod probes {
        pub use super::super::arguments::{ReadOnly as _, Repeated as _};
        pub use super::super::pass::WithoutError as _;
    }
}
