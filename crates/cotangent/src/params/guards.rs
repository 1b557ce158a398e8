//! What `read` and `write` return, and what that becomes in a twin. See Note [A parameter has no twin].

use core::fmt::{self, Debug, Display};
use core::ops::{Deref, DerefMut};
use std::{sync::Arc, thread};

use super::ParamValue;
use super::derivative::{Derivative, separate};
use super::frames;
use super::param::{Shared, Turn, Version};
use crate::general::Lift;
use crate::scalar::Mode;
use crate::tangent::{Differentiable, Lower};

/// The value that a [`Param`](crate::Param) had when it was read.
///
/// # Panics
///
/// On dereferencing it in code without `#[differentiable]` while its derivative is being taken. Printing it is safe.
///
/// ```
/// let reading = cotangent::Param::new(vec![1.0, 2.0]).read();
/// assert_eq!((reading.len(), format!("{reading:?}").as_str()), (2, "[1.0, 2.0]"));
/// ```
pub struct Reading<T> {
    pub(super) shared: Arc<Shared<T>>,
    pub(super) version: Version<T>,
}

impl<T> Deref for Reading<T> {
    type Target = T;

    #[inline]
    #[track_caller]
    fn deref(&self) -> &T {
        frames::assert_constant(&self.shared.identity);
        &self.version.value
    }
}

/// A change to a [`Param`](crate::Param), which takes effect when this is dropped.
///
/// ```
/// let weights = cotangent::Param::new(vec![1.0]);
/// let mut change = weights.write();
/// change.push(2.0);
/// assert_eq!(*weights.read(), [1.0]);
/// drop(change);
/// assert_eq!(*weights.read(), [1.0, 2.0]);
/// ```
pub struct Writing<'a, T: ParamValue> {
    turn: Turn<'a, T>,
    before: Reading<T>,
    /// Made at the first change, which differentiated code makes to a twin instead.
    copy: Option<T>,
    began_in_a_panic: bool,
}

impl<'a, T: ParamValue> Writing<'a, T> {
    pub(super) fn new(turn: Turn<'a, T>, before: Reading<T>) -> Self {
        Writing { turn, before, copy: None, began_in_a_panic: thread::panicking() }
    }

    fn finish(&self, (value, derivative): (T, Option<Derivative>)) {
        if self.began_in_a_panic || !thread::panicking() {
            self.turn.store(value, derivative);
        }
    }
}

impl<T: ParamValue> Deref for Writing<'_, T> {
    type Target = T;

    #[track_caller]
    fn deref(&self) -> &T {
        match &self.copy {
            Some(copy) => copy,
            None => &self.before,
        }
    }
}

impl<T: ParamValue> DerefMut for Writing<'_, T> {
    #[track_caller]
    fn deref_mut(&mut self) -> &mut T {
        match &mut self.copy {
            Some(copy) => copy,
            none => none.insert(T::__copy(&self.before)),
        }
    }
}

impl<T: ParamValue> Drop for Writing<'_, T> {
    fn drop(&mut self) {
        if let Some(copy) = self.copy.take() {
            self.finish((copy, None));
        }
    }
}

/// It is not `Clone`, so that `read().clone()` copies the value as it does in plain code.
pub struct TwinReading<V>(Arc<V>);

impl<V> Deref for TwinReading<V> {
    type Target = V;

    #[inline]
    fn deref(&self) -> &V {
        &self.0
    }
}

impl<T: Differentiable + 'static> Lift<Reading<T>> {
    #[track_caller]
    pub fn data<M: Mode>(self) -> Lift<TwinReading<T::Twin<M>>> {
        Lift(TwinReading(frames::shared_twin::<T, M>(&self.0)))
    }
}

pub struct TwinWriting<'a, T: ParamValue, V> {
    plain: Writing<'a, T>,
    /// Present until this is dropped.
    twin: Option<V>,
    separate: fn(V) -> (T, Option<Derivative>),
}

const PRESENT: &str = "the twin is taken only on dropping";

impl<T: ParamValue, V> Deref for TwinWriting<'_, T, V> {
    type Target = V;

    fn deref(&self) -> &V {
        self.twin.as_ref().expect(PRESENT)
    }
}

impl<T: ParamValue, V> DerefMut for TwinWriting<'_, T, V> {
    fn deref_mut(&mut self) -> &mut V {
        self.twin.as_mut().expect(PRESENT)
    }
}

impl<T: ParamValue, V> Drop for TwinWriting<'_, T, V> {
    fn drop(&mut self) {
        self.plain.finish((self.separate)(self.twin.take().expect(PRESENT)));
    }
}

impl<'a, T: ParamValue> Lift<Writing<'a, T>> {
    #[track_caller]
    pub fn data<M: Mode>(self) -> Lift<TwinWriting<'a, T, T::Twin<M>>>
    where
        T::Twin<M>: Lower<M, Plain = T>,
    {
        let mut plain = self.0;
        let twin = match plain.copy.take() {
            Some(changed) => changed.__twin(&mut crate::tangent::Constants::default()),
            None => frames::own_twin::<T, M>(&plain.before),
        };
        Lift(TwinWriting { plain, twin: Some(twin), separate: separate::<M, _> })
    }
}

macro_rules! printing {
    ($([$($generics:tt)*] $Guard:ty, |$this:ident| $value:expr;)*) => {$(
        printing!(@one Debug [$($generics)*] $Guard, |$this| $value);
        printing!(@one Display [$($generics)*] $Guard, |$this| $value);
    )*};
    (@one $Trait:ident [$($generics:tt)*] $Guard:ty, |$this:ident| $value:expr) => {
        impl<$($generics)*> $Trait for $Guard where V: $Trait {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                let $this = self;
                $Trait::fmt($value, formatter)
            }
        }
    };
}
printing! {
    [V] Reading<V>, |this| &this.version.value;
    [V: ParamValue] Writing<'_, V>, |this| this.copy.as_ref().unwrap_or(&this.before.version.value);
    [V] TwinReading<V>, |this| &**this;
    [T: ParamValue, V] TwinWriting<'_, T, V>, |this| &**this;
}
