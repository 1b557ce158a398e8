//! What `explain!` tells.

use core::fmt;

/// The way in which a function's gradient is computed.
///
/// ```
/// use cotangent::{Tier, differentiable, explain};
///
/// #[differentiable]
/// fn apply(f: &dyn Fn(f64) -> f64, x: f64) -> f64 {
///     f(x)
/// }
///
/// assert_eq!(explain!(apply).tier(), Tier::General);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tier {
    /// By a forward and a reverse sweep that were generated for it.
    Compiled,
    /// By running it on numbers that record their operations on a tape.
    General,
}

/// How a function is differentiated, from [`explain!`](crate::explain). Printing it shows all that it holds.
///
/// The texts are for people to read, and change between releases.
///
/// ```
/// use cotangent::{Tier, differentiable, explain};
///
/// #[differentiable]
/// fn energy(x: &[f64]) -> f64 {
///     x.iter().map(|v| v * v).sum()
/// }
///
/// let explanation = explain!(energy);
/// assert_eq!(explanation.tier(), Tier::Compiled);
/// assert!(explanation.ir().is_some() && explanation.adjoint().is_some());
/// assert_eq!(explanation.reason(), None);
/// println!("{explanation}");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Explanation {
    name: &'static str,
    /// The reason for a decline, or else the IR and the adjoint.
    outcome: Result<[&'static str; 2], &'static str>,
}

pub const fn explanation(name: &'static str, reason: Option<&'static str>, texts: [&'static str; 2]) -> Explanation {
    Explanation { name, outcome: if let Some(reason) = reason { Err(reason) } else { Ok(texts) } }
}

impl Explanation {
    /// The tier that gives the function's gradient.
    ///
    /// ```
    /// # #[cotangent::differentiable] fn square(x: f64) -> f64 { x * x }
    /// assert_eq!(cotangent::explain!(square).tier(), cotangent::Tier::Compiled);
    /// ```
    pub fn tier(&self) -> Tier {
        if self.outcome.is_ok() { Tier::Compiled } else { Tier::General }
    }

    /// Why the function is not compiled, with the file and the line.
    ///
    /// ```
    /// #[cotangent::differentiable]
    /// fn apply(f: &dyn Fn(f64) -> f64, x: f64) -> f64 {
    ///     f(x)
    /// }
    ///
    /// assert!(cotangent::explain!(apply).reason().unwrap().contains("dyn"));
    /// ```
    pub fn reason(&self) -> Option<&str> {
        self.outcome.err()
    }

    /// A compiled function as the compiler understood it, after inlining and before it was differentiated.
    ///
    /// ```
    /// # #[cotangent::differentiable] fn sine(x: f64) -> f64 { x.sin() }
    /// assert!(cotangent::explain!(sine).ir().unwrap().contains("sin"));
    /// ```
    pub fn ir(&self) -> Option<&str> {
        self.outcome.ok().map(|[ir, _]| ir)
    }

    /// A compiled function's forward and reverse sweeps, as Rust.
    ///
    /// ```
    /// # #[cotangent::differentiable] fn square(x: f64) -> f64 { x * x }
    /// assert!(cotangent::explain!(square).adjoint().unwrap().contains("fn "));
    /// ```
    pub fn adjoint(&self) -> Option<&str> {
        self.outcome.ok().map(|[_, adjoint]| adjoint)
    }
}

impl fmt::Display for Explanation {
    #[inline]
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.outcome {
            Ok([ir, adjoint]) => {
                write!(formatter, "`{}` is compiled.\n\nIR:\n\n{ir}\nAdjoint:\n\n{adjoint}", self.name)
            }
            Err(reason) => {
                write!(formatter, "`{}` runs on the general tier. It is not compiled because {reason}.", self.name)
            }
        }
    }
}
