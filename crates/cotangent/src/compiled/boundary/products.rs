//! The Hessian-vector products of a compiled function, with no tape. See Note [Second order].

use core::marker::PhantomData;

use super::Entry;
use super::cursor::MISCOUNTED;
use super::direct::{is_float, sweep};
use super::exchange::{Exchange, Run};
use crate::general::{Curvature, Swept, Warm};
use crate::scalar::Real;

/// Runs both sweeps on duals, and lets `finish` take the value and the products. Runs nothing if it gives `None`.
///
/// `order` has the active inputs of `pass` in the order in which the function takes them.
#[inline]
pub fn products<E: Entry<Arguments, Swept<LANES>>, Arguments, F: Real, T, const LANES: usize>(
    _: E,
    _: PhantomData<F>,
    arguments: Arguments,
    pass: &mut Curvature<LANES>,
    order: &[usize],
    finish: impl FnOnce(F, &mut Curvature<LANES>) -> T,
) -> Option<T> {
    // A constant condition keeps rustc from generating sweeps that cannot be called.
    if const { !E::IS_READY || !is_float::<F>(&E::RESULT) } {
        return None;
    }
    let mut exchange = directed(pass, order);
    let output = sweep::<E, _, F, _>(&mut exchange, arguments)?;
    exchange.workspace.rules.clear();
    collect(&exchange, pass, order);
    pass.set_value(output);
    Some(finish(output, pass))
}

fn directed<const LANES: usize>(pass: &Curvature<LANES>, order: &[usize]) -> Warm<Exchange<Swept<LANES>>> {
    let mut exchange = Warm::<Exchange<_>>::take();
    exchange.parts.clear();
    order.iter().for_each(|&input| exchange.parts.extend(pass.parts(pass.floats_of(input))));
    exchange
}

/// A run may hold the end of one input and the start of the next.
fn collect<const LANES: usize>(exchange: &Exchange<Swept<LANES>>, pass: &mut Curvature<LANES>, order: &[usize]) {
    assert!(exchange.runs.iter().map(|run| run.cells.len()).sum::<usize>() == pass.floats(), "{MISCOUNTED}");
    let (mut runs, mut run) = (exchange.runs.iter(), Run { is_wide: true, cells: 0..0 });
    for &input in order {
        let mut floats = pass.floats_of(input);
        while !floats.is_empty() {
            if run.cells.is_empty() {
                run = runs.next().expect(MISCOUNTED).clone();
            }
            let count = floats.len().min(run.cells.len());
            exchange.visit_shadows(&run, &mut pass.cotangents()[floats.clone()], |entry, shadow| *entry = *shadow);
            floats.start += count;
            run.cells.start += count;
        }
    }
}

/// Whether this thread has had such a pass with no tape since it last asked, for tests that must not pass on the tape.
pub fn take_direct_products<const LANES: usize>() -> bool {
    Warm::<Exchange<Swept<LANES>>>::take().runs.drain(..).count() > 0
}
