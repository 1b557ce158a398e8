//! Memory that a thread keeps between derivatives, one value of each type.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;
use core::ops::{Deref, DerefMut};

use super::local::local;

local! {
    fn with_kept: Vec<Box<dyn Any + Send>> = Vec::new();
}

/// The thread's `T` as its last user left it, or a new one if that is in use. It goes back when this is dropped.
pub(crate) struct Warm<T: Any + Send>(Option<Box<T>>);

impl<T: Any + Send + Default> Warm<T> {
    pub(crate) fn take() -> Self {
        let kept = with_kept(|kept| kept.iter().position(|each| each.is::<T>()).map(|at| kept.swap_remove(at)));
        Warm(Some(kept.and_then(|kept| kept.downcast().ok()).unwrap_or_default()))
    }
}

impl<T: Any + Send> Drop for Warm<T> {
    fn drop(&mut self) {
        with_kept(|kept| {
            if !kept.iter().any(|each| each.is::<T>()) {
                kept.extend(self.0.take().map(|value| value as Box<dyn Any + Send>));
            }
        });
    }
}

const HELD: &str = "only `drop` takes the value";

impl<T: Any + Send> Deref for Warm<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.0.as_ref().expect(HELD)
    }
}

impl<T: Any + Send> DerefMut for Warm<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.0.as_mut().expect(HELD)
    }
}
