//! The cells in which a call macro's closure keeps the twins of its captures.

use core::cell::OnceCell;

pub trait Once<T> {
    fn get(&self) -> Option<&T>;
    fn set(&self, value: T) -> Result<(), T>;
    fn get_or_init(&self, make: impl FnOnce() -> T) -> &T;
}

macro_rules! once {
    ($Cell:ty) => {
        impl<T> Once<T> for $Cell {
            #[inline(always)]
            fn get(&self) -> Option<&T> {
                <$Cell>::get(self)
            }

            #[inline(always)]
            fn set(&self, value: T) -> Result<(), T> {
                <$Cell>::set(self, value)
            }

            #[inline(always)]
            fn get_or_init(&self, make: impl FnOnce() -> T) -> &T {
                <$Cell>::get_or_init(self, make)
            }
        }
    };
}

once!(OnceCell<T>);
#[cfg(feature = "std")]
once!(std::sync::OnceLock<T>);

/// A cell for the same type that threads can share, which costs more to fill.
#[cfg(feature = "std")]
pub fn shared_cell<T>(_: OnceCell<T>) -> std::sync::OnceLock<T> {
    std::sync::OnceLock::new()
}

#[cfg(not(feature = "std"))]
pub fn shared_cell<T>(cell: OnceCell<T>) -> OnceCell<T> {
    cell
}
