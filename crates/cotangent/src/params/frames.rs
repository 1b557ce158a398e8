//! What each running derivative call knows of the parameters that it has met. See Note [A parameter has no twin].
//!
//! Frames belong to the thread, so several threads can differentiate by the same parameters at once. No user's code runs
//! while they are borrowed.

use core::any::Any;
use core::cell::{Cell, RefCell};
use core::sync::atomic::Ordering::Relaxed;
use std::collections::HashMap;
use std::{boxed::Box, rc::Rc, sync::Arc, vec::Vec};

use super::Reading;
use super::derivative::{Derivative, Parts, assemble};
use super::param::{Identity, Shared, Version, Watched};
use super::scope::{CUT, FRAMED, LEVEL};
use crate::scalar::Mode;
use crate::tangent::{Constants, Differentiable};

/// By the parameter's id.
pub(super) type Frame = HashMap<usize, Rc<Entry>>;

std::thread_local! {
    /// From the outermost call, as far as the innermost that has met a parameter.
    pub(super) static FRAMES: RefCell<Vec<Frame>> = const { RefCell::new(Vec::new()) };
    /// How many of the calls, from the outermost, are another thread's, or outside a checkpoint.
    pub(super) static BORROWED: Cell<usize> = const { Cell::new(0) };
    /// Whether the outermost call is one whose frame this thread cannot see. See [`super::Stray`].
    pub(super) static IS_STRAY: Cell<bool> = const { Cell::new(false) };
}

pub(super) struct Entry {
    pub(super) version: u64,
    /// There are none for a constant.
    pub(super) parts: Option<Arc<dyn Parts>>,
    /// An `Arc` of the twin. A borrowed entry has none.
    twin: Option<Box<dyn Any>>,
    _watched: Option<Box<dyn Any>>,
}

impl Entry {
    /// It stands for another entry, which watches the value.
    #[inline]
    pub(super) fn borrowed(version: u64, parts: Arc<dyn Parts>) -> Rc<Self> {
        Rc::new(Entry { version, parts: Some(parts), twin: None, _watched: None })
    }
}

#[inline]
fn insert(level: usize, identity: &Identity, entry: Entry) {
    let _replaced = FRAMES.with_borrow_mut(|frames| {
        frames.resize_with(frames.len().max(level), Frame::new);
        FRAMED.set(frames.len());
        frames[level - 1].insert(identity.id, Rc::new(entry))
    });
}

/// Makes `derivative` that of the parameter, for the call at `level`.
pub(super) fn watch<T: 'static>(level: usize, shared: &Arc<Shared<T>>, version: &Version<T>, derivative: Derivative) {
    let entry = Entry {
        version: version.number,
        parts: Some(derivative.parts),
        twin: Some(derivative.twin),
        _watched: Some(Box::new(Watched::new(shared, version))),
    };
    insert(level, &shared.identity, entry);
}

/// Forgets what the call at `level` knew, since its numbers mean nothing to any other.
#[cold]
pub(super) fn close(level: usize) {
    FRAMED.set(level - 1);
    let _closed = FRAMES.with_borrow_mut(|frames| frames.split_off(level - 1));
}

/// The innermost entry that is `wanted`, outside the first `skipped` calls, and how many calls further out it is.
fn find(identity: &Identity, skipped: usize, wanted: impl Fn(&Entry) -> bool) -> Option<(Rc<Entry>, usize)> {
    (skipped..FRAMED.get()).rev().find_map(|index| {
        let entry = FRAMES.with_borrow(|frames| frames[index].get(&identity.id).cloned())?;
        wanted(&entry).then(|| (entry, LEVEL.get() - 1 - index))
    })
}

#[inline]
fn find_active(identity: &Identity, skipped: usize) -> Option<(Rc<Entry>, usize)> {
    find(identity, skipped, |entry| entry.parts.is_some())
}

/// Whether this thread works for a call that it cannot see, whose derivative the user has not cut.
#[inline]
fn is_stray() -> bool {
    IS_STRAY.get() && CUT.get() == 0
}

/// Lets plain code use the value, unless that would lose a derivative.
#[inline]
#[track_caller]
pub(super) fn assert_constant(identity: &Identity) {
    if identity.watchers.load(Relaxed) == 0 {
        return;
    }
    assert!(!is_stray(), "{OTHER_THREAD}");
    assert!(
        find_active(identity, CUT.get()).is_none(),
        "code without `#[differentiable]` read a `Param` whose derivative is being taken: mark that code \
         `#[differentiable]`, or make its result a constant with `#[no_derivative]` or `stop_gradient(..)`"
    );
}

/// Tells this thread's calls of a parameter's next value.
#[track_caller]
pub(super) fn assign<T: 'static>(shared: &Arc<Shared<T>>, version: &Version<T>, derivative: Option<Derivative>) {
    let level = LEVEL.get();
    if let Some(derivative) = &derivative {
        assert!(level > 0, "{OTHER_THREAD}");
        assert!(
            level == 1 || !derivative.is_nested,
            "a `Param` cannot be given a value that has a derivative inside a nested derivative call: return the value, \
             and assign it in the outermost call"
        );
    }
    let borrowed = BORROWED.get();
    let is_active = |frame: &Frame| frame.get(&shared.identity.id).is_some_and(|entry| entry.parts.is_some());
    let is_lent = borrowed > 0 && FRAMES.with_borrow(|frames| frames.iter().take(borrowed).any(is_active));
    assert!(
        !(derivative.is_some() && level == borrowed || is_lent),
        "a `Param` that has or gets a derivative cannot be changed in a checkpoint, in a parallel loop or on another \
         thread: return the value, and assign it afterwards"
    );
    for index in 0..FRAMED.get() {
        let _outdated = FRAMES.with_borrow_mut(|frames| frames[index].remove(&shared.identity.id));
    }
    derivative.into_iter().for_each(|derivative| watch(level, shared, version, derivative));
}

const OTHER_THREAD: &str = "differentiated code used a `Param` that has a derivative away from the call that takes it: \
                            on another thread, or after that call returned. Read it before starting the thread";

/// The entry that a read in mode `M` sees. A cut hides only outer calls: the innermost drops the derivative afterwards.
#[track_caller]
fn visible<T, M: Mode>(reading: &Reading<T>) -> Option<(Rc<Entry>, usize)> {
    let (identity, number) = (&reading.shared.identity, reading.version.number);
    if M::IS_PLAIN {
        assert_constant(identity);
        return None;
    }
    let Some(outer_calls) = LEVEL.get().checked_sub(1) else {
        assert!(identity.watchers.load(Relaxed) == 0, "{OTHER_THREAD}");
        return None;
    };
    // An active value outlasts another thread's change, so that the call differentiates at one point.
    let active = find_active(identity, CUT.get().min(outer_calls));
    assert!(active.is_some() || !is_stray() || identity.watchers.load(Relaxed) == 0, "{OTHER_THREAD}");
    assert!(
        active.as_ref().is_none_or(|(entry, _)| entry.version <= number),
        "the result of `read()` entered differentiated code after its `Param` had changed: call `read()` in that code"
    );
    active.or_else(|| find(identity, outer_calls, |entry| entry.version == number))
}

/// A new twin, the version that it is of, and the parts of its floats if it has a derivative.
#[track_caller]
fn build<T: Differentiable + 'static, M: Mode>(
    reading: &Reading<T>,
    found: Option<&(Rc<Entry>, usize)>,
) -> (T::Twin<M>, Version<T>, Vec<M>) {
    let active = found.and_then(|(entry, levels)| Some((entry.version, entry.parts.as_ref()?, *levels)));
    let Some((number, parts, levels)) = active else {
        return (T::__twin(&reading.version.value, &mut Constants::default()), reading.version.clone(), Vec::new());
    };
    let version = reading.shared.watched(number);
    let (twin, parts) = assemble::<T, M, false>(&version.value, |index| {
        parts.part(index).and_then(|part| M::inherit(part, levels)).expect(
            "a derivative call in code without `#[differentiable]` read a `Param` whose derivative an outer call is \
             taking: mark that code `#[differentiable]` or `#[no_derivative]`",
        )
    });
    (twin, version, parts)
}

/// The twin of the value, which the call makes once.
#[track_caller]
pub(super) fn shared_twin<T: Differentiable + 'static, M: Mode>(reading: &Reading<T>) -> Arc<T::Twin<M>> {
    let found = visible::<T, M>(reading);
    if let Some((entry, 0)) = &found
        && let Some(twin) = entry.twin.as_ref().and_then(|twin| twin.downcast_ref())
    {
        return Arc::clone(twin);
    }
    let (twin, version, parts) = build::<T, M>(reading, found.as_ref());
    let (twin, level) = (Arc::new(twin), LEVEL.get());
    match Derivative::new(twin.clone(), parts) {
        _ if level == 0 || M::IS_PLAIN => {}
        Some(derivative) => watch(level, &reading.shared, &version, derivative),
        None => {
            let twin = Some(Box::new(twin.clone()) as _);
            insert(
                level,
                &reading.shared.identity,
                Entry { version: version.number, parts: None, twin, _watched: None },
            );
        }
    }
    twin
}

/// A twin of the value to change.
#[track_caller]
pub(super) fn own_twin<T: Differentiable + 'static, M: Mode>(reading: &Reading<T>) -> T::Twin<M> {
    build::<T, M>(reading, visible::<T, M>(reading).as_ref()).0
}
