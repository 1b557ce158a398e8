//! Automatic differentiation of ordinary `f64` and `f32` code on stable Rust.
#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod autodiff;
#[cfg(feature = "std")]
mod check;
mod checkpoint;
mod compiled;
mod general;
mod interop;
mod macros;
mod matrix;
#[cfg(feature = "mpi")]
pub mod mpi;
mod params;
mod roots;
mod rules;
mod scalar;
pub mod special;
mod tangent;
mod threads;

#[doc(hidden)]
pub use __stop_gradient as stop_gradient;
#[doc(hidden)]
pub use __tangent as Tangent;
pub use autodiff::{autodiff, autodiff_forward, autodiff_reverse};
pub use compiled::{Explanation, Tier};
pub use general::stop_gradient;
pub use macros::*;
pub use matrix::{Matrix, SparseMatrix};
#[cfg(feature = "std")]
pub use params::{AnyParam, AnyTangent, Grads, Param, ParamValue, Params, Reading, Writing};
pub use tangent::{Differentiable, NoTangent, ShapeError, Tangent, TangentVector};
#[cfg(feature = "std")]
pub use {
    check::{CheckReport, Hazard},
    scalar::watch::HazardKind,
};

/// What generated code needs. It can change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::autodiff::steps as autodiff;
    #[cfg(feature = "std")]
    pub use crate::check::steps as check;
    pub use crate::compiled::*;
    pub use crate::general::*;
    pub use crate::interop::*;
    pub use crate::matrix::steps as matrix;
    pub use crate::params::*;
    pub use crate::scalar::*;
    pub use crate::tangent::*;
    pub use crate::threads::Source;
    pub use crate::{
        __ask_signatures as ask_signatures, __delegated as delegated, __lifted as lifted,
        __plain_argument as plain_argument, __plain_body as plain_body, __tangent_operators as tangent_operators,
        __twin_algebra as twin_algebra, __twin_argument as twin_argument, __unannotated as unannotated,
        __within_tolerance as within_tolerance,
    };
    pub use alloc::boxed::Box;
    pub use cotangent_macros::{differentiable_items, link, resolve_traits};

    /// See Note [Naming the run-time crate] in the compiler.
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
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/derivatives.md")]
struct Derivatives;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/nesting.md")]
struct Nesting;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/matrices.md")]
struct Matrices;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/tangents.md")]
struct Tangents;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/coming-from.md")]
struct ComingFrom;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/autodiff.md")]
struct Autodiff;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/compiled.md")]
struct Compiled;

#[cfg(all(doctest, feature = "std"))]
#[doc = include_str!("../../../docs/params.md")]
struct ImplicitParameters;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rules.md")]
struct Rules;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/checking.md")]
struct Checking;

#[cfg(all(doctest, feature = "rayon"))]
#[doc = include_str!("../../../docs/scale.md")]
struct Scale;

#[cfg(all(doctest, feature = "num-traits"))]
#[doc = include_str!("../../../docs/interop.md")]
struct Interop;

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/tutorial.md")]
struct Tutorial;
