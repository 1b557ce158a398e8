//! Lets a caller that has another mode to try give up on one that a rule does not give.

#[cfg(all(feature = "std", panic = "unwind"))]
pub(crate) use unwinding::*;

#[cfg(all(feature = "std", panic = "unwind"))]
mod unwinding {
    use alloc::boxed::Box;
    use core::cell::Cell;
    use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

    struct Declined;

    std::thread_local! {
        static MAY_DECLINE: Cell<bool> = const { Cell::new(false) };
    }

    /// Called before the panic for a mode that a rule does not give. It ends the innermost attempt without a message.
    pub(crate) fn decline_mode() {
        if MAY_DECLINE.get() {
            resume_unwind(Box::new(Declined));
        }
    }

    #[cfg(feature = "rayon")]
    pub(crate) fn replace_may_decline(may_decline: bool) -> bool {
        MAY_DECLINE.replace(may_decline)
    }

    #[inline]
    pub(crate) fn unless_declined<R>(attempt: impl FnOnce() -> R) -> Option<R> {
        let before = MAY_DECLINE.replace(true);
        let ending = catch_unwind(AssertUnwindSafe(attempt));
        MAY_DECLINE.set(before);
        match ending {
            Ok(result) => Some(result),
            Err(panic) if panic.is::<Declined>() => None,
            Err(panic) => resume_unwind(panic),
        }
    }
}

#[cfg(not(all(feature = "std", panic = "unwind")))]
pub(crate) fn decline_mode() {}

#[cfg(all(feature = "rayon", not(panic = "unwind")))]
pub(crate) fn replace_may_decline(_: bool) -> bool {
    false
}

/// Nothing can be abandoned without unwinding, so the rule's panic stands.
#[cfg(not(all(feature = "std", panic = "unwind")))]
pub(crate) fn unless_declined<R>(attempt: impl FnOnce() -> R) -> Option<R> {
    Some(attempt())
}
