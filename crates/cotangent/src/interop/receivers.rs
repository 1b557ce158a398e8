//! A plain receiver of `map`, `fold` or `transpose`. Std's methods of those names take it, but a matrix's only borrow it.
//!
//! Method lookup tries a receiver by value first. So what std's methods are for is moved, and anything else is cloned.

/// `Kind` keeps the impls apart.
pub trait Consumed<Kind>: Sized {
    #[inline(always)]
    fn __receiver(self) -> Self {
        self
    }
}

impl<I: Iterator> Consumed<[(); 0]> for I {}
impl<T> Consumed<()> for Option<T> {}
impl<T, E> Consumed<()> for Result<T, E> {}
impl<T, const N: usize> Consumed<()> for [T; N] {}

pub trait Borrowed: Clone {
    #[inline(always)]
    fn __receiver(&self) -> Self {
        self.clone()
    }
}

impl<T: Clone> Borrowed for T {}
