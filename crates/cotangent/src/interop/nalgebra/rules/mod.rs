//! Rules for products, sums and decompositions. See Note [Matrix rules].

mod cholesky;
mod determinant;
mod factors;
mod lu;
mod product;
mod reductions;
mod solve;
mod transpose;

use nalgebra::allocator::Allocator;
use nalgebra::{DMatrix, DefaultAllocator, Dim, Matrix, MatrixView, OMatrix, RawStorage, RealField};

use crate::interop::dense::Dense;
use crate::scalar::{Mode, Num, Plain, Real};

/// Up to this order a decomposition is faster number by number. Its value is the same either way.
const SMALL_ORDER: usize = 6;

fn has_rule<M: Mode>((rows, columns): (usize, usize)) -> bool {
    M::HAS_MATRIX_RULES && rows == columns && rows > SMALL_ORDER
}

fn taken_apart<F: Real, M: Mode, R: Dim, C: Dim>(
    matrix: &Matrix<Num<F, M>, R, C, impl RawStorage<Num<F, M>, R, C>>,
) -> Dense<M, F> {
    if matrix.strides() != (1, matrix.nrows()) {
        return Dense::collect(matrix.shape(), matrix.iter().copied());
    }
    // SAFETY: these strides leave no gaps, so the slice holds this matrix's entries alone. It is read twice as fast.
    Dense::of_slice(matrix.shape(), unsafe { matrix.data.as_slice_unchecked() })
}

/// The values, with the dimensions whose types choose the plain code's kernel.
fn values<F: Real + RealField, M, R: Dim, C: Dim>(dense: &Dense<M, F>) -> MatrixView<'_, F, R, C> {
    MatrixView::from_slice_generic(&dense.values, R::from_usize(dense.shape.0), C::from_usize(dense.shape.1))
}

/// A matrix as the plain code has it, and as a rule takes it.
fn operand<F: Real + RealField, M: Mode, R: Dim, C: Dim>(
    matrix: &Matrix<Num<F, M>, R, C, impl RawStorage<Num<F, M>, R, C>>,
) -> (DMatrix<F>, Dense<M>) {
    let dense = taken_apart(matrix);
    (DMatrix::from_vec(matrix.nrows(), matrix.ncols(), dense.values.to_vec()), dense.widened())
}

fn plain<F: Real + RealField>(value: DMatrix<F>) -> Dense<Plain> {
    Dense::plain(value.shape(), value.data.into())
}

fn put_together<F: Real, M: Mode, R: Dim, C: Dim>(dense: &Dense<M>) -> OMatrix<Num<F, M>, R, C>
where
    DefaultAllocator: Allocator<R, C>,
{
    Matrix::from_iterator_generic(R::from_usize(dense.shape.0), C::from_usize(dense.shape.1), dense.numbers())
}
