//! A thread's derivative calls as a value, for code that works for them on another thread, or later.

use std::{sync::Arc, vec::Vec};

use super::derivative::Parts;
use super::frames::{BORROWED, Entry, FRAMES, Frame, IS_STRAY};
use super::scope::{CUT, FRAMED, LEVEL};

/// All that a thread knows of the derivative calls that it is in.
#[derive(Default)]
pub(crate) struct Calls {
    level: usize,
    cut: usize,
    borrowed: usize,
    is_stray: bool,
    frames: Vec<Frame>,
}

impl Calls {
    #[inline]
    pub(super) fn stray() -> Self {
        Calls { level: 1, borrowed: 1, is_stray: true, ..Calls::default() }
    }

    /// Exchanges these with the thread's.
    #[inline]
    pub(crate) fn swap(&mut self) {
        (self.level, self.cut) = (LEVEL.replace(self.level), CUT.replace(self.cut));
        (self.borrowed, self.is_stray) = (BORROWED.replace(self.borrowed), IS_STRAY.replace(self.is_stray));
        FRAMED.set(self.frames.len());
        FRAMES.with_borrow_mut(|frames| core::mem::swap(frames, &mut self.frames));
    }
}

/// A thread's calls, for the workers of a parallel loop in them. Each worker builds the twins that it reads.
#[cfg(feature = "rayon")]
pub(crate) struct Loan {
    level: usize,
    cut: usize,
    is_stray: bool,
    /// The frame, the parameter's id, the version and the parts of each active entry.
    entries: Vec<(usize, usize, u64, Arc<dyn Parts>)>,
}

#[cfg(feature = "rayon")]
impl Loan {
    pub(crate) fn of(calls: &Calls) -> Self {
        let entries = calls.frames.iter().enumerate().flat_map(|(index, frame)| {
            frame.iter().filter_map(move |(&id, entry)| Some((index, id, entry.version, entry.parts.clone()?)))
        });
        Loan { level: calls.level, cut: calls.cut, is_stray: calls.is_stray, entries: entries.collect() }
    }

    pub(crate) fn calls(&self) -> Calls {
        let mut frames = std::vec![Frame::new(); self.level];
        for (index, id, version, parts) in self.entries.iter().cloned() {
            frames[index].insert(id, Entry::borrowed(version, parts));
        }
        Calls { level: self.level, cut: self.cut, borrowed: self.level, is_stray: self.is_stray, frames }
    }
}

/// A thread's calls as they stood when a checkpoint was called. It keeps their parameters' values alive.
pub(super) struct Snapshot(Calls);

impl Snapshot {
    #[inline]
    pub(super) fn take() -> Self {
        let (level, cut, is_stray) = (LEVEL.get(), CUT.get(), IS_STRAY.get());
        let mut frames = FRAMES.with_borrow(Vec::clone);
        frames.iter_mut().for_each(|frame| frame.retain(|_, entry| entry.parts.is_some()));
        Snapshot(Calls { level, cut, borrowed: level, is_stray, frames })
    }

    /// The id and the parts of each parameter that has a derivative in the innermost call.
    pub(super) fn innermost(&self) -> impl Iterator<Item = (usize, &dyn Parts)> {
        let frame = self.0.frames.get(self.0.level.wrapping_sub(1)).into_iter().flatten();
        frame.filter_map(|(&id, entry)| Some((id, entry.parts.as_deref()?)))
    }

    /// Runs `body` in those calls, with other parts for some of the innermost one's parameters.
    pub(super) fn resume<R>(
        &self,
        parts: impl Iterator<Item = (usize, Arc<dyn Parts>)>,
        body: impl FnOnce() -> R,
    ) -> R {
        struct Interrupted(Calls);
        impl Drop for Interrupted {
            #[inline]
            fn drop(&mut self) {
                self.0.swap();
            }
        }
        let mut calls = Calls { frames: self.0.frames.clone(), ..self.0 };
        for (id, parts) in parts {
            calls.frames[calls.level - 1].entry(id).and_modify(|entry| *entry = Entry::borrowed(entry.version, parts));
        }
        calls.swap();
        let _interrupted = Interrupted(calls);
        body()
    }
}
