//! Jacobians and sparse Hessians, against closed forms. Generated code must raise no warning here.
#![cfg_attr(not(feature = "serde"), forbid(unused))]

mod dense;
mod sparse;
