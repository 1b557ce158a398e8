//! Whether a solver's result is a root that has derivatives.
//!
//! Every test is on a Newton step, which is in the units of the unknowns however the equations are scaled.

use alloc::vec::Vec;
use core::fmt::{self, Display};
use core::iter::successors;

use super::factors::{Factors, MAX_ENTRIES, scattered};
use super::graph::Linearisation;
use super::system::{self, largest};
use crate::scalar::Real;
use crate::tangent::{Cotangents, Differentiable};

/// No solver can be asked for a residual below this many roundings.
const ROUNDINGS: f64 = 8.0;

/// A share that counts as negligible beside the whole.
const SMALL: f64 = 0.01;

/// Errors within this factor of each other are judged together.
const BAND: f64 = 10.0;

/// What a result's narrowest float allows.
#[derive(Clone, Copy)]
pub(super) struct Precision {
    pub epsilon: f64,
    /// The relative error that a solver may leave.
    tolerance: f64,
    /// The share by which the Jacobian may change within that error. At a multiple root it changes by half or more.
    drift: f64,
}

impl Precision {
    pub fn of(root: &impl Differentiable) -> Self {
        let mut precision = Precision { epsilon: f64::EPSILON, tolerance: 1e-5, drift: 1e-3 };
        root.__tangent(&mut precision);
        precision
    }
}

impl Cotangents for Precision {
    fn next<F: Real>(&mut self) -> F {
        if F::EPSILON.widen() > self.epsilon {
            *self = Precision { epsilon: F::EPSILON.widen(), tolerance: 1e-3, drift: 1e-2 };
        }
        F::ZERO
    }
}

pub(super) enum Fault {
    NotFinite,
    InfiniteSlope,
    Singular,
    TooDense,
    Drifting(f64),
    Unconverged { unknown: usize, value: f64, step: f64 },
}

/// It follows the residual's name.
impl Display for Fault {
    #[inline]
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFinite => write!(formatter, "or the result is infinite or NaN, so the solve did not converge"),
            Self::InfiniteSlope => write!(formatter, "has an infinite or NaN slope at the result"),
            Self::Singular => write!(formatter, "has a singular Jacobian at the result, so it does not fix the root"),
            Self::TooDense => write!(formatter, "has a Jacobian whose factors need more than {MAX_ENTRIES} entries"),
            Self::Drifting(share) => write!(
                formatter,
                "has a Jacobian that changes by {:.1}% within the result's error, so it is singular or has a kink \
                 there, or the solve did not converge far enough",
                100.0 * share
            ),
            Self::Unconverged { unknown, value, step } => write!(
                formatter,
                "is not zero at the result, so the solve did not converge: float {unknown} of the result is {value:e}, \
                 and a Newton step would move it by {:.1e}",
                -step
            ),
        }
    }
}

/// The factors of the Jacobian at `point`, if that is a simple root.
pub(super) fn factors_at_root(
    point: &[f64],
    precision: Precision,
    mut linearise: impl FnMut(&[f64]) -> Linearisation,
) -> Result<Factors, Fault> {
    let residual = linearise(point);
    let size = largest(point.iter().copied());
    if !size.is_finite() || !residual.outputs.iter().all(|output| output.value.is_finite()) {
        return Err(Fault::NotFinite);
    }
    let (rows, Linearisation { outputs, .. }) = (system::rows(&residual), { residual });
    let factors = Factors::of(&rows, precision.epsilon)?;
    drop(rows);

    let step = factors.solve_plain(outputs.iter().map(|output| output.value));
    if outputs.iter().any(|output| output.value.abs() > ROUNDINGS * output.noise) {
        require_convergence(point, &step, precision.tolerance)?;
    }
    let blur = factors.solve_plain(scattered(outputs.iter().map(|output| output.noise)));
    let error: Vec<f64> =
        step.iter().zip(&blur).map(|(&step, &blur)| if step.abs() > blur.abs() { step } else { blur }).collect();
    if largest(blur) > SMALL * size.max(1.0) {
        return Err(Fault::Singular);
    }
    // A branch changes the Jacobian too, and the edge of a domain makes it NaN, but each on one side only.
    let mut least = f64::NAN;
    for side in [-1.0, 1.0] {
        let nearby: Vec<f64> = point.iter().zip(&error).map(|(value, error)| value + side * error).collect();
        least = least.min(drift(&factors, &linearise(&nearby), &error));
        if least <= precision.drift {
            return Ok(factors);
        }
    }
    Err(Fault::Drifting(least))
}

/// The share by which the Jacobian at `nearby` differs from the factored one. A derivative may be that wrong.
///
/// It is measured along each band of the error in turn, since an unknown with a large error would hide the others.
#[inline]
fn drift(factors: &Factors, nearby: &Linearisation, error: &[f64]) -> f64 {
    let top_below = |ceiling: f64| {
        Some(largest(error.iter().copied().filter(|error| error.abs() < ceiling))).filter(|top| top.is_normal())
    };
    largest(successors(top_below(f64::INFINITY), |top| top_below(top / BAND)).map(|top| {
        let in_band = |&error: &f64| if (top / BAND..=top).contains(&error.abs()) { error / top } else { 0.0 };
        let band: Vec<f64> = error.iter().map(in_band).collect();
        let back = factors.solve_plain(nearby.slopes_along(&band));
        largest(back.iter().zip(&band).filter(|&(_, &sent)| sent != 0.0).map(|(back, sent)| back - sent))
    }))
}

/// An unknown is measured against itself. One below 1 may be a zero among larger ones, and is measured against those.
#[inline]
fn require_convergence(point: &[f64], step: &[f64], tolerance: f64) -> Result<(), Fault> {
    let size = largest(point.iter().copied());
    // No relative error is small beside a root at the origin.
    let is_origin = largest(point.iter().zip(step).map(|(value, step)| value - step)) <= SMALL * size;
    let floor = if is_origin { 1.0 } else { size.min(1.0) };
    let is_close = |unknown: &usize| step[*unknown].abs() <= tolerance * point[*unknown].abs().max(floor);
    match (0..point.len()).find(|unknown| !is_close(unknown)) {
        Some(unknown) => Err(Fault::Unconverged { unknown, value: point[unknown], step: step[unknown] }),
        None => Ok(()),
    }
}
