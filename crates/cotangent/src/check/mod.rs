//! `check_derivatives!`: holds each mode to finite differences of the plain function, and says why they differ.

mod arguments;
mod compare;
mod differences;
mod pass;
mod report;
mod subject;
mod watch;

#[cfg(feature = "ndarray")]
pub(crate) use arguments::{Copier, Unchanged};
pub use report::{CheckReport, Hazard};

/// What the macro's expansion calls.
pub mod steps {
    pub use super::compare::check;
    pub use super::pass::{Outputs, Pass, Way};
    pub use super::watch::{Activating, Watch};

    /// See Note [Probes].
    pub mod probes {
        pub use crate::check::arguments::{Cloned as _, Unchanged as _};
    }
}
