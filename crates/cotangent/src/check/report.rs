//! What a check found, and its wording.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Debug, Display, Formatter};

use super::differences::{Estimate, Verdict};
use super::subject::Method;
use crate::scalar::watch::HazardKind;

/// What [`check_derivatives!`](crate::check_derivatives) found, whether it passed or not.
///
/// `Debug` prints what `Display` does, so `unwrap` shows a readable report.
///
/// ```
/// use cotangent::{check_derivatives, stop_gradient};
///
/// let report = check_derivatives!(|x: f64| x * stop_gradient(x), 3.0).unwrap_err();
/// assert!(report.to_string().contains("stop_gradient"));
/// ```
#[derive(Clone)]
pub struct CheckReport {
    pub(super) fault: Option<Box<Fault>>,
    /// Those that a custom rule does not give.
    pub(super) declined: Vec<Method>,
    pub(super) hazards: Vec<Hazard>,
    pub(super) inputs: usize,
    pub(super) outputs: usize,
    /// Whether the comparisons were of sums of entries.
    pub(super) is_sampled: bool,
    pub(super) compared: usize,
    pub(super) blurred: usize,
    pub(super) differing: usize,
}

#[derive(Clone)]
pub(super) enum Fault {
    /// No float goes in, or none comes out.
    Nothing,
    NoMode,
    /// The plain function's input or output at this path.
    NotANumber(String),
    Panic(Method, String),
    /// The method gave this many outputs.
    Shape(Method, usize),
    Value {
        output: String,
        method: Method,
        found: f64,
        plain: f64,
    },
    Entry(Entry),
}

/// The worst entry of the Jacobian.
#[derive(Clone)]
pub(super) struct Entry {
    pub output: String,
    pub input: String,
    pub at: Option<f64>,
    pub found: Vec<(Method, f64, Verdict)>,
    pub estimate: Option<Estimate>,
}

/// A line at which a float that depends on an input met something that can make a derivative mislead.
///
/// ```
/// use cotangent::{HazardKind, check_derivatives};
///
/// let report = check_derivatives!(|x: &[f64]| x.iter().map(|v| v.abs()).sum::<f64>(), &[0.0, 1.0, 0.0]).unwrap();
/// let [kink] = report.hazards() else { panic!("{report}") };
/// assert_eq!((kink.kind, kink.operation, kink.count), (HazardKind::Kink, "abs", 2));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hazard {
    /// What was met.
    pub kind: HazardKind,
    /// What met it, such as `==`, `match` or `sqrt`.
    pub operation: &'static str,
    /// The source file.
    pub file: String,
    /// The line in it, from 1.
    pub line: u32,
    /// How often it happened in one run of the function.
    pub count: usize,
}

impl CheckReport {
    #[inline]
    pub(super) fn new(inputs: usize, outputs: usize, hazards: Vec<Hazard>) -> Self {
        let (fault, declined, is_sampled, compared, blurred, differing) = Default::default();
        CheckReport { fault, declined, hazards, inputs, outputs, is_sampled, compared, blurred, differing }
    }

    /// The equalities, kinks, infinite slopes and cuts that the function met, in order. A check can pass and have some.
    ///
    /// ```
    /// assert!(cotangent::check_derivatives!(|x: f64| x.abs(), 1.0).unwrap().hazards().is_empty());
    /// ```
    pub fn hazards(&self) -> &[Hazard] {
        &self.hazards
    }

    #[inline]
    fn write_fault(&self, fault: &Fault, out: &mut Formatter<'_>) -> fmt::Result {
        let CheckReport { inputs, outputs, compared, differing, .. } = self;
        match fault {
            Fault::Nothing if *inputs == 0 => {
                write!(out, "nothing to check: no argument holds a float with a derivative")
            }
            Fault::Nothing => write!(out, "nothing to check: neither the result nor a `&mut` argument holds a float"),
            Fault::NoMode => write!(out, "nothing to check: the function's rules give neither mode"),
            Fault::NotANumber(path) => write!(out, "`{path}` is NaN in the plain function"),
            Fault::Panic(method, message) => write!(out, "only the plain function ran; {method} panicked: {message}"),
            Fault::Shape(method, count) => {
                write!(out, "the plain function gives {outputs} floats, but {method} {count}\n{OTHER_VALUE}")
            }
            Fault::Value { output, method, found, plain } => write!(
                out,
                "the value of `{output}` is {plain:?} in the plain function, but {found:?} in {method}\n{OTHER_VALUE}"
            ),
            Fault::Entry(entry) => write!(out, "{differing} of {compared} {} differ. {entry}", self.compared_things()),
        }
    }

    fn compared_things(&self) -> &'static str {
        if self.is_sampled { "random sums of derivatives" } else { "derivatives" }
    }
}

const OTHER_VALUE: &str = "  Look for state that outlives a call, a rule that returns another value, or a hand-written `Clone` \
                           without `#[differentiable]`.";

/// A number without the digits that only rounding gave it.
struct Rounded(f64, usize);

impl Display for Rounded {
    #[inline]
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let rounded: f64 = alloc::format!("{:.*e}", self.1 - 1, self.0).parse().unwrap_or(self.0);
        write!(out, "{:?}", rounded + 0.0)
    }
}

impl Display for Entry {
    #[inline]
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "The worst is that of `{}` by `{}`", self.output, self.input)?;
        self.at.iter().try_for_each(|&at| write!(out, " at {}", Rounded(at, 9)))?;
        write!(out, ":")?;
        for &(method, found, verdict) in &self.found {
            let remark = if verdict == Verdict::Differs { "" } else { " (agrees)" };
            write!(out, "\n  {method:<20}{}{remark}", Rounded(found, 9))?;
        }
        match self.estimate {
            Some(Estimate { slope, error }) => {
                write!(out, "\n  finite differences  {} ± {}", Rounded(slope, 9), Rounded(error, 1))
            }
            None => write!(out, "\n  finite differences  none: the function is not finite on either side"),
        }
    }
}

impl Display for Hazard {
    #[inline]
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let Hazard { kind, operation, file, line, count } = self;
        let what = match kind {
            HazardKind::Equality => "met an equality on an active float; only the path taken is differentiated",
            HazardKind::Kink => "is at a kink or a jump",
            HazardKind::Infinity => "has an infinite or NaN slope, which any zero factor absorbs",
            HazardKind::Cut => "drops a derivative on purpose, which finite differences still see",
        };
        write!(out, "{file}:{line}: `{operation}` {what}")?;
        if *count > 1 { write!(out, " ({count} times)") } else { Ok(()) }
    }
}

impl Display for CheckReport {
    #[inline]
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match &self.fault {
            Some(fault) => self.write_fault(fault, out)?,
            None => write!(out, "{} {} agree with finite differences", self.compared, self.compared_things())?,
        }
        if self.blurred > 0 {
            write!(
                out,
                "\nFor {} of the {}, finite differences are too coarse to tell 1%.",
                self.blurred, self.compared
            )?;
        }
        if let None | Some(Fault::Entry(_)) = self.fault.as_deref() {
            for method in [Method::Forward, Method::Tape].iter().filter(|method| self.declined.contains(method)) {
                write!(out, "\nA custom rule does not give {method}, which was left out.")?;
            }
        }
        if !self.hazards.is_empty() {
            write!(out, "\nOn the way:")?;
        }
        self.hazards.iter().try_for_each(|hazard| write!(out, "\n  {hazard}"))
    }
}

impl Debug for CheckReport {
    #[inline]
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, out)
    }
}

impl core::error::Error for CheckReport {}
