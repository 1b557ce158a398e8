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
use super::param::{Identity, Shared, Version, Watched};
use super::scope::{CUT, FRAMED, LEVEL};
use crate::scalar::{Mode, Num, Plain, Real};
use crate::tangent::{Constants, Differentiable, Lifter, Lower, Memo, Visitor};

/// By the parameter's id.
type Frame = HashMap<usize, Rc<Entry>>;

std::thread_local! {
    /// From the outermost call, as far as the innermost that has met a parameter.
    static FRAMES: RefCell<Vec<Frame>> = const { RefCell::new(Vec::new()) };
    /// How many of the calls, from the outermost, are another thread's, or outside a checkpoint.
    static BORROWED: Cell<usize> = const { Cell::new(0) };
    /// Whether the outermost call is one whose frame this thread cannot see. See [`super::Stray`].
    static IS_STRAY: Cell<bool> = const { Cell::new(false) };
    /// See Note [Setting a parameter].
    pub(super) static PENDING: Cell<Option<Derivative>> = const { Cell::new(None) };
}

struct Entry {
    version: u64,
    /// There are none for a constant.
    parts: Option<Arc<dyn Parts>>,
    /// An `Arc` of the twin. A borrowed entry has none.
    twin: Option<Box<dyn Any>>,
    _watched: Option<Box<dyn Any>>,
}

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
    pub(super) fn stray() -> Self {
        Calls { level: 1, borrowed: 1, is_stray: true, ..Calls::default() }
    }

    /// Exchanges these with the thread's.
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
            frames[index].insert(id, Rc::new(Entry { version, parts: Some(parts), twin: None, _watched: None }));
        }
        Calls { level: self.level, cut: self.cut, borrowed: self.level, is_stray: self.is_stray, frames }
    }
}

/// A thread's calls as they stood when a checkpoint was called. It keeps their parameters' values alive.
pub(super) struct Snapshot(Calls);

impl Snapshot {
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
            fn drop(&mut self) {
                self.0.swap();
            }
        }
        let mut calls = Calls { frames: self.0.frames.clone(), ..self.0 };
        for (id, parts) in parts {
            calls.frames[calls.level - 1].entry(id).and_modify(|entry| {
                *entry = Rc::new(Entry { version: entry.version, parts: Some(parts), twin: None, _watched: None });
            });
        }
        calls.swap();
        let _interrupted = Interrupted(calls);
        body()
    }
}

/// What each float of a twin carries besides its value, in a mode that is not known here.
pub(super) trait Parts: Send + Sync {
    fn part(&self, index: usize) -> Option<&dyn Any>;
}

impl<M: Mode> Parts for Vec<M> {
    fn part(&self, index: usize) -> Option<&dyn Any> {
        Some(self.get(index)?)
    }
}

/// The twin of a value that has a derivative.
pub(super) struct Derivative {
    twin: Box<dyn Any>,
    parts: Arc<dyn Parts>,
    /// Whether the mode holds derivatives for a call further out too.
    is_nested: bool,
}

impl Derivative {
    /// Nothing, if the value is a constant.
    pub(super) fn new<M: Mode>(twin: Arc<impl Any>, parts: Vec<M>) -> Option<Self> {
        let is_active = parts.iter().any(|part| !part.is_constant());
        let is_nested = M::inherit(&Plain, 1).is_none();
        is_active.then(|| Derivative { twin: Box::new(twin), parts: Arc::new(parts), is_nested })
    }
}

/// Collects the parts of a twin's floats, while taking it apart or while building it from those of `source`.
pub(super) struct Collector<M, S, const INPUTS: bool = false> {
    pub(super) parts: Vec<M>,
    source: S,
    memo: Memo,
}

impl<M, S, const INPUTS: bool> Collector<M, S, INPUTS> {
    pub(super) fn new(source: S) -> Self {
        Collector { parts: Vec::new(), source, memo: Memo::new() }
    }
}

impl<M: Mode, S: FnMut(usize) -> M, const INPUTS: bool> Lifter<M> for Collector<M, S, INPUTS> {
    const ACTIVE: bool = INPUTS;

    fn lift<F: Real>(&mut self, value: F) -> Num<F, M> {
        let derivative = (self.source)(self.parts.len());
        self.parts.push(derivative);
        Num { value, derivative }
    }

    fn memo(&mut self) -> &mut Memo {
        &mut self.memo
    }
}

impl<M: Mode> Visitor<M> for Collector<M, ()> {
    fn visit<F: Real>(&mut self, number: Num<F, M>) {
        self.parts.push(number.derivative);
    }

    fn memo(&mut self) -> Option<&mut Memo> {
        Some(&mut self.memo)
    }
}

/// Takes a twin apart, to be stored.
pub(super) fn separate<M: Mode, V: Lower<M> + 'static>(twin: V) -> (V::Plain, Option<Derivative>) {
    let mut collector = <Collector<M, _>>::new(());
    (twin.lower(&mut collector), Derivative::new(Arc::new(twin), collector.parts))
}

/// A thread that is running its destructors has nothing pending.
pub(super) fn take_pending() -> Option<Derivative> {
    PENDING.try_with(Cell::take).ok().flatten()
}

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

fn find_active(identity: &Identity, skipped: usize) -> Option<(Rc<Entry>, usize)> {
    find(identity, skipped, |entry| entry.parts.is_some())
}

/// Whether this thread works for a call that it cannot see, whose derivative the user has not cut.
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
    let is_shared = |index| {
        FRAMES.with_borrow(|frames: &Vec<Frame>| {
            frames
                .get(index)
                .and_then(|frame: &Frame| frame.get(&shared.identity.id))
                .is_some_and(|entry| entry.parts.is_some())
        })
    };
    assert!(
        !(derivative.is_some() && level == borrowed || (0..borrowed).any(is_shared)),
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
    let mut collector = <Collector<M, _>>::new(|index| {
        parts.part(index).and_then(|part| M::inherit(part, levels)).expect(
            "a derivative call in code without `#[differentiable]` read a `Param` whose derivative an outer call is \
             taking: mark that code `#[differentiable]` or `#[no_derivative]`",
        )
    });
    (T::__twin(&version.value, &mut collector), version, collector.parts)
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
