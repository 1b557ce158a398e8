//! The compiler behind cotangent's macros: tokens in, tokens out.
pub mod analysis;
pub mod emit;
pub mod ir;
pub mod optimise;
pub mod pipeline;
pub mod reverse;
pub mod simplify;
