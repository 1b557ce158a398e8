//! Implicit parameters, as a user meets them. Generated code must raise no warning here.
#![cfg(feature = "std")]
#![cfg_attr(not(feature = "serde"), forbid(unused))]

mod assigning;
mod collections;
mod nesting;
mod plain_code;
mod reaching;
mod threads;
