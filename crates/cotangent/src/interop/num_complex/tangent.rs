//! Complex numbers as values with derivatives.

use num_complex::Complex;

use crate::scalar::Mode;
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
