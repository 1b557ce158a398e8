//! Implicit parameters: values with an identity, whose gradients are asked for by that and not by position.
//!
//! Note [A parameter has no twin]: a `Param<T>` is the same type in plain and differentiated code, so it can be reached
//! from anywhere without a conversion. The running derivative call keeps the twin of its *value*, in `frames`. What
//! `read` and `write` return turns into that twin on entering differentiated code, like any plain result. If plain code
//! looks inside it first, a derivative would be lost, and it panics.

mod assignee;
mod captured;
mod scope;
mod stray;

pub use assignee::{Assignee, OtherAssignee};
#[cfg(feature = "rayon")]
pub(crate) use calls::{Calls, Loan};
pub(crate) use captured::Captured;
pub use scope::{Cut, Scope};
pub use stray::Stray;

#[cfg(feature = "std")]
mod any_param;
#[cfg(feature = "std")]
mod any_tangent;
#[cfg(feature = "std")]
mod arithmetic;
#[cfg(feature = "std")]
mod calls;
#[cfg(feature = "std")]
mod derivative;
#[cfg(feature = "std")]
mod frames;
#[cfg(feature = "std")]
mod grads;
#[cfg(feature = "std")]
mod guards;
#[cfg(feature = "std")]
mod listed;
#[cfg(feature = "std")]
mod param;
#[cfg(feature = "std")]
mod set;
#[cfg(feature = "std")]
mod values;

#[cfg(feature = "std")]
pub use {
    any_param::{AnyParam, AsParam, ParamValue},
    any_tangent::AnyTangent,
    grads::Grads,
    guards::{Reading, TwinReading, TwinWriting, Writing},
    listed::{AsParams, Listed},
    param::Param,
    set::Params,
};
