//! Keeps a pullback until the reverse sweep, together with the arguments that it borrows.
//!
//! Safe Rust cannot own both. It could run the rule again in the reverse sweep, but that would repeat the rule's work and
//! its side effects, and a rule that draws random numbers would then give the derivative of another function. Nor can it
//! send the pair with its tape: it could leave them in a thread-local table, but without `std` there is none.

use alloc::borrow::ToOwned;
use alloc::boxed::Box;
use alloc::rc::Rc;
use core::any::Any;
use core::borrow::Borrow;
use core::cell::OnceCell;

use super::block::{Block, Linearised, Map};
use super::flat::Flat;
use crate::scalar::{Mode, Num};
use crate::tangent::Liftable;

/// What a tape may own. A tape can change threads, and only `std` can tell when it has.
#[cfg(feature = "std")]
pub trait Keepable {}
#[cfg(feature = "std")]
impl<T> Keepable for T {}

#[cfg(not(feature = "std"))]
pub trait Keepable: Send {}
#[cfg(not(feature = "std"))]
impl<T: Send> Keepable for T {}

/// Owns the arguments of one call.
#[derive(Default)]
pub struct Arena(OnceCell<Box<(Box<dyn Any>, Arena)>>);

impl Arena {
    pub fn hold<T: Keepable + 'static>(&self, value: T) -> &T {
        if let Some(first) = self.0.get() {
            return first.1.hold(value);
        }
        let first = self.0.get_or_init(|| Box::new((Box::new(value), Arena::default())));
        first.0.downcast_ref().expect("the value has just been put there")
    }

    pub fn copy<T: ToOwned<Owned: Keepable + 'static> + ?Sized>(&self, value: &T) -> &T {
        self.hold(value.to_owned()).borrow()
    }
}

/// A `#[no_derivative]` reference, which a pullback may borrow if a copy is as good. See Note [Probes].
pub struct Lent<'a, T: ?Sized>(pub &'a T);

impl<T: Liftable + ToOwned<Owned: Keepable + 'static> + ?Sized> Lent<'_, T> {
    pub fn kept_in(self, arena: &Arena) -> &T {
        arena.copy(self.0)
    }
}

pub trait Unkept<'a, T: ?Sized> {
    fn kept_in(self, _: &Arena) -> &'a T;
}

impl<'a, T: ?Sized> Unkept<'a, T> for Lent<'a, T> {
    fn kept_in(self, _: &Arena) -> &'a T {
        self.0
    }
}

/// A pullback that any thread may own, and that only its own may run.
pub struct Kept<M: 'static> {
    /// The map borrows from the arena, and is dropped before it. `None` only while it is dropped.
    parts: Option<(Box<dyn Map<M>>, Rc<Arena>)>,
    function: &'static str,
    #[cfg(feature = "std")]
    thread: std::thread::ThreadId,
}

// SAFETY: with `std`, only the thread that made the parts uses or drops them. Without it, the map and all that the arena
// holds are `Send`, by `Keepable`, and the `Rc` is never cloned.
unsafe impl<M> Send for Kept<M> {}

impl<M: Mode> Kept<M> {
    pub(crate) fn pullback<B: Block>(block: B, inputs: &[Num<f64, M>]) -> (B::Output, Flat<M>, Self) {
        let arena = Rc::new(Arena::default());
        // SAFETY: the arena stays where it is until the map has been dropped. Nothing else can borrow from it, since
        // `pull_back` must work for every lifetime, and only the map's type mentions that.
        let Linearised { output, numbers, map } = block.pull_back(inputs, unsafe { &*Rc::as_ptr(&arena) });
        (output, numbers, Self::new(B::NAME, map, arena))
    }

    /// For a map that borrows nothing.
    pub(crate) fn owning(function: &'static str, map: impl Map<M> + 'static) -> Self {
        Self::new(function, Box::new(map), Rc::default())
    }

    fn new(function: &'static str, map: Box<dyn Map<M>>, arena: Rc<Arena>) -> Self {
        #[cfg(feature = "rayon")]
        crate::general::strands::bind_to_thread::<M>();
        Self {
            parts: Some((map, arena)),
            function,
            #[cfg(feature = "std")]
            thread: std::thread::current().id(),
        }
    }

    pub(crate) fn apply(&self, cotangents: &[Num<f64, M>]) -> Flat<M> {
        let Some((map, _)) = self.parts.as_ref().filter(|_| self.is_at_home()) else {
            panic!(
                "`{}` is a checkpoint or has a custom rule, so its pullback runs only on the thread that made it",
                self.function
            )
        };
        map(cotangents)
    }
}

impl<M> Kept<M> {
    fn is_at_home(&self) -> bool {
        #[cfg(feature = "std")]
        return self.thread == std::thread::current().id();
        #[cfg(not(feature = "std"))]
        return true;
    }
}

impl<M> Drop for Kept<M> {
    fn drop(&mut self) {
        if !self.is_at_home() {
            core::mem::forget(self.parts.take());
        }
    }
}
