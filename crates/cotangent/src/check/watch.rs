//! The mode that carries only whether a number depends on an input, and the log of what such numbers meet.

use alloc::string::String;
use alloc::vec::Vec;
use core::panic::Location;
use std::backtrace::Backtrace;

use super::report::Hazard;
use crate::general::local::local;
use crate::rules::{Block, Flat, apply_whole};
use crate::scalar::watch::{Event, HazardKind};
use crate::scalar::{Mode, Num, Operation, Plain, Real, constant};
use crate::tangent::{Lifter, Memo};

/// A backtrace takes about a millisecond, so one check reads only so many.
const MAX_BACKTRACES: usize = 1000;

/// Unlike a tangent, activity does not vanish where a slope happens to be zero.
#[derive(Clone, Copy)]
pub struct Watch {
    is_active: bool,
}

impl Mode for Watch {
    type Swept = Plain;
    const CONSTANT: Self = Watch { is_active: false };
    const WATCHER: Option<fn(Event)> = Some(note);

    fn is_constant(self) -> bool {
        !self.is_active
    }

    fn add(self, other: Self) -> Self {
        Watch { is_active: self.is_active || other.is_active }
    }

    fn sub(self, other: Self) -> Self {
        self.add(other)
    }

    fn apply<F: Real, const N: usize>(operation: impl Operation<N>, operands: [Num<F, Self>; N]) -> Num<F, Self> {
        let value = operation.value(operands.map(|x| constant::<F, Plain>(x.value)));
        Num { value, derivative: Watch { is_active: operands.iter().any(|x| x.derivative.is_active) } }
    }

    /// A rule replaces its body, so nothing in that is watched, whichever modes the rule gives.
    fn apply_block<B: Block>(block: B, inputs: &[Num<f64, Self>]) -> (B::Output, Flat<Self>) {
        apply_whole(block, Watch { is_active: inputs.iter().any(|x| x.derivative.is_active) })
    }
}

/// Makes each input float active.
#[derive(Default)]
pub struct Activating(Memo);

impl Lifter<Watch> for Activating {
    const ACTIVE: bool = true;

    fn lift<F: Real>(&mut self, value: F) -> Num<F, Watch> {
        Num { value, derivative: Watch { is_active: true } }
    }

    fn memo(&mut self) -> &mut Memo {
        &mut self.0
    }
}

#[derive(Default)]
pub(super) struct Log {
    /// In the order in which they were first met.
    pub hazards: Vec<Hazard>,
    /// Whether an active number was rounded to `f32`.
    pub is_narrow: bool,
    backtraces: usize,
}

local! {
    fn with_log: Option<Log> = None;
}

/// What active numbers meet on this thread during `run`, which must not unwind.
pub(super) fn logged<R>(run: impl FnOnce() -> R) -> (R, Log) {
    let outer = with_log(|log| log.replace(Log::default()));
    let result = run();
    (result, with_log(|log| core::mem::replace(log, outer)).unwrap_or_default())
}

#[inline]
fn note(event: Event) {
    with_log(|log| match (log, event) {
        (Some(log), Event::Hazard(kind, operation, place)) => log.count(kind, operation, place),
        (Some(log), Event::Narrowed) => log.is_narrow = true,
        (None, _) => {}
    });
}

impl Log {
    #[inline]
    fn count(&mut self, kind: HazardKind, operation: &'static str, place: &Location<'_>) {
        // A derivative inside the function works out its partials on watched numbers, and compares them too.
        if is_library(place.file()) && place.file().ends_with("partials.rs") {
            return;
        }
        let caller = (is_library(place.file()) && self.backtraces < MAX_BACKTRACES).then(|| {
            self.backtraces += 1;
            users_line()
        });
        let (file, line) = caller.flatten().unwrap_or_else(|| (place.file().into(), place.line()));
        let is_same = |known: &&mut Hazard| {
            (known.line, known.kind, known.operation, &known.file) == (line, kind, operation, &file)
        };
        match self.hazards.iter_mut().find(is_same) {
            Some(known) => known.count += 1,
            None => self.hazards.push(Hazard { kind, operation, file, line, count: 1 }),
        }
    }
}

/// Whether `file` is std's, `nalgebra`'s or this crate's.
#[inline]
fn is_library(file: &str) -> bool {
    let (file, ours) = (file.replace('\\', "/"), file!().replace('\\', "/"));
    let sources = [ours.trim_end_matches("check/watch.rs"), "library/core/", "library/alloc/", "library/std/"];
    sources.iter().chain(&["/nalgebra-0.", "/simba-0."]).any(|source| file.contains(source))
}

/// `#[track_caller]` stops at std, which compares references, slices and tuples. Debug information sees past it.
#[inline]
fn users_line() -> Option<(String, u32)> {
    let frames = alloc::format!("{:#}", Backtrace::force_capture());
    let places = frames.lines().filter_map(|frame| {
        let (place, _column) = frame.trim_start().strip_prefix("at ")?.rsplit_once(':')?;
        let (file, line) = place.rsplit_once(':')?;
        Some((file, line.parse().ok()?))
    });
    // Frames beyond the checker's own are not the function's.
    let mut inside = places
        .filter(|(file, _)| file.ends_with(".rs"))
        .take_while(|(file, _)| !(is_library(file) && file.ends_with("subject.rs")));
    inside.find(|(file, _)| !is_library(file)).map(|(file, line)| (file.into(), line))
}
