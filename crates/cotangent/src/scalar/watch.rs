//! Finds the points at which a derivative may mislead, for a mode that asks.
//!
//! Note [Watching]: each hook is behind the constant [`Mode::WATCHER`], so for any other mode rustc generates nothing.
//! The methods that hold a hook are `#[track_caller]`, which names the user's line and is gone once they are inlined.

use alloc::vec::Vec;
use core::panic::Location;

use super::{Mode, Num, Operation, Plain, Real, constant};
use crate::tangent::Lower;

/// Why a derivative may not be the slope that you expect. See [`Hazard`](crate::Hazard).
///
/// ```
/// let report = cotangent::check_derivatives!(|x: f64| if x == 0.0 { 0.0 } else { x }, 0.0).unwrap_err();
/// assert_eq!(report.hazards()[0].kind, cotangent::HazardKind::Equality);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HazardKind {
    /// A comparison tied, or a pattern matched at a bound, so points nearby may take another path.
    Equality,
    /// An operation such as `abs`, `max` or `floor` was at a corner or a jump.
    Kink,
    /// An operation had an infinite or NaN slope, which any zero factor absorbs.
    Infinity,
    /// `stop_gradient` or `#[no_derivative]` dropped a derivative.
    Cut,
}

/// What happened to a number that depends on an input.
pub enum Event {
    /// With the name of the operation.
    Hazard(HazardKind, &'static str, &'static Location<'static>),
    /// It was rounded to `f32`.
    Narrowed,
}

/// Runs a hook only in a mode that watches.
macro_rules! watched {
    ($M:ty, $hook:expr) => {
        if const { <$M as $crate::scalar::Mode>::WATCHER.is_some() } {
            $hook
        }
    };
}
pub(crate) use watched;

fn tell<M: Mode>(event: Event) {
    if let Some(watcher) = M::WATCHER {
        watcher(event);
    }
}

#[track_caller]
fn hazard<M: Mode>(kind: HazardKind, operation: &'static str) {
    tell::<M>(Event::Hazard(kind, operation, Location::caller()));
}

fn is_active<F, M: Mode>(x: &Num<F, M>) -> bool {
    !x.derivative.is_constant()
}

/// Whether the operation has no single slope here, by an operand that is active.
fn is_kink<F: Real, M: Mode>(name: &str, operands: &[Num<F, M>]) -> bool {
    let meets = |x: &Num<F, M>, at: F| x.value == at && is_active(x);
    let ties = |a: &Num<F, M>, b: &Num<F, M>| meets(a, b.value) || meets(b, a.value);
    let zero = F::ZERO;
    operands.iter().any(is_active)
        && match (name, operands) {
            ("abs" | "signum", [x]) => x.value == zero,
            ("copysign", [x, sign]) => meets(x, zero) || meets(sign, zero),
            ("max" | "min", [a, b]) => ties(a, b),
            ("clamp", [x, low, high]) => ties(x, low) || ties(x, high),
            ("hypot", [a, b]) => a.value == zero && b.value == zero,
            ("atan2", [a, b]) => a.value == zero && (b.value == zero || b.value < zero && is_active(a)),
            ("floor" | "ceil", [x]) => x.value.fract() == zero,
            ("trunc" | "fract" | "as", [x]) => x.value.fract() == zero && x.value != zero,
            ("round" | "round_ties_even", [x]) => x.value.fract().abs() == F::narrow(0.5),
            ("rem", [a, b]) => a.value % b.value == zero && a.value != zero,
            ("rem_euclid" | "div_euclid", [a, b]) => a.value % b.value == zero,
            _ => false,
        }
}

/// An operation that is flat between its jumps.
#[track_caller]
pub(crate) fn step<F: Real, M: Mode>(name: &'static str, operands: &[Num<F, M>]) {
    if is_kink(name, operands) {
        hazard::<M>(HazardKind::Kink, name);
    }
}

#[track_caller]
pub(crate) fn operation<F: Real, M: Mode, const N: usize>(
    name: &'static str,
    operation: impl Operation<N>,
    operands: [Num<F, M>; N],
) {
    step(name, &operands);
    let plain = operands.map(|x| constant::<F, Plain>(x.value));
    let partials = operation.partials(plain, Plain::apply(operation, plain));
    if operands.iter().zip(partials).any(|(operand, partial)| is_active(operand) && !partial.is_finite()) {
        hazard::<M>(HazardKind::Infinity, name);
    }
}

#[track_caller]
pub(super) fn comparison<F: Real, M: Mode>(name: &'static str, a: Num<F, M>, b: Num<F, M>) {
    if a.value == b.value && (is_active(&a) || is_active(&b)) {
        hazard::<M>(HazardKind::Equality, name);
    }
}

/// A question about a float's class. Most tell zero from its neighbours.
#[track_caller]
pub(super) fn query<F: Real, M: Mode>(name: &'static str, x: Num<F, M>) {
    if !matches!(name, "is_nan" | "is_infinite" | "is_finite") {
        comparison(name, x, constant(F::ZERO));
    }
}

pub(super) fn conversion<G: Real, F: Real, M: Mode>(x: Num<F, M>) {
    if size_of::<G>() < size_of::<F>() && is_active(&x) {
        tell::<M>(Event::Narrowed);
    }
}

/// `x` matched a pattern with these constants or bounds. It gives `false`, so that it can guard an arm that is never taken.
#[inline(always)]
#[track_caller]
pub fn matched<F: Real, M: Mode>(x: &Num<F, M>, bounds: &[F]) -> bool {
    watched!(
        M,
        if bounds.contains(&x.value) && is_active(x) {
            hazard::<M>(HazardKind::Equality, "match");
        }
    );
    false
}

/// The numbers of a twin, widened.
fn numbers<M: Mode>(twin: &(impl Lower<M> + ?Sized)) -> Vec<Num<f64, M>> {
    let mut numbers = Vec::new();
    twin.lower(&mut numbers);
    numbers
}

/// Two values of a derived type are compared, which happens on plain copies. Only a tie of all their floats counts.
#[inline(always)]
#[track_caller]
pub fn compared<M: Mode, T: Lower<M>>(name: &'static str, a: &T, b: &T) {
    watched!(M, {
        let (a, b) = (numbers(a), numbers(b));
        if a.iter().map(|x| x.value).eq(b.iter().map(|x| x.value)) && a.iter().chain(&b).any(is_active) {
            hazard::<M>(HazardKind::Equality, name);
        }
    });
}

/// `twin` is about to lose its derivatives.
#[track_caller]
pub(crate) fn cut<M: Mode>(name: &'static str, twin: &(impl Lower<M> + ?Sized)) {
    if numbers(twin).iter().any(is_active) {
        hazard::<M>(HazardKind::Cut, name);
    }
}

/// `twin` is about to be cast to an integer.
#[track_caller]
pub(crate) fn truncation<M: Mode>(twin: &impl Lower<M>) {
    step("as", &numbers(twin));
}

/// A comparison within a tolerance, and whether it `tied` on a number that is active.
#[inline(always)]
#[track_caller]
pub(crate) fn near<M: Mode>(name: &'static str, tied: bool) {
    watched!(
        M,
        if tied {
            hazard::<M>(HazardKind::Equality, name);
        }
    );
}
