//! Jacobians and sparse Hessians, against closed forms. Generated code must raise no warning here.
#![forbid(unused)]

mod dense;
mod sparse;
