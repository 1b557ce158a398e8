//! Checks one program at a few points.
//!
//! The tape alone gives the reference gradient. The compiled sweeps must match it, both when they run alone and when
//! the tape calls them. Along a random direction, so must forward mode and finite differences. Each way must also give
//! the plain function's bits, and panic where it panics. `second_order` does the same for `hvp!`.

mod input;
mod second_order;
mod tally;
pub mod trace;

use std::panic::{self, AssertUnwindSafe};

use fastrand::Rng;

use input::flatten;
pub use input::{Input, Tangent};
pub use tally::Tally;
use trace::traced;

const POINTS: usize = 6;

/// Beyond this size of a value or a slope, rounding errors swamp any comparison.
const EXTREME: f64 = 1e4;

/// The step of the finite differences.
const STEP: f64 = 1e-6;

/// Gives the value, the gradient, and the Hessian times a direction.
type SecondOrder = fn(&Input, Tangent) -> (f64, [Tangent; 2]);

/// A program, and each way to call it.
pub struct Subject {
    /// Why it is not compiled.
    pub decline: fn() -> Option<String>,
    pub plain: fn(&Input) -> f64,
    pub traced: fn(&Input) -> f64,
    /// The traced copy with `f64` in place of `f32`, and its `z`.
    pub wide: fn(&Input, &[f64]) -> f64,
    pub has_f32: bool,
    pub reverse: fn(&Input) -> (f64, Tangent),
    /// The gradient of a closure that is more than one call, and so uses the tape.
    pub taped: fn(&Input) -> (f64, Tangent),
    /// Whether a gradient has run with no tape since the last call.
    pub take_direct_run: fn() -> bool,
    /// Runs its argument with the compiled tier off.
    pub without_sweeps: fn(&mut dyn FnMut()),
    pub forward: fn(&Input, Tangent) -> (f64, f64),
    /// Directly, and on the tape.
    pub second: Option<[SecondOrder; 2]>,
    pub take_direct_products: fn() -> bool,
}

/// Gives the first disagreement. Up to its first colon, that tells only its kind.
pub fn check(subject: &Subject) -> Result<Tally, String> {
    let mut tally = Tally { programs: 1, compiled: usize::from((subject.decline)().is_none()), ..Tally::default() };
    let mut rng = Rng::with_seed(0);
    for _ in 0..POINTS {
        let at = Input::random(&mut rng);
        let direction = at.direction(&mut rng);
        check_at(subject, &at, &direction, &mut tally).map_err(|fault| format!("{fault}\nat {at:?}"))?;
    }
    Ok(tally)
}

fn check_at(subject: &Subject, at: &Input, direction: &Tangent, tally: &mut Tally) -> Result<(), String> {
    let plain = caught(|| (subject.plain)(at));
    let mut tape = Err(String::new());
    (subject.without_sweeps)(&mut || tape = caught(|| (subject.taped)(at)));
    let tape = like_plain("the tape", tape, &plain)?;
    let compiled = like_plain("the compiled tier", caught(|| (subject.reverse)(at)), &plain)?;
    // A panic drops the workspace, and with it the sign that sweeps ran.
    if !(subject.take_direct_run)() && tally.compiled > 0 && plain.is_ok() {
        return Err("the sweeps did not run: `explain!` says compiled, but the gradient came from the tape".to_owned());
    }
    let joined = like_plain("the joined tiers", caught(|| (subject.taped)(at)), &plain)?;
    let forward = like_plain("forward mode", caught(|| (subject.forward)(at, direction.clone())), &plain)?;
    let second_order = second_order::run(subject, at, direction, &plain, tally)?;
    let (Ok(plain), Some(tape), Some(compiled), Some(joined), Some(forward)) = (plain, tape, compiled, joined, forward)
    else {
        tally.panicking += 1;
        return Ok(());
    };

    let gradient = flatten(&tape);
    let size = 1.0 + norm(&gradient);
    let differences = differences(subject, at, direction, plain);
    let is_tame = plain.abs() < EXTREME && size < EXTREME;
    if !is_tame && !matches!(differences, Some((slope, error)) if slope.abs() < 1.0 && error < 1e-6 && size.is_nan()) {
        tally.extreme += 1;
        return Ok(());
    }
    let tolerance = size * if subject.has_f32 { 2e-4 } else { 1e-11 };
    for (name, other) in [("the compiled tier", compiled), ("the joined tiers", joined)] {
        if !agree(&flatten(&other), &gradient, tolerance) {
            return Err(format!("{name} and the tape differ: in z, state, s, y and x,\n{other:?}\n{tape:?}"));
        }
    }
    let slope: f64 = gradient.iter().zip(flatten(direction)).map(|(slope, step)| slope * step).sum();
    let agrees = |other: f64, slack: f64| (other - slope).abs() <= tolerance + slack;
    if !agrees(forward, 0.0) {
        return Err(format!("forward mode and the tape differ: {forward} and {slope}"));
    }
    match differences {
        None => tally.near_kinks += 1,
        Some((_, error)) if error > 1e-5 * size || error.is_nan() => tally.rough += 1,
        Some((other, error)) if agrees(other, 10.0 * error + 1e-7 * size) => tally.differenced += 1,
        Some((other, error)) => return Err(format!("differences and the tape differ: {other} ± {error} and {slope}")),
    }
    let is_smooth = differences.is_some();
    second_order.map_or(Ok(()), |runs| runs.check(subject, at, direction, (&gradient, tolerance), is_smooth, tally))
}

fn norm(entries: &[f64]) -> f64 {
    entries.iter().map(|entry| entry.abs()).sum()
}

fn agree(a: &[f64], b: &[f64], tolerance: f64) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a - b).abs() <= tolerance)
}

/// The error is the message of a panic.
fn caught<T>(call: impl FnOnce() -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(call)).map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        text.unwrap_or_default().to_owned()
    })
}

/// The derivative of a run that did what the plain function did, or `None` if both panicked. All NaNs count as one.
fn like_plain<D>(name: &str, run: Result<(f64, D), String>, plain: &Result<f64, String>) -> Result<Option<D>, String> {
    let bits = |number: f64| (!number.is_nan()).then(|| number.to_bits());
    match (run, plain) {
        (Err(_), Err(_)) => Ok(None),
        (Err(panic), Ok(_)) => Err(format!("{name} panics: {panic}")),
        (Ok(_), Err(panic)) => Err(format!("{name} misses a panic: {panic}")),
        (Ok((value, derivative)), &Ok(plain)) if bits(value) == bits(plain) => Ok(Some(derivative)),
        (Ok((value, _)), Ok(plain)) => Err(format!("{name} changes the value: {value}, not {plain}")),
    }
}

/// The slope along a direction by central differences, and its error, unless a step crosses a kink.
fn differences(subject: &Subject, at: &Input, direction: &Tangent, value: f64) -> Option<(f64, f64)> {
    let (_, path) = traced(|| (subject.traced)(at));
    let beside = |step: f64| {
        let (at, z) = at.moved(direction, step);
        let (run, other) = traced(|| caught(|| (subject.wide)(&at, &z)));
        run.ok().filter(|_| other == path)
    };
    let central = |step: f64| Some((beside(step)? - beside(-step)?) / (2.0 * step));
    let (fine, coarse) = (central(STEP)?, central(3.0 * STEP)?);
    // Rounding to `f32` moves the point at which a slope is taken, by about as much as it moves the value.
    let drift = 0.1 * (beside(0.0)? - value).abs() * fine.abs();
    Some((fine, (fine - coarse).abs() + f64::EPSILON * value.abs() / STEP + drift))
}
