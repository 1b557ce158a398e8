//! `nalgebra`'s types in differentiated code. Their twins are the same types with [`Num`](crate::scalar::Num) entries.

mod conversions;
mod field;
mod matrices;
mod rules;
mod scaling;
