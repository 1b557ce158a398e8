//! Derivatives of derivatives, against closed forms. Generated code must raise no warning here.
#![cfg_attr(not(feature = "serde"), forbid(unused))]

mod captures;
mod levels;
mod steps;
mod together;
