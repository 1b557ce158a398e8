//! Automatic differentiation of ordinary `f64` and `f32` code on stable Rust.
