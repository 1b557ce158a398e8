//! The derivative of a parameter's value, in a mode that whoever keeps it does not know.

use core::any::Any;
use core::cell::Cell;
use std::{boxed::Box, sync::Arc, vec::Vec};

use crate::scalar::{Mode, Num, Plain, Real};
use crate::tangent::{Differentiable, Lifter, Lower, Memo, Visitor};

std::thread_local! {
    /// See Note [Setting a parameter].
    pub(super) static PENDING: Cell<Option<Derivative>> = const { Cell::new(None) };
}

/// A thread that is running its destructors has nothing pending.
#[inline]
pub(super) fn take_pending() -> Option<Derivative> {
    PENDING.try_with(Cell::take).ok().flatten()
}

/// What each float of a twin carries besides its value.
pub(super) trait Parts: Send + Sync {
    fn part(&self, index: usize) -> Option<&dyn Any>;
}

impl<M: Mode> Parts for Vec<M> {
    fn part(&self, index: usize) -> Option<&dyn Any> {
        Some(self.get(index)?)
    }
}

/// The twin of a value that has a derivative.
pub(super) struct Derivative {
    pub(super) twin: Box<dyn Any>,
    pub(super) parts: Arc<dyn Parts>,
    /// Whether the mode holds derivatives for a call further out too.
    pub(super) is_nested: bool,
}

impl Derivative {
    /// Nothing, if the value is a constant.
    pub(super) fn new<M: Mode>(twin: Arc<impl Any>, parts: Vec<M>) -> Option<Self> {
        let is_active = parts.iter().any(|part| !part.is_constant());
        let is_nested = M::inherit(&Plain, 1).is_none();
        is_active.then(|| Derivative { twin: Box::new(twin), parts: Arc::new(parts), is_nested })
    }
}

/// Takes a twin apart, to be stored.
pub(super) fn separate<M: Mode, V: Lower<M> + 'static>(twin: V) -> (V::Plain, Option<Derivative>) {
    let mut taken = Taken(Vec::new(), Memo::new());
    (twin.lower(&mut taken), Derivative::new(Arc::new(twin), taken.0))
}

struct Taken<M>(Vec<M>, Memo);

impl<M: Mode> Visitor<M> for Taken<M> {
    fn visit<F: Real>(&mut self, number: Num<F, M>) {
        self.0.push(number.derivative);
    }

    fn visit_in_error(&mut self, number: Num<f64, M>) {
        self.visit(number);
    }

    fn memo(&mut self) -> Option<&mut Memo> {
        Some(&mut self.1)
    }
}

/// The twin of `value` and its parts, which `source` gives by position. `INPUTS` are those of a derivative.
pub(super) fn assemble<T: Differentiable, M: Mode, const INPUTS: bool>(
    value: &T,
    source: impl FnMut(usize) -> M,
) -> (T::Twin<M>, Vec<M>) {
    let mut given = Given::<M, _, INPUTS> { parts: Vec::new(), source, memo: Memo::new() };
    (value.__twin(&mut given), given.parts)
}

struct Given<M, S, const INPUTS: bool> {
    parts: Vec<M>,
    source: S,
    memo: Memo,
}

impl<M: Mode, S: FnMut(usize) -> M, const INPUTS: bool> Lifter<M> for Given<M, S, INPUTS> {
    const ACTIVE: bool = INPUTS;

    fn lift<F: Real>(&mut self, value: F) -> Num<F, M> {
        let derivative = (self.source)(self.parts.len());
        self.parts.push(derivative);
        Num { value, derivative }
    }

    fn part_in_error(&mut self) -> M {
        let part = if INPUTS { M::CONSTANT } else { (self.source)(self.parts.len()) };
        self.parts.push(part);
        part
    }

    fn memo(&mut self) -> &mut Memo {
        &mut self.memo
    }
}
