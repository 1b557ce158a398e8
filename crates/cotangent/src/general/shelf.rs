//! Where a thread keeps the log of a tape in any mode.
//!
//! A static cannot be generic, so the modes share an array. Those of calls that stand in each other have different numbers
//! of tapes, which gives each a place that is known when it is compiled.

use alloc::boxed::Box;
use core::any::{Any, TypeId};
use core::ptr;

use super::tape::Log;
use crate::scalar::{Mode, Plain};

/// How many calls in reverse mode can stand in each other.
const DEEPEST: usize = 31;

pub(super) struct Shelf([Option<Shelved>; 1 + DEEPEST]);

pub(super) struct Shelved {
    mode: TypeId,
    log: Box<dyn Any + Send>,
}

impl Shelved {
    #[inline(always)]
    pub(super) fn new<M: Mode>(log: Box<Log<M>>) -> Self {
        Shelved { mode: TypeId::of::<M>(), log }
    }

    #[inline(always)]
    pub(super) fn into_log<M: Mode>(self) -> Option<Box<Log<M>>> {
        self.log.downcast().ok()
    }
}

#[inline(always)]
fn is_first_order<M: Mode>() -> bool {
    TypeId::of::<M>() == TypeId::of::<Plain>()
}

impl Shelf {
    pub(super) const EMPTY: Self = Shelf([const { None }; _]);

    /// The first order has a place to itself, so that no other mode displaces its memory.
    #[inline(always)]
    fn place<M: Mode>(&mut self) -> &mut Option<Shelved> {
        const { assert!(M::TAPES < DEEPEST, "at most 31 derivatives in reverse mode can be nested") };
        &mut self.0[if is_first_order::<M>() { 0 } else { 1 + M::TAPES }]
    }

    /// Exchanges what is at the place of mode `M`, which may be the log of another mode with as many tapes.
    #[inline(always)]
    pub(super) fn replace<M: Mode>(&mut self, shelved: Option<Shelved>) -> Option<Shelved> {
        core::mem::replace(self.place::<M>(), shelved)
    }

    /// This is `downcast_mut` without its indirect call, which every recorded operation would make.
    #[inline(always)]
    pub(super) fn log<M: Mode>(&mut self) -> Option<&mut Log<M>> {
        let shelved = self.place::<M>().as_mut().filter(|shelved| shelved.mode == TypeId::of::<M>())?;
        // SAFETY: `Shelved::new` alone sets `mode`, to the mode of `log`.
        Some(unsafe { &mut *ptr::from_mut(&mut *shelved.log).cast() })
    }
}
