//! Which derivative calls are running on this thread. This counting is all that code without a `Param` does for them.

use core::marker::PhantomData;

#[cfg(feature = "std")]
std::thread_local! {
    /// How many derivative calls are running, one inside the other.
    pub(super) static LEVEL: core::cell::Cell<usize> = const { core::cell::Cell::new(0) };
    /// How many of those, from the outermost, are running code whose derivative the user has cut.
    pub(super) static CUT: core::cell::Cell<usize> = const { core::cell::Cell::new(0) };
    /// How many of those, from the outermost, have a frame.
    pub(super) static FRAMED: core::cell::Cell<usize> = const { core::cell::Cell::new(0) };
}

/// Lives while a derivative call runs its function.
pub struct Scope(PhantomData<*const ()>);

impl Scope {
    #[inline]
    pub fn enter() -> Self {
        #[cfg(feature = "std")]
        LEVEL.set(LEVEL.get() + 1);
        Scope(PhantomData)
    }

    #[inline]
    pub fn leave(self) {}
}

#[cfg(feature = "std")]
impl Drop for Scope {
    #[inline]
    fn drop(&mut self) {
        let level = LEVEL.replace(LEVEL.get() - 1);
        if FRAMED.get() >= level {
            super::frames::close(level);
        }
    }
}

/// Lives while code runs whose result the user has made a constant. To that code every `Param` is one too.
pub struct Cut {
    #[cfg(feature = "std")]
    before: usize,
}

impl Cut {
    #[inline(always)]
    pub fn enter() -> Self {
        Cut {
            #[cfg(feature = "std")]
            before: CUT.replace(LEVEL.get()),
        }
    }

    /// `Cut::enter().leave(code)` keeps the temporaries of `code` alive, which a block would not.
    #[inline(always)]
    pub fn leave<T>(self, result: T) -> T {
        result
    }
}

#[cfg(feature = "std")]
impl Drop for Cut {
    #[inline(always)]
    fn drop(&mut self) {
        CUT.set(self.before);
    }
}
