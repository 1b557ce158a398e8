//! `#[autodiff]`, `#[autodiff_forward]` and `#[autodiff_reverse]`.
#![deny(unused, missing_docs)]

#[path = "../common/allocations.rs"]
mod allocations;
mod compiled;
mod contract;
pub mod items;
mod orders;
#[path = "../common/panics.rs"]
mod panics;
mod shadows;
mod signatures;

/// The message with which `action` panics.
fn complaint(action: impl FnOnce()) -> String {
    panics::outcome(action).expect_err("it panics")
}
