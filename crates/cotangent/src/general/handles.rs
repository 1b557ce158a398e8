//! How a twin finds the twin of a free function that it calls.

/// A function's macro cannot name its own module, so it carries a key, and inference finds the twin from that.
pub struct Key<const K: u64>;

pub trait Registered<Handle> {
    const HANDLE: Handle;
}

/// Panics unless the function that a twin calls is the one whose macro it found.
#[inline(always)]
#[track_caller]
pub fn assert_same_function<A: 'static, B: 'static>(_: &A, _: &B, name: &str) {
    if core::any::TypeId::of::<A>() != core::any::TypeId::of::<B>() {
        panic!("a function without `#[differentiable]` hides the annotated `{name}`; rename one of them");
    }
}
