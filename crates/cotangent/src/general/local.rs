//! State that belongs to the running thread.

/// Declares `fn $name(|state| ..)`, which lends the thread's own `$State`. The closure must not call it again.
///
/// Without `std` there are no threads to tell apart, so all callers share one state and an overlap is a panic.
macro_rules! local {
    ($(#[$doc:meta])* $visibility:vis fn $name:ident: $State:ty = $initial:expr;) => {
        $(#[$doc])*
        #[inline(always)]
        $visibility fn $name<R>(action: impl FnOnce(&mut $State) -> R) -> R {
            #[cfg(feature = "std")]
            {
                std::thread_local!(static STATE: core::cell::RefCell<$State> = const { core::cell::RefCell::new($initial) });
                // `LocalKey::with` is not inlined once it holds `action`, which slows the tape by half.
                let state = STATE.with(core::ptr::from_ref);
                // SAFETY: the state lives until this thread runs its destructors, which it cannot start during this call.
                action(&mut unsafe { &*state }.borrow_mut())
            }
            #[cfg(not(feature = "std"))]
            {
                static STATE: $crate::general::local::Exclusive<$State> = $crate::general::local::Exclusive::new($initial);
                STATE.with(action)
            }
        }
    };
}
pub(crate) use local;

#[cfg(not(feature = "std"))]
pub(crate) use exclusive::Exclusive;

#[cfg(not(feature = "std"))]
mod exclusive {
    use core::cell::UnsafeCell;
    use core::sync::atomic::{AtomicBool, Ordering};

    #[derive(Default)]
    pub(crate) struct Exclusive<T> {
        lent: AtomicBool,
        state: UnsafeCell<T>,
    }

    // SAFETY: `with` is the only way to the state, and `lent` admits one caller at a time.
    unsafe impl<T: Send> Sync for Exclusive<T> {}

    impl<T> Exclusive<T> {
        pub(crate) const fn new(state: T) -> Self {
            Self { lent: AtomicBool::new(false), state: UnsafeCell::new(state) }
        }

        pub(crate) fn with<R>(&self, action: impl FnOnce(&mut T) -> R) -> R {
            struct Loan<'a>(&'a AtomicBool);
            impl Drop for Loan<'_> {
                fn drop(&mut self) {
                    self.0.store(false, Ordering::Release);
                }
            }
            let lent = self.lent.swap(true, Ordering::Acquire);
            assert!(!lent, "without the `std` feature, only one thread at a time can use cotangent's tape");
            let _loan = Loan(&self.lent);
            // SAFETY: this call set `lent`, so no other reference to the state exists until `_loan` is dropped.
            action(unsafe { &mut *self.state.get() })
        }
    }
}
