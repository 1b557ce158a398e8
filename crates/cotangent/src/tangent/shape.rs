//! The complaint about a tangent that does not fit its primal.

use alloc::format;
use alloc::string::String;
use core::fmt::{self, Display};

/// Where a tangent's shape differs from its primal's, and both shapes.
#[derive(Debug)]
pub struct Mismatch {
    path: String,
    primal: String,
    tangent: String,
}

impl Mismatch {
    #[cold]
    pub fn new(primal: impl Display, tangent: impl Display) -> Self {
        Mismatch { path: String::new(), primal: format!("{primal}"), tangent: format!("{tangent}") }
    }

    #[cold]
    pub(crate) fn lengths(primal: usize, tangent: usize) -> Self {
        Self::new(format_args!("length {primal}"), format_args!("length {tangent}"))
    }

    /// The same complaint, as the value that holds this one at `step` sees it.
    #[cold]
    pub fn within(self, step: impl Display) -> Self {
        Mismatch { path: format!("{step}{}", self.path), ..self }
    }
}

impl Display for Mismatch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Mismatch { path, primal, tangent } = self;
        write!(formatter, "`{path}` has {primal}, but its tangent has {tangent}")
    }
}
