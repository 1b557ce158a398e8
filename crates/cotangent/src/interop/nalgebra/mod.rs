//! `nalgebra`'s types in differentiated code. Their twins are the same types with [`Num`](crate::scalar::Num) entries.

mod borrowed;
mod conversions;
#[cfg(feature = "std")]
mod exponential;
mod field;
mod geometry;
pub mod inference;
mod matrices;
mod mended;
mod mending;
mod rotations;
mod rules;
mod scaling;
mod series;
mod spectra;
