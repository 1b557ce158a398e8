//! Giving a value new floats, all of them or none. See Note [Walks].

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::{self, Vec};
use core::convert::Infallible;
use core::fmt::{Debug, Display};

use super::{Differentiable, Fits, Memo, ShapeError};

/// The new floats, one for each first place.
#[derive(Default)]
pub struct Mover {
    floats: vec::IntoIter<f64>,
    pub(crate) memo: Memo,
    /// Takes back the writes to shared cells. They cannot wait, because a constructor further out must see them.
    pub(crate) undo: Vec<Box<dyn FnOnce()>>,
}

impl Mover {
    /// A mover without floats leaves each as it is, and so makes a copy.
    #[inline]
    pub(crate) fn next(&mut self) -> Option<f64> {
        self.floats.next()
    }
}

impl Drop for Mover {
    #[inline]
    fn drop(&mut self) {
        self.undo.drain(..).rev().for_each(|undo| undo());
    }
}

/// Only a constructor can fail, so only a value that has one is built aside first.
pub(crate) fn assign<T: Differentiable + ?Sized>(value: &mut T, floats: Vec<f64>, has_constructor: bool) -> Fits {
    let mut mover = Mover { floats: floats.into_iter(), memo: Memo::new(), undo: Vec::new() };
    if has_constructor { value.__replace(&mut mover) } else { value.__update(&mut mover) }?;
    mover.undo.clear();
    Ok(())
}

/// Gives a shadow new floats. They are derivatives, so they do not go through its type's constructor.
#[track_caller]
pub(crate) fn overwrite<T: Differentiable + ?Sized>(shadow: &mut T, floats: Vec<f64>) {
    super::fitting(assign(shadow, floats, false));
}

/// Assigns the result of `__rebuilt`, to unsized types too.
pub trait Replace {
    #[doc(hidden)]
    fn __replace(&mut self, mover: &mut Mover) -> Fits;
}

#[diagnostic::do_not_recommend]
impl<T: Differentiable> Replace for T {
    fn __replace(&mut self, mover: &mut Mover) -> Fits {
        self.__rebuilt(mover).map(|moved| *self = moved)
    }
}

impl<T: Differentiable> Replace for [T] {
    fn __replace(&mut self, mover: &mut Mover) -> Fits {
        let mut moved: Vec<T> = rebuilt_each(&*self, mover)?;
        self.swap_with_slice(&mut moved);
        Ok(())
    }
}

impl Replace for str {
    fn __replace(&mut self, _: &mut Mover) -> Fits {
        Ok(())
    }
}

pub(crate) fn rebuilt_each<'a, T: Differentiable + 'a, C: FromIterator<T>>(
    items: impl IntoIterator<Item = &'a T>,
    mover: &mut Mover,
) -> Result<C, ShapeError> {
    let rebuilt =
        |(index, item): (usize, &T)| item.__rebuilt(mover).map_err(|error| error.within(format_args!("[{index}]")));
    items.into_iter().enumerate().map(rebuilt).collect()
}

/// What the function in `#[tangent(construct = ..)]` may return.
#[diagnostic::on_unimplemented(
    message = "a constructor of `{T}` cannot return `{Self}`",
    note = "return `Self`, `Option<Self>` or `Result<Self, _>`"
)]
pub trait Constructed<T> {
    type Error;
    fn outcome(self) -> Result<T, Self::Error>;
}

impl<T> Constructed<T> for T {
    type Error = Infallible;

    fn outcome(self) -> Result<T, Infallible> {
        Ok(self)
    }
}

impl<T> Constructed<T> for Option<T> {
    type Error = &'static str;

    fn outcome(self) -> Result<T, &'static str> {
        self.ok_or("it returned `None`")
    }
}

impl<T, E> Constructed<T> for Result<T, E> {
    type Error = E;

    fn outcome(self) -> Self {
        self
    }
}

/// A constructor's error, put in the best words that it has. See Note [Probes].
pub struct Refusal<E>(pub E);

impl<E: Display> Refusal<E> {
    pub fn __reason(self) -> String {
        format!("{}", self.0)
    }
}

pub trait DebugReason {
    fn __reason(self) -> String;
}

impl<E: Debug> DebugReason for Refusal<E> {
    fn __reason(self) -> String {
        format!("{:?}", self.0)
    }
}

impl<E> DebugReason for &Refusal<E> {
    fn __reason(self) -> String {
        "it returned an error".into()
    }
}

#[cold]
pub fn refused_by(constructor: &str, reason: String) -> ShapeError {
    ShapeError::saying(format_args!("was refused by `{constructor}`: {reason}"))
}
