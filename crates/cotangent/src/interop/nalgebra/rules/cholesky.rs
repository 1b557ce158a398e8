//! `cholesky`, and the solves with its factor. Its other methods take one step for each entry at most, and need no rule.

use nalgebra::allocator::Allocator;
use nalgebra::constraint::{SameNumberOfRows, ShapeConstraint};
use nalgebra::{Cholesky, DMatrix, DMatrixView, DefaultAllocator, Dim, Matrix, OMatrix, RealField, Storage};

use super::factors::Factors;
use super::product::PRODUCT;
use super::solve::{Solve, negated};
use super::transpose::{transpose, transposed};
use super::{has_rule, operand, plain, put_together};
use crate::interop::dense::{Dense, Point, Rule};
use crate::interop::divert::tables::methods;
use crate::scalar::{Mode, Num, Plain, Real, constant};

methods! {
    [F: Real + RealField, M: Mode, D: Dim, S: Storage<Num<F, M>, D, D>] [DefaultAllocator: Allocator<D, D>]
    Matrix<Num<F, M>, D, D, S>:
    cholesky(matrix) -> Option<Cholesky<Num<F, M>, D>> = match has_rule::<M>(matrix.shape()) {
        true => factorised(matrix),
        false => Cholesky::new(matrix.clone_owned()),
    };
}

methods! {
    [F: Real + RealField, M: Mode, D: Dim] [DefaultAllocator: Allocator<D, D>] Cholesky<Num<F, M>, D>,
    with [R: Dim, C: Dim, S: Storage<Num<F, M>, R, C>]
    [DefaultAllocator: Allocator<R, C>, ShapeConstraint: SameNumberOfRows<R, D>]:
    solve(&cholesky, b: &Matrix<Num<F, M>, R, C, S>) -> OMatrix<Num<F, M>, R, C> = {
        let factor = cholesky.l_dirty();
        match has_rule::<M>(factor.shape()) && !b.is_empty() && b.nrows() == factor.nrows() {
            true => put_together::<F, M, R, C>(&solved(operand(factor), operand(b))),
            false => cholesky.solve(b),
        }
    };
}

methods! {
    [F: Real + RealField, M: Mode, D: Dim] [DefaultAllocator: Allocator<D, D>] Cholesky<Num<F, M>, D>:
    inverse(&cholesky) -> OMatrix<Num<F, M>, D, D> = {
        let factor = cholesky.l_dirty();
        match has_rule::<M>(factor.shape()) {
            true => put_together(&solved(operand(factor), operand(&DMatrix::identity(factor.nrows(), factor.nrows())))),
            false => cholesky.inverse(),
        }
    };
}

fn factorised<F: Real + RealField, M: Mode, D: Dim>(
    matrix: &Matrix<Num<F, M>, D, D, impl Storage<Num<F, M>, D, D>>,
) -> Option<Cholesky<Num<F, M>, D>>
where
    DefaultAllocator: Allocator<D, D>,
{
    let (values, operand) = operand(matrix);
    let value = plain(values.cholesky()?.unpack());
    let mut factor = put_together(&M::apply_rule(&Factorise(solver(&value)), [&operand], &value));
    // `l_dirty` shows the upper triangle as it was.
    for column in 1..matrix.ncols() {
        factor.view_range_mut(..column, column).copy_from(&matrix.view_range(..column, column));
    }
    Some(Cholesky::pack_dirty(factor))
}

fn solved<F: Real + RealField, M: Mode>(
    (plain_factor, factor): (DMatrix<F>, Dense<M>),
    (mut values, b): (DMatrix<F>, Dense<M>),
) -> Dense<M> {
    Cholesky::pack_dirty(plain_factor).solve_mut(&mut values);
    let factor = factor.lower_triangle();
    M::apply_rule(&SolveTwice(solver(&factor)), [&factor, &b], &plain(values))
}

fn solver<M: Mode>(factor: &Dense<M>) -> Solve {
    Solve::new(Factors::Lower(factor.with_parts(factor.parts.iter().map(|_| Plain))))
}

/// The lower triangle with half the diagonal: the `X` of that form for which `X + Xᵀ` is a symmetric `matrix`.
fn lower_half<M: Mode>(matrix: Dense<M>) -> Dense<M> {
    matrix.lower_triangle().map_diagonal(|entry| entry * constant::<f64, M>(0.5))
}

fn plus_transpose<M: Mode>(matrix: &Dense<M>) -> Dense<M> {
    transpose(matrix).plus(matrix)
}

/// `L⁻¹ Xᵀ L⁻ᵀ`, or `L⁻ᵀ Xᵀ L⁻¹` if `solve` is transposed.
fn solved_on_both_sides<M: Mode>(solve: &Solve, factor: &Dense<M>, matrix: &Dense<M>) -> Dense<M> {
    let solve = solve.on_the_right();
    solve.of(factor, &transpose(&solve.of(factor, matrix)))
}

/// `Lᵀ X`, but only its lower triangle is right, which takes less than half of the work.
fn lower_product<M: Mode>(factor: &Dense<M>, other: &Dense<M>) -> Dense<M> {
    const PANEL: usize = 48;
    let (rule, order) = (PRODUCT.transposing([true, false]), factor.shape.0);
    let upper = transposed(&factor.values, factor.shape);
    let [left, right] = [&upper, &*other.values].map(|values| DMatrixView::from_slice(values, order, order));
    let mut value = DMatrix::zeros(order, order);
    for start in (0..order).step_by(PANEL) {
        let panel = start..order.min(start + PANEL);
        let (left, right) = (left.view_range(start.., start..), right.view_range(start.., panel.clone()));
        value.view_range_mut(start.., panel).gemm(1.0, &left, &right, 0.0);
    }
    if Dense::has_nan(value.as_slice()) {
        rule.of(factor, other)
    } else {
        M::apply_rule(&rule, [factor, other], &plain(value))
    }
}

/// The `L` with `L Lᵀ = A`, as a function of the lower triangle of `A`.
#[derive(Clone)]
struct Factorise(Solve);

impl Rule<1> for Factorise {
    fn push_forward<M: Mode>(&self, at: &Point<M, 1>, _: usize, tangent: &Dense<M>) -> Dense<M> {
        let (factor, symmetric) = (&at.result, plus_transpose(&lower_half(tangent.clone())));
        PRODUCT.of(factor, &lower_half(solved_on_both_sides(&self.0, factor, &symmetric)))
    }

    fn pull_back<M: Mode>(&self, at: &Point<M, 1>, cotangent: &Dense<M>, _: [bool; 1]) -> [Option<Dense<M>>; 1] {
        let (factor, solve) = (&at.result, self.0.transposed());
        let inner = lower_half(lower_product(factor, cotangent));
        [Some(lower_half(plus_transpose(&solved_on_both_sides(&solve, factor, &inner))))]
    }
}

/// The `X` with `L Lᵀ X = B`.
#[derive(Clone)]
struct SolveTwice(Solve);

impl Rule<2> for SolveTwice {
    fn push_forward<M: Mode>(&self, at: &Point<M, 2>, operand: usize, tangent: &Dense<M>) -> Dense<M> {
        let (factor, transposing) = (&at.operands[0], PRODUCT.transposing([true, false]));
        let halfway = if operand == 0 {
            let moved = self.0.of(factor, &PRODUCT.of(tangent, &transposing.of(factor, &at.result)));
            negated(&moved.plus(&transposing.of(tangent, &at.result)))
        } else {
            self.0.of(factor, tangent)
        };
        self.0.transposed().of(factor, &halfway)
    }

    fn pull_back<M: Mode>(&self, at: &Point<M, 2>, cotangent: &Dense<M>, wanted: [bool; 2]) -> [Option<Dense<M>>; 2] {
        let (factor, outer) = (&at.operands[0], PRODUCT.transposing([false, true]));
        let halfway = self.0.of(factor, cotangent);
        let by_b = self.0.transposed().of(factor, &halfway);
        let by_factor = wanted[0].then(|| {
            let opposite = negated(&at.result);
            outer
                .of(&by_b, &PRODUCT.transposing([true, false]).of(factor, &opposite))
                .plus(&outer.of(&opposite, &halfway))
        });
        [by_factor, Some(by_b)]
    }
}
