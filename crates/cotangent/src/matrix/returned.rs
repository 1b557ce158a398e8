//! A matrix macro gives a `Result` if its function does.

use core::convert::Infallible;

/// What the function returned, which may be a `Result`. See Note [Probes].
pub struct Returned<T>(pub T);

pub struct Fallible;
pub struct Certain;

impl<T, E> Returned<Result<T, E>> {
    #[inline(always)]
    pub fn or_error(self) -> (Fallible, Result<T, E>) {
        (Fallible, self.0)
    }
}

pub trait WithoutError<T> {
    fn or_error(self) -> (Certain, Result<T, Infallible>);
}

impl<T> WithoutError<T> for Returned<T> {
    #[inline(always)]
    fn or_error(self) -> (Certain, Result<T, Infallible>) {
        (Certain, Ok(self.0))
    }
}

impl Fallible {
    #[inline(always)]
    pub fn outcome<T, E>(self, result: Result<T, E>) -> Result<T, E> {
        result
    }
}

impl Certain {
    #[inline(always)]
    pub fn outcome<T, E>(self, result: Result<T, E>) -> T {
        result.unwrap_or_else(|_| unreachable!("`or_error` gives no error"))
    }
}
