//! `#[autodiff]`, `#[autodiff_forward]` and `#[autodiff_reverse]`.
#![deny(unused, missing_docs)]

#[path = "../compiled/allocations.rs"]
mod allocations;
mod compiled;
mod contract;
pub mod items;
mod orders;
mod shadows;
mod signatures;

/// The message with which `action` panics.
fn complaint(action: impl FnOnce()) -> String {
    let payload = std::panic::catch_unwind(std::panic::AssertUnwindSafe(action)).expect_err("it panics");
    payload.downcast_ref::<String>().cloned().unwrap_or_else(|| payload.downcast_ref::<&str>().unwrap().to_string())
}
