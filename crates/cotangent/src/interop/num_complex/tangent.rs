//! Complex numbers as values with derivatives.

use core::convert::Infallible;

use num_complex::Complex;

use crate::general::Objective;
use crate::scalar::{Mode, Num, Real};
use crate::tangent::{
    Cotangents, Differentiable, Fits, Liftable, Lifter, Lower, Mover, OnScalar, ScalarPath, ShapeError, TangentVector,
    Twinned, Visitor, Walk,
};

impl<T: Twinned> Twinned for Complex<T> {
    type Twin<M: Mode> = Complex<T::Twin<M>>;
}

impl<T: Differentiable> Differentiable for Complex<T> {
    type Tangent = Complex<T::Tangent>;

    #[inline(always)]
    fn __twin<M: Mode>(&self, lifter: &mut impl Lifter<M>) -> Self::Twin<M> {
        Complex::new(self.re.__twin(lifter), self.im.__twin(lifter))
    }

    #[inline(always)]
    fn __overwrite(&self, tangent: &mut Self::Tangent, cotangents: &mut impl Cotangents) {
        self.re.__overwrite(&mut tangent.re, cotangents);
        self.im.__overwrite(&mut tangent.im, cotangents);
    }

    #[inline(always)]
    fn __walk(&self, tangent: Option<&Self::Tangent>, path: &ScalarPath<'_>, walk: &mut Walk<impl OnScalar>) -> Fits {
        self.re.__walk(tangent.map(|tangent| &tangent.re), &ScalarPath::Field(path, "re"), walk)?;
        self.im.__walk(tangent.map(|tangent| &tangent.im), &ScalarPath::Imaginary(path), walk)
    }

    #[inline]
    fn __update(&mut self, mover: &mut Mover) -> Fits {
        self.re.__update(mover)?;
        self.im.__update(mover)
    }

    fn __rebuilt(&self, mover: &mut Mover) -> Result<Self, ShapeError> {
        Ok(Complex::new(self.re.__rebuilt(mover)?, self.im.__rebuilt(mover)?))
    }
}

impl<M: Mode, T: Lower<M>> Lower<M> for Complex<T> {
    type Plain = Complex<T::Plain>;

    #[inline(always)]
    fn lower(&self, visitor: &mut impl Visitor<M>) -> Self::Plain {
        Complex::new(self.re.lower(visitor), self.im.lower(visitor))
    }
}

impl<T: Liftable> Liftable for Complex<T> {}

impl<T: TangentVector> TangentVector for Complex<T> {
    #[inline]
    fn zero() -> Self {
        Complex::new(T::zero(), T::zero())
    }

    #[inline(always)]
    fn __zip(&mut self, other: Option<&Self>, combine: &mut impl FnMut(f64, f64) -> f64) {
        self.re.__zip(other.map(|other| &other.re), combine);
        self.im.__zip(other.map(|other| &other.im), combine);
    }
}

/// Nothing implements this.
#[diagnostic::on_unimplemented(
    message = "a gradient needs a real result, and this one is complex",
    label = "this returns a complex number",
    note = "return its `.re`, `.im` or `.norm_sqr()`, or use `jacobian!` for both parts"
)]
pub trait RealResult {
    fn never(self) -> !;
}

/// It never applies, and only words the error.
impl<F: Real, M: Mode> Objective<M> for Complex<Num<F, M>>
where
    Self: RealResult,
{
    type Itself = Self;
    type Float = F;
    type ByProduct = ();
    type Error = Infallible;
    type Value<N, B> = N;
    type Outcome<T, E> = Result<T, E>;

    fn split(self) -> Result<(Num<F, M>, ()), Infallible> {
        self.never()
    }

    fn value<N, B>(float: N, _: B) -> N {
        float
    }

    fn outcome<T, E>(result: Result<T, E>) -> Result<T, E> {
        result
    }
}
