//! Tangents and their algebra, as a user meets them. Generated code must raise no warning here.
#![cfg_attr(not(feature = "serde"), forbid(unused))]

mod basics;
mod declarations;
mod differentiated;
mod laws;
mod moving;
mod shapes;
