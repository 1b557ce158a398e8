//! Automatic differentiation of ordinary `f64` and `f32` code on stable Rust.
//!
//! Put [`#[differentiable]`](macro@differentiable) on the functions that you have, and
//! [`#[derive(Differentiable)]`](derive@Differentiable) on the types that hold their floats. Then ask for a derivative.
//!
//! ```
//! use cotangent::{Differentiable, differentiable, gradient};
//!
//! #[derive(Differentiable)]
//! struct Line {
//!     slope: f64,
//!     offset: f64,
//! }
//!
//! #[differentiable]
//! fn loss(line: &Line, data: &[(f64, f64)]) -> f64 {
//!     data.iter().map(|&(x, y)| (line.slope * x + line.offset - y).powi(2)).sum()
//! }
//!
//! let data = [(0.0, 1.0), (1.0, 3.0), (2.0, 5.0)];
//! let mut line = Line { slope: 0.0, offset: 0.0 };
//! for _ in 0..200 {
//!     let downhill = -gradient!(|line: &Line| loss(line, &data), &line);
//!     line.move_by(&(downhill * 0.1));
//! }
//! assert!((line.slope - 2.0).abs() < 1e-9 && (line.offset - 1.0).abs() < 1e-9);
//! ```
//!
//! A gradient has the shape of its argument: here it is a `LineTangent`, which the derive declares. What the closure
//! captures is constant. Passing a float that may have a derivative to a function without the attribute is a compile
//! error, unless [`stop_gradient`](fn@stop_gradient) makes it a constant. Only the path that the program took is differentiated.
//!
//! # Macros
//!
//! | To get | Write | With the value |
//! |---|---|---|
//! | A gradient | [`gradient!`] | [`value_and_gradient!`], [`gradient_into!`] |
//! | A gradient by [`Param`]s, wherever they are read | [`gradient!`] of [`params!`] | [`value_and_gradient!`] |
//! | The derivative by one float | [`derivative!`] | [`jvp!`] |
//! | A Jacobian times a vector, in forward mode | | [`jvp!`], [`pushforward!`] |
//! | A vector times a Jacobian, in reverse mode | | [`pullback!`] |
//! | A Hessian times a vector | [`hvp!`] | [`value_and_hvp!`], [`value_gradient_and_hvp!`] |
//! | A Jacobian | [`jacobian!`] | [`value_and_jacobian!`] |
//! | A Hessian | [`hessian!`] | [`value_and_hessian!`] |
//! | A sparse Jacobian | [`sparse_jacobian!`] | [`value_and_sparse_jacobian!`], [`sparse_jacobian_into!`] |
//! | A sparse Hessian | [`sparse_hessian!`] | [`value_and_sparse_hessian!`], [`sparse_hessian_into!`] |
//! | A comparison with finite differences | [`check_derivatives!`] | |
//! | An account of how a function is differentiated | [`explain!`] | |
//!
//! [`differentiable_items!`] annotates a whole file, and [`#[no_derivative]`](macro@no_derivative) marks what is constant.
//! [`#[autodiff_forward]`](macro@autodiff_forward), [`#[autodiff_reverse]`](macro@autodiff_reverse) and
//! [`#[autodiff]`](macro@autodiff) are nightly's attributes, on stable.
//!
//! # Features
//!
//! Only `std` is on by default.
//!
//! | Feature | Adds |
//! |---|---|
//! | `std` | [`Param`], [`check_derivatives!`], and a tape for each thread. Without it the crate needs only `alloc`. |
//! | `num-traits` | Derivatives of code that is generic over `Float` and that crate's other traits. |
//! | `approx` | The same for the traits of `approx`. |
//! | `nalgebra` | Its matrices, vectors and geometry in differentiated code, and conversions from [`Matrix`]. |
//! | `ndarray` | Its arrays in differentiated code, and conversions from [`Matrix`]. |
//! | `num-complex` | `Complex` in differentiated code. |
//! | `faer` | Conversions from [`Matrix`] and [`SparseMatrix`] to its matrices. |
//! | `argmin` | `argmin_problem!`, which hands a function and its derivatives to its solvers. |
//! | `serde` | `Serialize` and `Deserialize` for tangents and matrices. |
//! | `rayon` | Derivatives of its parallel iterators, which run in parallel too. |
//! | `mpi` | The module `mpi`: derivatives of programs that run on several ranks. |
#![no_std]
#![cfg_attr(doc, warn(missing_docs))]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

// Note [Compiled on use]: functions that few programs call, as in `check/`, `matrix/`, `params/` and `roots/`, are
// `#[inline]` however large, so that only those programs compile them. That halves the release build of this crate.

// Rustdoc sees this as private, so that its lints hold the interface and not all the machinery behind it.
#[cfg(doc)]
mod __private;
#[cfg(not(doc))]
#[doc(hidden)]
pub mod __private;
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
#[cfg(feature = "argmin")]
pub use interop::argmin::ArgminProblem;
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

#[cfg(doctest)]
#[doc = include_str!("../docs/derivatives.md")]
struct Derivatives;

#[cfg(doctest)]
#[doc = include_str!("../docs/nesting.md")]
struct Nesting;

#[cfg(doctest)]
#[doc = include_str!("../docs/matrices.md")]
struct Matrices;

#[cfg(doctest)]
#[doc = include_str!("../docs/tangents.md")]
struct Tangents;

#[cfg(doctest)]
#[doc = include_str!("../docs/coming-from.md")]
struct ComingFrom;

#[cfg(doctest)]
#[doc = include_str!("../docs/autodiff.md")]
struct Autodiff;

#[cfg(doctest)]
#[doc = include_str!("../docs/compiled.md")]
struct Compiled;

#[cfg(all(doctest, feature = "std"))]
#[doc = include_str!("../docs/params.md")]
struct ImplicitParameters;

#[cfg(doctest)]
#[doc = include_str!("../docs/special.md")]
struct Special;

#[cfg(doctest)]
#[doc = include_str!("../docs/rules.md")]
struct Rules;

#[cfg(doctest)]
#[doc = include_str!("../docs/checking.md")]
struct Checking;

#[cfg(all(doctest, feature = "rayon"))]
#[doc = include_str!("../docs/scale.md")]
struct Scale;

#[cfg(all(doctest, feature = "num-traits"))]
#[doc = include_str!("../docs/interop.md")]
struct Interop;

#[cfg(all(doctest, feature = "argmin"))]
#[doc = include_str!("../docs/optimisers.md")]
struct Optimisers;

#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/tutorial.md")]
struct Tutorial;
