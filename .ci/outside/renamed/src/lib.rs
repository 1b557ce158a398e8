//! A library that calls cotangent `ad`.
//!
//! ```
//! assert_eq!(ad::gradient!(renamed::square, 3.0), 6.0);
//! ```
#![deny(warnings)]

mod calls;
mod items;

pub use calls::check_every_macro;
pub use items::*;
