//! Holds `hvp!` in both tiers to the tape alone, and that to differences of gradients.

use super::input::flatten;
use super::{EXTREME, Input, STEP, Subject, Tally, Tangent, agree, caught, like_plain, norm};

const WAYS: [&str; 3] = ["`hvp!` on the tape", "`hvp!` in the compiled tier", "`hvp!` in the joined tiers"];

/// The flat gradient and product from each of the ways.
pub(super) struct Runs([[Vec<f64>; 2]; 3]);

/// Gives `None` if every way panics, as the plain function did, or if the program has no second order.
pub(super) fn run(
    subject: &Subject,
    at: &Input,
    direction: &Tangent,
    plain: &Result<f64, String>,
    tally: &Tally,
) -> Result<Option<Runs>, String> {
    let Some([second, second_taped]) = subject.second else { return Ok(None) };
    let taped = || caught(|| second_taped(at, direction.clone()));
    let mut tape = Err(String::new());
    (subject.without_sweeps)(&mut || tape = taped());
    let tape = like_plain(WAYS[0], tape, plain)?;
    let compiled = like_plain(WAYS[1], caught(|| second(at, direction.clone())), plain)?;
    if !(subject.take_direct_products)() && tally.compiled > 0 {
        return Err("the sweeps did not run on duals: `explain!` says compiled, but `hvp!` used the tape".to_owned());
    }
    let (Some(tape), Some(compiled), Some(joined)) = (tape, compiled, like_plain(WAYS[2], taped(), plain)?) else {
        return Ok(None);
    };
    Ok(Some(Runs([tape, compiled, joined].map(|tangents| tangents.each_ref().map(flatten)))))
}

impl Runs {
    /// `first_order` is the tape's gradient, and the tolerance for it. A smooth point has no kink within a step.
    pub(super) fn check(
        &self,
        subject: &Subject,
        at: &Input,
        direction: &Tangent,
        first_order: (&[f64], f64),
        is_smooth: bool,
        tally: &mut Tally,
    ) -> Result<(), String> {
        let ((gradient, slack), [_, product]) = (first_order, &self.0[0]);
        let size = 1.0 + norm(gradient) + norm(product);
        if size >= EXTREME || size.is_nan() {
            return Ok(());
        }
        let tolerance = size * if subject.has_f32 { 1e-3 } else { 1e-10 };
        for (way, [its_gradient, its_product]) in WAYS.iter().zip(&self.0) {
            if !agree(its_gradient, gradient, slack) {
                return Err(format!("{way} changes the gradient:\n{its_gradient:?}\n{gradient:?}"));
            }
            if !agree(its_product, product, tolerance) {
                return Err(format!("{way} and on the tape differ:\n{its_product:?}\n{product:?}"));
            }
        }
        tally.products += 1;
        // The rounding errors of `f32` swamp a difference.
        if is_smooth
            && !subject.has_f32
            && let Some((differences, error)) = differences(subject, at, direction)
            && error < 1e-5 * size
        {
            if !agree(&differences, product, 10.0 * error + 1e-7 * size) {
                return Err(format!("differences of gradients and `hvp!` differ:\n{differences:?}\n{product:?}"));
            }
            tally.differenced_products += 1;
        }
        Ok(())
    }
}

/// The gradient's slope along a direction by central differences, and its error.
fn differences(subject: &Subject, at: &Input, direction: &Tangent) -> Option<(Vec<f64>, f64)> {
    let beside = |step: f64| caught(|| flatten(&(subject.reverse)(&at.moved(direction, step).0).1)).ok();
    let central = |step: f64| {
        let (ahead, behind) = (beside(step)?, beside(-step)?);
        Some(ahead.iter().zip(behind).map(|(a, b)| (a - b) / (2.0 * step)).collect::<Vec<_>>())
    };
    let (fine, coarse) = (central(STEP)?, central(3.0 * STEP)?);
    let error = fine.iter().zip(coarse).map(|(a, b)| (a - b).abs()).sum();
    Some((fine, error))
}
