//! `Result`, whose tangent is that of its `Ok`.
//!
//! Note [Floats in an error]: no tangent has a place for them, so they are neither inputs nor outputs of a derivative. But
//! the program may go on computing with them, so whatever takes a twin apart only to put it together again must keep their
//! derivatives. A visitor and a lifter meet them through methods of their own, which by default make them constants.

use super::{
    Cotangents, Differentiable, Fits, Liftable, Lifter, Lower, Memo, Mover, OnScalar, ScalarPath, ShapeError,
    TangentVector, Twinned, Visitor, Walk,
};
use crate::scalar::{Mode, Num, Real, convert};

impl<T: Twinned, E: Twinned> Twinned for Result<T, E> {
    type Twin<M: Mode> = Result<T::Twin<M>, E::Twin<M>>;
}

impl<T: Differentiable, E: Differentiable> Differentiable for Result<T, E> {
    type Tangent = Option<T::Tangent>;

    fn __twin<M: Mode>(&self, lifter: &mut impl Lifter<M>) -> Self::Twin<M> {
        self.as_ref().map(|item| item.__twin(lifter)).map_err(|error| {
            let part: &mut dyn FnMut() -> M = &mut || lifter.part_in_error();
            error.__twin(&mut InError(part, Memo::new()))
        })
    }

    fn __overwrite(&self, tangent: &mut Self::Tangent, cotangents: &mut impl Cotangents) {
        match self {
            Ok(item) => item.__overwrite(tangent.get_or_insert_with(T::Tangent::zero), cotangents),
            Err(_) => *tangent = None,
        }
    }

    fn __walk(&self, tangent: Option<&Self::Tangent>, path: &ScalarPath<'_>, walk: &mut Walk<impl OnScalar>) -> Fits {
        walk.plain_only();
        match (self, tangent.and_then(Option::as_ref)) {
            (Ok(item), tangent) => item.__walk(tangent, path, walk),
            (Err(_), None) => Ok(()),
            (Err(_), Some(_)) => walk.variants(false, path, "Err", "Some"),
        }
    }

    fn __update(&mut self, mover: &mut Mover) -> Fits {
        self.as_mut().map_or(Ok(()), |item| item.__update(mover))
    }

    fn __rebuilt(&self, mover: &mut Mover) -> Result<Self, ShapeError> {
        match self {
            Ok(item) => item.__rebuilt(mover).map(Ok),
            Err(error) => error.__rebuilt(&mut Mover::default()).map(Err),
        }
    }
}

impl<M: Mode, T: Lower<M>, E: Lower<M>> Lower<M> for Result<T, E> {
    type Plain = Result<T::Plain, E::Plain>;

    fn lower(&self, visitor: &mut impl Visitor<M>) -> Self::Plain {
        self.as_ref().map(|item| item.lower(visitor)).map_err(|error| {
            let visit: &mut dyn FnMut(_) = &mut |number| visitor.visit_in_error(number);
            error.lower(&mut InError(visit, Memo::new()))
        })
    }
}

impl<T: Liftable, E: Differentiable> Liftable for Result<T, E> {}

/// What an error shares with the rest of the value, it has a copy of. The closure is `dyn`, since errors may nest.
struct InError<C>(C, Memo);

impl<M: Mode> Lifter<M> for InError<&mut dyn FnMut() -> M> {
    const ACTIVE: bool = false;

    fn lift<F: Real>(&mut self, value: F) -> Num<F, M> {
        Num { value, derivative: self.0() }
    }

    fn part_in_error(&mut self) -> M {
        self.0()
    }

    fn memo(&mut self) -> &mut Memo {
        &mut self.1
    }
}

impl<M: Mode> Visitor<M> for InError<&mut dyn FnMut(Num<f64, M>)> {
    fn visit<F: Real>(&mut self, number: Num<F, M>) {
        self.0(convert(number));
    }

    fn visit_in_error(&mut self, number: Num<f64, M>) {
        self.0(number);
    }

    fn memo(&mut self) -> Option<&mut Memo> {
        Some(&mut self.1)
    }
}
