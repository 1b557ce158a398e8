//! The complaint about a tangent or a flat copy that does not fit its value.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use core::fmt::{self, Display};

/// A tangent or a flat copy does not fit a value, or the value's constructor refused the result.
///
/// It names the path to the place, and what stands there on each side.
///
/// ```
/// use cotangent::Differentiable;
///
/// let error = (0.0, vec![1.0, 2.0]).try_move_by(&(0.0, vec![1.0])).unwrap_err();
/// assert_eq!(error.to_string(), "`.1` has length 2, but its tangent has length 1");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShapeError(Box<Complaint>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Complaint {
    path: String,
    /// The rest of a sentence that starts with the path.
    predicate: String,
}

impl ShapeError {
    #[cold]
    pub(crate) fn saying(predicate: impl Display) -> Self {
        ShapeError(Box::new(Complaint { path: String::new(), predicate: format!("{predicate}") }))
    }

    #[cold]
    pub(crate) fn new(primal: impl Display, tangent: impl Display) -> Self {
        Self::saying(format_args!("has {primal}, but its tangent has {tangent}"))
    }

    #[cold]
    pub(crate) fn lengths(primal: usize, tangent: usize) -> Self {
        Self::new(format_args!("length {primal}"), format_args!("length {tangent}"))
    }

    #[cold]
    pub(crate) fn flat_lengths(floats: usize, flat: usize) -> Self {
        Self::saying(format_args!("has a flat length of {floats}, but the slice has length {flat}"))
    }

    /// The same complaint, as the value that holds this one at `step` sees it.
    #[cold]
    pub(crate) fn within(mut self, step: impl Display) -> Self {
        self.0.path = format!("{step}{}", self.0.path);
        self
    }

    /// The way from the whole value to the place, which is empty for the value itself.
    ///
    /// ```
    /// use cotangent::Differentiable;
    ///
    /// assert_eq!([None::<f64>].try_move_by(&[Some(1.0)]).unwrap_err().path(), "[0]");
    /// ```
    pub fn path(&self) -> &str {
        &self.0.path
    }
}

impl Display for ShapeError {
    #[inline]
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            Complaint { path, predicate } if path.is_empty() => write!(formatter, "the value {predicate}"),
            Complaint { path, predicate } => write!(formatter, "`{path}` {predicate}"),
        }
    }
}

impl core::error::Error for ShapeError {}

/// `ShapeError::within` for the derive, since a public method would stay for ever.
#[cold]
pub fn error_within(error: ShapeError, step: impl Display) -> ShapeError {
    error.within(step)
}

/// Whether a tangent fits.
pub type Fits = Result<(), ShapeError>;

/// For the operations that panic on a wrong shape.
#[inline]
#[track_caller]
pub(crate) fn fitting<T>(result: Result<T, ShapeError>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}
