//! `lu` and `try_inverse`.

use nalgebra::allocator::Allocator;
use nalgebra::constraint::{SameNumberOfRows, ShapeConstraint};
use nalgebra::{DMatrix, DefaultAllocator, Dim, DimMin, Dyn, LU, Matrix, OMatrix, RealField, Storage};

use super::factors::Factors;
use super::solve::Solve;
use super::{determinant, has_rule, operand, plain, put_together};
use crate::interop::dense::Dense;
use crate::interop::divert::tables::methods;
use crate::scalar::{Mode, Num, Real};

/// A square matrix with the factors of its value.
pub(super) struct Factored<F: RealField, M> {
    pub(super) matrix: Dense<M>,
    pub(super) lu: LU<F, Dyn, Dyn>,
    pub(super) solve: Solve,
}

impl<F: Real + RealField, M: Mode> Factored<F, M> {
    pub(super) fn new((values, matrix): (DMatrix<F>, Dense<M>)) -> Self {
        let lu = values.lu();
        let solve = Solve::new(Factors::Lu(plain(lu.lu_internal().clone()), lu.p().clone()));
        Factored { matrix, lu, solve }
    }

    fn solve(&self, (mut values, b): (DMatrix<F>, Dense<M>)) -> Option<Dense<M>> {
        self.lu.solve_mut(&mut values).then(|| M::apply_rule(&self.solve, [&self.matrix, &b], &plain(values)))
    }

    fn inverse(&self) -> Option<Dense<M>> {
        let order = self.matrix.shape.0;
        self.solve(operand(&DMatrix::identity(order, order)))
    }
}

/// Stands for an `LU`, which only `nalgebra` can make. So the compiler asks for one only where it sees every use, and each
/// is one of these methods.
pub struct Lu<F: Real + RealField, M: Mode, D: DimMin<D, Output = D>>(Form<F, M, D>)
where
    DefaultAllocator: Allocator<D, D> + Allocator<D>;

enum Form<F: Real + RealField, M: Mode, D: DimMin<D, Output = D>>
where
    DefaultAllocator: Allocator<D, D> + Allocator<D>,
{
    Ruled(Factored<F, M>),
    /// With the matrix, for its determinant.
    Generic(LU<Num<F, M>, D, D>, OMatrix<Num<F, M>, D, D>),
}

impl<F: Real + RealField, M: Mode, D: DimMin<D, Output = D>> Lu<F, M, D>
where
    DefaultAllocator: Allocator<D, D> + Allocator<D>,
{
    pub fn solve<R: Dim, C: Dim, S>(&self, b: &Matrix<Num<F, M>, R, C, S>) -> Option<OMatrix<Num<F, M>, R, C>>
    where
        S: Storage<Num<F, M>, R, C>,
        ShapeConstraint: SameNumberOfRows<R, D>,
        DefaultAllocator: Allocator<R, C>,
    {
        match &self.0 {
            Form::Ruled(_) if b.is_empty() => Some(b.clone_owned()),
            Form::Ruled(factored) => factored.solve(operand(b)).as_ref().map(put_together::<F, M, R, C>),
            Form::Generic(lu, _) => lu.solve(b),
        }
    }

    pub fn try_inverse(&self) -> Option<OMatrix<Num<F, M>, D, D>> {
        match &self.0 {
            Form::Ruled(factored) => factored.inverse().as_ref().map(put_together::<F, M, D, D>),
            Form::Generic(lu, _) => lu.try_inverse(),
        }
    }

    pub fn determinant(&self) -> Num<F, M> {
        match &self.0 {
            Form::Ruled(factored) => determinant::of_factored(factored),
            Form::Generic(lu, matrix) => determinant::of_generic(lu, matrix),
        }
    }

    pub fn is_invertible(&self) -> bool {
        match &self.0 {
            Form::Ruled(factored) => factored.lu.is_invertible(),
            Form::Generic(lu, _) => lu.is_invertible(),
        }
    }
}

methods! {
    [F: Real + RealField, M: Mode, D: DimMin<D, Output = D>, S: Storage<Num<F, M>, D, D>]
    [DefaultAllocator: Allocator<D, D> + Allocator<D>] Matrix<Num<F, M>, D, D, S>:
    lu(matrix) -> Lu<F, M, D> = Lu(match has_rule::<M>(matrix.shape()) {
        true => Form::Ruled(Factored::new(operand(matrix))),
        false => Form::Generic(LU::new(matrix.clone_owned()), matrix.clone_owned()),
    });
}

methods! {
    [F: Real + RealField, M: Mode, D: Dim, S: Storage<Num<F, M>, D, D>] [DefaultAllocator: Allocator<D, D>]
    Matrix<Num<F, M>, D, D, S>:
    try_inverse(matrix) -> Option<OMatrix<Num<F, M>, D, D>> = match has_rule::<M>(matrix.shape()) {
        true => Factored::new(operand(matrix)).inverse().as_ref().map(put_together),
        false => matrix.clone_owned().try_inverse(),
    };
}
