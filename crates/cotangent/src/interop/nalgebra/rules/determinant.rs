//! `determinant`.
//!
//! Note [Singular determinants]
//! A determinant is a polynomial, but its slope `det(A) A⁻ᵀ` and the elimination that computes it both divide by pivots.
//! The first order bears any pivot but zero. Higher orders cancel terms as large as the pivot is small. So a matrix that
//! is too near to singular is eliminated again, number by number, with complete pivoting. That leaves the zeros in a last
//! block, whose determinant is expanded without division.

use alloc::vec::Vec;

use nalgebra::allocator::Allocator;
use nalgebra::{DMatrix, DefaultAllocator, DimMin, FullPivLU, LU, Matrix, OMatrix, RealField, Storage};

use super::lu::Factored;
use super::solve::Solve;
use super::{has_rule, operand};
use crate::interop::dense::{Dense, Point, Rule};
use crate::interop::divert::tables::methods;
use crate::scalar::{Fwd, Mode, Num, Real, constant, convert, times};

methods! {
    [F: Real + RealField, M: Mode, D: DimMin<D, Output = D>, S: Storage<Num<F, M>, D, D>]
    [DefaultAllocator: Allocator<D, D> + Allocator<D>] Matrix<Num<F, M>, D, D, S>:
    determinant(&matrix) -> Num<F, M> = {
        // `nalgebra` expands these without division, and has the message for a wrong shape.
        if matrix.nrows() <= 3 || !matrix.is_square() {
            matrix.determinant()
        } else if has_rule::<M>(matrix.shape()) {
            of_factored(&Factored::new(operand(matrix)))
        } else {
            let matrix = matrix.clone_owned();
            of_generic(&LU::new(matrix.clone()), &matrix)
        }
    };
}

// One that the compiler lost sight of, so that its matrix is gone.
methods! {
    [F: Real + RealField, M: Mode, D: DimMin<D, Output = D>] [DefaultAllocator: Allocator<D, D> + Allocator<D>]
    LU<Num<F, M>, D, D>:
    determinant(&lu) -> Num<F, M> = {
        let (determinant, packed) = (lu.determinant(), lu.lu_internal());
        assert!(
            (1..packed.nrows()).all(|next| packed[(next - 1, next - 1)].value != F::ZERO)
                || packed.iter().all(|entry| entry.derivative.is_constant()),
            "the `LU` of a singular matrix has lost the derivative of its determinant: call `determinant` on the matrix"
        );
        determinant
    };
}

// This elimination stops at its first zero pivot, and leaves the last block as it is.
methods! {
    [F: Real + RealField, M: Mode, D: DimMin<D, Output = D>] [DefaultAllocator: Allocator<D, D> + Allocator<D>]
    FullPivLU<Num<F, M>, D, D>:
    determinant(&lu) -> Num<F, M> = {
        let packed = lu.lu_internal();
        let determinant = lu.determinant();
        let Some(rank) = (0..packed.nrows()).position(|k| packed[(k, k)].value == F::ZERO) else { return determinant };
        let upper = |i, j| if j < rank.min(i) { constant(0.0) } else { convert(packed[(i, j)]) };
        let sign = lu.p().determinant::<f64>() * lu.q().determinant::<f64>();
        let smooth = eliminated(DMatrix::from_fn(packed.nrows(), packed.ncols(), upper)) * sign;
        Num { derivative: smooth.derivative, ..determinant }
    };
}

/// Whether the derivatives of mode `M` may divide by these pivots. See Note [Singular determinants].
fn bears<F: Real, M: Mode>(determinant: F, pivots: impl Iterator<Item = F> + Clone) -> bool {
    let sizes = pivots.map(|pivot| pivot.widen().abs());
    let (least, most) = (sizes.clone().fold(f64::INFINITY, f64::min), sizes.fold(0.0, f64::max));
    let has_vanished = determinant.abs() < F::MIN_POSITIVE;
    !has_vanished && (M::ORDER <= 1 || (least / most).powi(M::ORDER as i32 - 1) > F::EPSILON.widen().sqrt().sqrt())
}

pub(super) fn of_factored<F: Real + RealField, M: Mode>(factored: &Factored<F, M>) -> Num<F, M> {
    let (Factored { matrix, lu, solve }, order) = (factored, factored.matrix.shape.0);
    let value = lu.determinant();
    let is_constant = || matrix.parts.iter().all(|part| part.is_constant());
    let derivative = if bears::<F, M>(value, (0..order).map(|k| lu.lu_internal()[(k, k)])) || is_constant() {
        M::apply_rule(&Determinant(solve.clone()), [matrix], &Dense::plain((1, 1), Vec::from([value]))).parts[0]
    } else {
        eliminated(DMatrix::from_iterator(order, order, matrix.numbers())).derivative
    };
    Num { value, derivative }
}

pub(super) fn of_generic<F: Real + RealField, M: Mode, D: DimMin<D, Output = D>>(
    lu: &LU<Num<F, M>, D, D>,
    matrix: &OMatrix<Num<F, M>, D, D>,
) -> Num<F, M>
where
    DefaultAllocator: Allocator<D, D> + Allocator<D>,
{
    let (determinant, order) = (lu.determinant(), matrix.nrows());
    // Through the steps of an elimination, even the first order cancels.
    let pivots = (0..order).map(|k| lu.lu_internal()[(k, k)].value);
    if bears::<F, Fwd<M>>(determinant.value, pivots) {
        return determinant;
    }
    let wide = DMatrix::from_iterator(order, order, matrix.iter().map(|&entry| convert(entry)));
    Num { derivative: eliminated(wide).derivative, ..determinant }
}

fn eliminated<M: Mode>(mut matrix: DMatrix<Num<f64, M>>) -> Num<f64, M> {
    let (order, mut product) = (matrix.nrows(), constant(1.0));
    for step in 0..order {
        let places = (step..order).flat_map(|column| (step..order).map(move |row| (row, column)));
        let size = |place: &(usize, usize)| matrix[*place].value.abs();
        let (row, column) = places.max_by(|a, b| size(a).total_cmp(&size(b))).unwrap_or_default();
        let pivot = matrix[(row, column)];
        if pivot.value == 0.0 {
            // Each term has a zero factor for each row, and each order of derivative removes only one.
            let is_flat = order - step > M::ORDER.max(2);
            return if is_flat {
                constant(0.0)
            } else {
                product * expanded(matrix.view_range(step.., step..).into_owned())
            };
        }
        matrix.swap_rows(step, row);
        matrix.swap_columns(step, column);
        product *= if (row == step) == (column == step) { pivot } else { -pivot };
        for row in step + 1..order {
            let multiplier = matrix[(row, step)] / pivot;
            for column in step + 1..order {
                matrix[(row, column)] = matrix[(row, column)] - multiplier * matrix[(step, column)];
            }
        }
    }
    product
}

/// Laplace's expansion along the first column.
fn expanded<M: Mode>(matrix: DMatrix<Num<f64, M>>) -> Num<f64, M> {
    let term = |row| matrix[(row, 0)] * expanded(matrix.clone().remove_row(row).remove_column(0));
    (0..matrix.nrows()).rev().map(term).reduce(|rest, term| term - rest).unwrap_or(constant(1.0))
}

#[derive(Clone)]
struct Determinant(Solve);

impl Rule<1> for Determinant {
    fn push_forward<M: Mode>(&self, at: &Point<M, 1>, _: usize, tangent: &Dense<M>) -> Dense<M> {
        let determinant = at.result.at(0, 0);
        let solved = self.0.of(&at.operands[0], &tangent.map(|entry| times(determinant, entry)));
        let trace = (0..solved.shape.0).map(|k| solved.at(k, k)).sum();
        Dense::collect((1, 1), [trace])
    }

    fn pull_back<M: Mode>(&self, at: &Point<M, 1>, cotangent: &Dense<M>, _: [bool; 1]) -> [Option<Dense<M>>; 1] {
        let ([matrix], scale) = (&at.operands, times(cotangent.at(0, 0), at.result.at(0, 0)));
        let diagonal = matrix.map(|_| constant(0.0)).map_diagonal(|_| scale);
        [Some(self.0.on_the_right().of(matrix, &diagonal))]
    }
}
