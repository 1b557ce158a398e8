//! The parameters that have derivatives where a checkpoint is called. Those that it reads are inputs of it too.

#[cfg(feature = "std")]
pub(crate) use framed::Captured;

#[cfg(feature = "std")]
mod framed {
    use core::any::Any;
    use core::ops::Range;
    use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
    use std::{sync::Arc, vec::Vec};

    use super::super::calls::Snapshot;
    use super::super::derivative::Parts;
    use crate::checkpoint::as_inputs;
    use crate::general::{Rev, Slot};
    use crate::scalar::Mode;

    pub(crate) struct Captured<M> {
        calls: Snapshot,
        /// Those of the innermost call, each with its id.
        active: Vec<(usize, Vec<Rev<M>>)>,
    }

    struct Noted<M> {
        parts: Vec<Rev<M>>,
        was_read: AtomicBool,
    }

    impl<M: Mode> Parts for Noted<M> {
        fn part(&self, index: usize) -> Option<&dyn Any> {
            self.was_read.store(true, Relaxed);
            self.parts.part(index)
        }
    }

    impl<M: Mode> Captured<M> {
        pub(crate) fn here() -> Self {
            let calls = Snapshot::take();
            let typed = |parts: &dyn Parts| (0..).map_while(|at| parts.part(at)?.downcast_ref().copied()).collect();
            let active = calls.innermost().map(|(id, parts)| (id, typed(parts))).collect();
            Self { calls, active }
        }

        /// Runs `body` with the parameters as inputs of the tape being recorded. Gives the inputs of each that it read.
        pub(crate) fn lend<R>(&self, body: impl FnOnce() -> R) -> (R, Vec<Option<Range<usize>>>) {
            let lend = |(_, parts): &(usize, Vec<Rev<M>>)| {
                let (parts, inputs) = as_inputs(parts);
                (Arc::new(Noted { parts, was_read: AtomicBool::new(false) }), inputs)
            };
            let lent: Vec<_> = self.active.iter().map(lend).collect();
            let replacements = self.active.iter().zip(&lent).map(|((id, _), (noted, _))| (*id, noted.clone() as _));
            let result = self.calls.resume(replacements, body);
            (result, lent.into_iter().map(|(noted, inputs)| noted.was_read.load(Relaxed).then_some(inputs)).collect())
        }

        pub(crate) fn retain(&mut self, read: &[Option<Range<usize>>]) {
            let mut read = read.iter();
            self.active.retain(|_| read.next().is_some_and(Option::is_some));
        }

        pub(crate) fn slots(&self) -> impl Iterator<Item = Slot> {
            self.active.iter().flat_map(|(_, parts)| parts).map(|part| part.slot).filter(|slot| !slot.is_none())
        }
    }
}

/// There are no parameters without `std`.
#[cfg(not(feature = "std"))]
pub(crate) struct Captured<M>(core::marker::PhantomData<M>);

#[cfg(not(feature = "std"))]
impl<M> Captured<M> {
    pub(crate) fn here() -> Self {
        Self(core::marker::PhantomData)
    }

    pub(crate) fn lend<R>(&self, body: impl FnOnce() -> R) -> (R, alloc::vec::Vec<Option<core::ops::Range<usize>>>) {
        (body(), alloc::vec::Vec::new())
    }

    pub(crate) fn retain(&mut self, _: &[Option<core::ops::Range<usize>>]) {}

    pub(crate) fn slots(&self) -> impl Iterator<Item = crate::general::Slot> {
        core::iter::empty()
    }
}
