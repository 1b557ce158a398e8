//! A parameter, and the cell that its clones share.

use core::fmt::{self, Debug, Display};
use core::hash::{Hash, Hasher};
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};
use std::thread::{self, ThreadId};
use std::vec::Vec;

use super::derivative::{Derivative, take_pending};
use super::frames;
use super::{ParamValue, Reading, Writing};
use crate::Differentiable;
use crate::threads::lock;

/// A value whose gradient is asked for by identity, however the program reaches it.
///
/// A clone is the same parameter, and `==` compares identities. As an argument or a field it has no tangent: list it in
/// [`params!`](crate::params) to get its gradient.
///
/// ```
/// use cotangent::{Param, gradient, params};
///
/// let weights = Param::new(vec![1.0, 2.0]);
/// let grads = gradient!(|| weights.read().iter().map(|w| w * w).sum::<f64>(), &params![weights]);
/// assert_eq!(grads[&weights], [2.0, 4.0]);
/// ```
pub struct Param<T>(pub(super) Arc<Shared<T>>);

pub(super) struct Shared<T> {
    pub(super) identity: Identity,
    /// Locked only to copy or replace the pointer, so no reader holds a writer up.
    current: RwLock<Version<T>>,
    /// Held from the start of a change to its end, so that two threads' changes both count.
    turn: Mutex<()>,
    writer: Mutex<Option<ThreadId>>,
    /// The values that derivative calls are holding on to, once for each.
    watched: Mutex<Vec<Version<T>>>,
}

pub(super) struct Identity {
    /// Never used twice, unlike an address.
    pub(super) id: usize,
    /// How many derivative calls, on any thread, hold a derivative for the value.
    pub(super) watchers: AtomicUsize,
}

/// One of the values that a parameter has had.
pub(super) struct Version<T> {
    pub(super) number: u64,
    pub(super) value: Arc<T>,
}

impl<T> Clone for Version<T> {
    fn clone(&self) -> Self {
        Version { number: self.number, value: self.value.clone() }
    }
}

impl<T> Shared<T> {
    pub(super) fn current(&self) -> Version<T> {
        self.current.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(super) fn watched(&self, number: u64) -> Version<T> {
        let found = lock(&self.watched).iter().find(|version| version.number == number).cloned();
        found.expect("a value is watched while it has a derivative")
    }

    #[track_caller]
    pub(super) fn take_turn(self: &Arc<Self>) -> Turn<'_, T> {
        let me = Some(thread::current().id());
        let is_mine = *lock(&self.writer) == me;
        assert!(!is_mine, "this `Param` is being changed already: drop the result of its `write()` first");
        let held = lock(&self.turn);
        *lock(&self.writer) = me;
        Turn { shared: self, _held: held }
    }
}

/// While this lives, a derivative call holds a derivative for one value of a parameter.
pub(super) struct Watched<T>(Arc<Shared<T>>, Version<T>);

impl<T> Watched<T> {
    pub(super) fn new(shared: &Arc<Shared<T>>, version: &Version<T>) -> Self {
        shared.identity.watchers.fetch_add(1, Relaxed);
        lock(&shared.watched).push(version.clone());
        Watched(shared.clone(), version.clone())
    }
}

impl<T> Drop for Watched<T> {
    fn drop(&mut self) {
        self.0.identity.watchers.fetch_sub(1, Relaxed);
        let mut watched = lock(&self.0.watched);
        let position = watched.iter().position(|version| version.number == self.1.number);
        watched.swap_remove(position.expect("`new` put it there"));
    }
}

/// The right to replace a parameter's value.
pub(super) struct Turn<'a, T> {
    shared: &'a Arc<Shared<T>>,
    _held: MutexGuard<'a, ()>,
}

impl<T: 'static> Turn<'_, T> {
    #[track_caller]
    pub(super) fn store(&self, value: T, derivative: Option<Derivative>) {
        let version = Version { number: self.shared.current().number + 1, value: Arc::new(value) };
        frames::assign(self.shared, &version, derivative);
        // The old value's `Drop` may read the parameter, so it runs after the lock is released.
        let mut current = self.shared.current.write().unwrap_or_else(PoisonError::into_inner);
        let _old = core::mem::replace(&mut *current, version);
        drop(current);
    }
}

impl<T> Drop for Turn<'_, T> {
    fn drop(&mut self) {
        *lock(&self.shared.writer) = None;
    }
}

impl<T: Differentiable + 'static> Param<T> {
    /// A new parameter, unlike any other.
    ///
    /// ```
    /// assert_ne!(cotangent::Param::new(1.0), cotangent::Param::new(1.0));
    /// ```
    pub fn new(value: T) -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        Param(Arc::new(Shared {
            identity: Identity { id: NEXT.fetch_add(1, Relaxed), watchers: AtomicUsize::new(0) },
            current: RwLock::new(Version { number: 0, value: Arc::new(value) }),
            turn: Mutex::new(()),
            writer: Mutex::new(None),
            watched: Mutex::new(Vec::new()),
        }))
    }

    /// The present value, without a copy. It holds no lock, and later changes do not show in it.
    ///
    /// ```
    /// let rate = cotangent::Param::new(1.0);
    /// let before = rate.read();
    /// rate.set(2.0);
    /// assert_eq!((*before, *rate.read()), (1.0, 2.0));
    /// ```
    pub fn read(&self) -> Reading<T> {
        Reading { shared: self.0.clone(), version: self.0.current() }
    }

    /// The floats of the value. It hides [`Differentiable::to_flat`], to which a parameter has none.
    ///
    /// ```
    /// assert_eq!(cotangent::Param::new((1.0, vec![2.0])).to_flat(), [1.0, 2.0]);
    /// ```
    #[track_caller]
    pub fn to_flat(&self) -> Vec<f64> {
        T::to_flat(&self.read())
    }

    /// Replaces the value. In differentiated code, later reads have the new value's derivative.
    ///
    /// # Panics
    ///
    /// If this thread holds the result of a [`write`](Self::write).
    ///
    /// ```
    /// let state = cotangent::Param::new(0.0);
    /// let slope = cotangent::gradient!(|x: f64| { state.set(x * x); 2.0 * *state.read() }, 3.0);
    /// assert_eq!((slope, *state.read()), (12.0, 9.0));
    /// ```
    #[track_caller]
    pub fn set(&self, value: T) {
        // See Note [Setting a parameter].
        let derivative = take_pending();
        self.0.take_turn().store(value, derivative);
    }

    /// A copy of the value to change in place, which replaces the value when it is dropped.
    ///
    /// Until then reads give the old value, and other threads' changes wait. A panic discards the copy.
    ///
    /// # Panics
    ///
    /// If this thread holds the result of another `write`.
    ///
    /// ```
    /// let weights = cotangent::Param::new(vec![1.0, 2.0]);
    /// weights.write()[1] *= 3.0;
    /// assert_eq!(*weights.read(), [1.0, 6.0]);
    /// ```
    #[track_caller]
    pub fn write(&self) -> Writing<'_, T>
    where
        T: ParamValue,
    {
        let turn = self.0.take_turn();
        Writing::new(turn, self.read())
    }
}

impl<T> Clone for Param<T> {
    fn clone(&self) -> Self {
        Param(self.0.clone())
    }
}

impl<T: Differentiable + Default + 'static> Default for Param<T> {
    fn default() -> Self {
        Param::new(T::default())
    }
}

impl<T> PartialEq for Param<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Eq for Param<T> {}

impl<T> Hash for Param<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.identity.id.hash(state);
    }
}

impl<T: Debug> Debug for Param<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Param").field(&self.0.current().value).finish()
    }
}

impl<T: Display> Display for Param<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.current().value.fmt(formatter)
    }
}
