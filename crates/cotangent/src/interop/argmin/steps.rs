//! What `argmin_problem!` expands to.
//!
//! Note [Problems]
//! One closure answers every [`Request`], so that it can own what the user's `move` closure captures. Its arms are the
//! expansions of `gradient!`, `hessian!` and `jacobian!`, and so take the ways that those take. The macro cannot see
//! whether the function gives one float or many, so all arms must have types either way. A probe of the plain value
//! finds [`Scalar`] or [`Vector`], which calls only its own arms, and the others are never compiled to code.

use alloc::string::String;
use core::marker::PhantomData;

use argmin::core::Error;

use super::ArgminProblem;
use crate::Matrix;
use crate::general::snapshot;
use crate::scalar::{Mode, Num, Plain, Real};
use crate::tangent::{Differentiable, Lower, Refusal, Twinned};

/// The traits behind Note [Probes], without their names.
pub mod probes {
    pub use super::{ManyFloats as _, StartByValue as _, Worded as _};
    pub use crate::matrix::steps::probes::*;
    pub use crate::tangent::DebugReason as _;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Request {
    Value,
    Gradient,
    Hessian,
    Jacobian,
}

/// A value or a gradient is one column.
pub type Answer = Result<Matrix, Error>;

/// A value that can be copied without `Clone`, and without sharing a cell with the copy.
pub trait Copyable: Differentiable + Sized {
    fn copy(&self) -> Self;
}

impl<T: Differentiable<Twin<Plain>: Lower<Plain, Plain = T>>> Copyable for T {
    fn copy(&self) -> T {
        snapshot(self, &mut Default::default())
    }
}

/// The start, as the user wrote it. See Note [Probes].
pub struct Start<T>(pub T);

/// Parameters, which the function takes by reference if `IS_LENT`.
pub struct Point<T, const IS_LENT: bool>(Option<T>);

const PASSED_ONCE: &str = "a point serves one request";

type Owned<T> = <<T as Twinned>::Twin<Plain> as Lower<Plain>>::Plain;

impl<T: ?Sized> Start<&T> {
    pub fn __start(self) -> Point<Owned<T>, true>
    where
        T: Differentiable<Twin<Plain>: Lower<Plain>>,
    {
        Point(Some(snapshot(self.0, &mut Default::default())))
    }
}

pub trait StartByValue<T> {
    fn __start(self) -> Point<T, false>;
}

impl<T> StartByValue<T> for Start<T> {
    fn __start(self) -> Point<T, false> {
        Point(Some(self.0))
    }
}

impl<T> Point<T, true> {
    pub fn pass(&mut self) -> &T {
        self.0.as_ref().expect(PASSED_ONCE)
    }
}

impl<T> Point<T, false> {
    pub fn pass(&mut self) -> T {
        self.0.take().expect(PASSED_ONCE)
    }
}

impl<T, const IS_LENT: bool> Point<T, IS_LENT> {
    pub fn problem<K, F: Fn(Self, Request) -> (K, Answer)>(self, function: F) -> ArgminProblem<T, Passed<F, IS_LENT>> {
        ArgminProblem::new(self.0.expect(PASSED_ONCE), Passed(function))
    }
}

/// The macro's closure, and how it takes its parameters.
#[derive(Clone)]
pub struct Passed<F, const IS_LENT: bool>(F);

pub trait Function<T> {
    /// [`Scalar`] or [`Vector`].
    type Kind;
    fn answer(&self, parameters: T, request: Request) -> Answer;
}

impl<T, K, F: Fn(Point<T, IS_LENT>, Request) -> (K, Answer), const IS_LENT: bool> Function<T> for Passed<F, IS_LENT> {
    type Kind = K;

    fn answer(&self, parameters: T, request: Request) -> Answer {
        self.0(Point(Some(parameters)), request).1
    }
}

/// The type of the function's value. See Note [Probes].
pub struct Output<Y>(PhantomData<Y>);

#[derive(Clone, Copy)]
pub struct Scalar;
#[derive(Clone, Copy)]
pub struct Vector;

impl<Y> Output<Y> {
    pub fn of(_: &Option<Result<Y, Error>>) -> Self {
        Output(PhantomData)
    }
}

impl<F: Real> Output<F> {
    pub fn __kind(self) -> Scalar {
        Scalar
    }
}

pub trait ManyFloats: Sized {
    fn __kind(self) -> Vector {
        Vector
    }
}

impl<Y> ManyFloats for Output<Y> {}

const NOT_ASKED: &str = "a problem has only the traits of its kind";

impl Scalar {
    pub fn if_scalar(self, answer: impl FnOnce() -> Answer) -> Answer {
        answer()
    }

    pub fn if_vector(self, _: impl FnOnce() -> Answer) -> Answer {
        unreachable!("{NOT_ASKED}")
    }

    pub fn objective<M, O>(self, output: O) -> O {
        output
    }
}

impl Vector {
    pub fn if_scalar(self, _: impl FnOnce() -> Answer) -> Answer {
        unreachable!("{NOT_ASKED}")
    }

    pub fn if_vector(self, answer: impl FnOnce() -> Answer) -> Answer {
        answer()
    }

    pub fn objective<M: Mode, O>(self, _: O) -> Num<f64, M> {
        unreachable!("{NOT_ASKED}")
    }
}

pub fn value(value: Option<Result<impl Differentiable, Error>>) -> Answer {
    Ok(column(&value.expect("the value was asked for")?))
}

pub fn gradient<V>(outcome: Result<(V, impl Differentiable), Error>) -> Answer {
    Ok(column(&outcome?.1))
}

pub fn matrix<V>(outcome: Result<(V, Matrix), Error>) -> Answer {
    Ok(outcome?.1)
}

fn column(value: &impl Differentiable) -> Matrix {
    let flat = value.to_flat();
    Matrix::from_rows(flat.len(), 1, flat)
}

/// The function's error, which keeps its type if `argmin` can hold that, and otherwise its words. See Note [Probes].
pub struct Failure<E>(pub E);

impl<E: Into<Error>> Failure<E> {
    pub fn __error(self, _: impl FnOnce(Refusal<E>) -> String) -> Error {
        self.0.into()
    }
}

pub trait Worded<E> {
    fn __error(self, words: impl FnOnce(Refusal<E>) -> String) -> Error;
}

impl<E> Worded<E> for Failure<E> {
    fn __error(self, words: impl FnOnce(Refusal<E>) -> String) -> Error {
        Error::msg(words(Refusal(self.0)))
    }
}
