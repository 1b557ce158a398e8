//! The compiler behind cotangent's macros: tokens in, tokens out.
pub mod ir;
