//! What generated code needs. It can change in any release.

pub use crate::autodiff::steps as autodiff;
#[cfg(feature = "std")]
pub use crate::check::steps as check;
pub use crate::compiled::*;
pub use crate::general::*;
#[cfg(feature = "argmin")]
pub use crate::interop::argmin::steps as argmin;
pub use crate::interop::*;
pub use crate::matrix::steps as matrix;
pub use crate::params::*;
pub use crate::scalar::*;
pub use crate::special::outcome::Outcome;
pub use crate::tangent::*;
pub use crate::threads::Source;
pub use crate::{
    __ask_signatures as ask_signatures, __delegated as delegated, __lifted as lifted,
    __plain_argument as plain_argument, __plain_body as plain_body, __tangent_operators as tangent_operators,
    __twin_algebra as twin_algebra, __twin_argument as twin_argument, __unannotated as unannotated,
    __with_serde as with_serde, __within_tolerance as within_tolerance,
};
pub use alloc::boxed::Box;
pub use cotangent_macros::{differentiable_items, link, resolve_traits};

/// See Note [Naming the run-time crate] in the compiler.
#[cfg(not(doc))]
pub mod alias {
    pub use crate::__private as __cotangent;
}

#[cfg(feature = "mpi")]
pub mod mpi {
    pub use crate::mpi::twins::*;
}

pub mod checkpoint {
    pub use crate::checkpoint::*;
}

pub mod roots {
    pub use crate::roots::*;
}

pub mod rules {
    pub use crate::rules::*;
}
