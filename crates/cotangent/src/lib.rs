//! Automatic differentiation of ordinary `f64` and `f32` code on stable Rust.
#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod compiled;
mod general;
mod scalar;

/// What generated code needs. It can change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::compiled::*;
    pub use crate::general::*;
    pub use crate::scalar::*;
}
