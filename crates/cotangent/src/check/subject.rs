//! The function under check, as a map from flat inputs to flat outputs.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::Any;
use core::fmt::{self, Display};
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::pass::{Pass, Way};
use super::watch::{Log, logged};
use crate::compiled::without_sweeps;
use crate::rules::unless_declined;

/// A way to get a derivative.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Method {
    Forward,
    Tape,
    /// The compiled function alone, or else a tape on which compiled callees are nodes.
    Sweeps,
}

impl Display for Method {
    #[inline]
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Method::Forward => "forward mode",
            Method::Tape => "reverse mode",
            Method::Sweeps => "compiled sweeps",
        })
    }
}

#[derive(Clone, Copy)]
pub(super) enum End {
    Inputs,
    Outputs,
}

pub(super) struct Run {
    pub values: Vec<f64>,
    pub derivatives: Vec<f64>,
}

pub(super) enum Stop {
    /// A custom rule does not give the mode.
    Declined,
    Panic(String),
}

pub(super) type Attempt = Result<Run, Stop>;

pub(super) type Function<'f> = &'f mut dyn FnMut(&mut Pass<'_>);

pub(super) struct Subject<'f> {
    function: Function<'f>,
    pub point: Vec<f64>,
    pub values: Vec<f64>,
    /// Whether an input or an output is an `f32`.
    pub is_narrow: bool,
}

#[inline]
fn stop(panic: Box<dyn Any + Send>) -> Stop {
    let text = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref().copied());
    Stop::Panic(text.unwrap_or("no message").into())
}

impl<'f> Subject<'f> {
    /// Panics where the plain function does.
    #[inline]
    pub fn new(function: Function<'f>) -> Self {
        let mut pass = Pass::new(Way::Plain);
        function(&mut pass);
        let Pass { inputs, outputs, .. } = pass;
        Subject {
            function,
            is_narrow: inputs.is_narrow || outputs.is_narrow,
            point: inputs.values,
            values: outputs.values,
        }
    }

    /// The path of each float at one end of the function.
    #[inline]
    pub fn paths(&mut self, end: End) -> Vec<String> {
        let mut pass = Pass::new(Way::Plain);
        pass.wants_paths = true;
        (self.function)(&mut pass);
        match end {
            End::Inputs => pass.inputs.paths,
            End::Outputs => pass.outputs.paths,
        }
    }

    #[inline]
    fn attempt(&mut self, way: Way, point: Option<&[f64]>, seeds: &[f64]) -> Attempt {
        let mut pass = Pass::new(way);
        (pass.point, pass.seeds) = (point.unwrap_or(&self.point), seeds);
        let ending = catch_unwind(AssertUnwindSafe(|| unless_declined(|| (self.function)(&mut pass))));
        ending.map_err(stop)?.ok_or(Stop::Declined)?;
        Ok(Run { values: pass.outputs.values, derivatives: pass.derivatives.values.collect() })
    }

    /// Nothing if the function panics there or gives another shape, which is taken for the edge of its domain.
    #[inline]
    pub fn values_at(&mut self, point: &[f64]) -> Option<Vec<f64>> {
        let values = self.attempt(Way::Plain, Some(point), &[]).ok()?.values;
        (values.len() == self.values.len()).then_some(values)
    }

    #[inline]
    pub fn watch(&mut self) -> (Attempt, Log) {
        logged(|| self.attempt(Way::Watched, None, &[]))
    }

    /// `seeds` is a direction for forward mode, and otherwise a cotangent.
    #[inline]
    pub fn derivative(&mut self, method: Method, seeds: &[f64]) -> Attempt {
        match method {
            Method::Forward => self.attempt(Way::Forward, None, seeds),
            Method::Tape => {
                let mut attempt = None;
                without_sweeps(&mut || attempt = Some(self.attempt(Way::Reverse, None, seeds)));
                attempt.expect("`without_sweeps` calls its closure")
            }
            Method::Sweeps => match self.attempt(Way::Direct, None, &[])? {
                // It has one output, whose cotangent is 1.
                direct if !direct.values.is_empty() => Ok(direct),
                _ => self.attempt(Way::Reverse, None, seeds),
            },
        }
    }
}
