//! The gradient of a compiled function, with no tape.

use alloc::boxed::Box;
use core::marker::PhantomData;

use super::cursor::Cursor;
use super::exchange::Exchange;
use super::{Entry, Shape};
use crate::compiled::workspace::is_wide;
use crate::general::local::local;
use crate::scalar::{Mode, Plain, Real, constant, value};

local! {
    fn with_spare_exchange: Option<Box<Exchange>> = None;
}

/// The exchange is taken out while it is in use, because a custom rule may take a gradient of its own.
#[inline(always)]
pub(super) fn take_warm_exchange() -> Box<Exchange> {
    with_spare_exchange(Option::take).unwrap_or_default()
}

#[inline(always)]
pub(super) fn put_back(mut exchange: Box<Exchange>) {
    exchange.workspace.rules.clear();
    with_spare_exchange(|spare| *spare = Some(exchange));
}

#[inline(always)]
fn with_warm_exchange<T>(action: impl FnOnce(&mut Exchange) -> T) -> T {
    let mut exchange = take_warm_exchange();
    let result = action(&mut exchange);
    put_back(exchange);
    result
}

/// Runs both sweeps, and lets `collect` take the value and finish the cursor. Runs nothing if it gives `None`.
#[inline]
pub fn gradient<E: Entry<Arguments>, Arguments, F: Real, T>(
    _: E,
    _: PhantomData<F>,
    arguments: Arguments,
    collect: impl FnOnce(F, Cursor) -> T,
) -> Option<T> {
    if const { !E::IS_READY || !is_float::<F>(&E::RESULT) } {
        return None;
    }
    with_warm_exchange(|exchange| {
        let output = sweep::<E, _, F, Plain>(exchange, arguments)?;
        Some(collect(output, Cursor::new(exchange)))
    })
}

pub(super) const fn is_float<F: Real>(shape: &Shape) -> bool {
    matches!((shape, is_wide::<F>()), (Shape::F64, true) | (Shape::F32, false))
}

/// Runs both sweeps of a function that returns an `F`, and gives that. The inputs' cotangents stay in the exchange.
#[inline(always)]
pub(super) fn sweep<E: Entry<Arguments, M>, Arguments, F: Real, M: Mode>(
    exchange: &mut Exchange<M>,
    arguments: Arguments,
) -> Option<F> {
    exchange.clear();
    let call = E::forward(exchange, arguments)?;
    let (floats, position) = (exchange.floats::<F>(), call.output.position::<F>());
    let output = value(floats.values()[position].get());
    floats.shadows()[position].set(constant(F::ONE));
    E::REVERSE(exchange, call);
    Some(output)
}

/// Whether this thread has had a gradient with no tape since it last asked, for tests that must not pass on the tape.
#[inline]
pub fn take_direct_run() -> bool {
    with_warm_exchange(|exchange| exchange.runs.drain(..).count() > 0)
}
