//! The steps of the functions that `#[autodiff]` and its kin generate.
//!
//! Note [Shadows]: a shadow has its primal's type, where a tangent has a type of its own, and it may be longer. So a
//! [`Shadow`] is a flat copy of its numbers, with the positions of those that stand for a float of the primal. As in
//! Note [Nesting], the steps take plain values with their `Parts`, and so serve a generated function and its twin alike.

mod attributes;
mod forward;
mod reverse;
mod shadow;

pub use attributes::{autodiff, autodiff_forward, autodiff_reverse};

pub mod steps {
    pub use super::forward::{Lanes, Unchanged, tangent};
    pub use super::reverse::{apart, gradient, seed};
    pub use super::shadow::Shadow;
}

/// See Note [Two bodies] in the compiler.
#[doc(hidden)]
#[macro_export]
macro_rules! __plain_body {
    ($plain:tt $($twin:tt)*) => {
        $plain
    };
}
