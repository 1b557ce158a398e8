//! `sum`, `dot`, `norm_squared` and `norm`. The order of their terms follows the shape alone, whatever the storage.

use nalgebra::constraint::{DimEq, ShapeConstraint};
use nalgebra::{Dim, Dyn, Matrix, RawStorage, RealField, Storage};

use super::{taken_apart, values};
use crate::interop::dense::reductions::{Squares, Sum, is_long, reduced};
use crate::interop::divert::tables::methods;
use crate::scalar::{Mode, Num, Real};

/// Only `Dyn` has a size. Deciding on types spares static matrices the compilation of the rule.
const fn is_dynamic<R, C>() -> bool {
    size_of::<(R, C)>() > 0
}

#[inline]
fn sum<F: Real + RealField, M: Mode, R: Dim, C: Dim>(
    matrix: &Matrix<Num<F, M>, R, C, impl Storage<Num<F, M>, R, C>>,
) -> Num<F, M> {
    if const { is_dynamic::<R, C>() } && is_long::<M>(matrix.len()) {
        return reduced(Sum, [taken_apart(matrix)], |[matrix]| values::<F, M, Dyn, Dyn>(matrix).sum());
    }
    matrix.sum()
}

#[inline]
fn norm_squared<F: Real + RealField, M: Mode, R: Dim, C: Dim>(
    matrix: &Matrix<Num<F, M>, R, C, impl Storage<Num<F, M>, R, C>>,
) -> Num<F, M> {
    if const { is_dynamic::<R, C>() } && is_long::<M>(matrix.len()) {
        return reduced(Squares, [taken_apart(matrix)], |[matrix]| values::<F, M, Dyn, Dyn>(matrix).norm_squared());
    }
    matrix.norm_squared()
}

methods! {
    [F: Real + RealField, M: Mode, R: Dim, C: Dim, S: Storage<Num<F, M>, R, C>] [] Matrix<Num<F, M>, R, C, S>:
    sum(&matrix) -> Num<F, M> = sum(matrix);
    norm_squared(&matrix) -> Num<F, M> = norm_squared(matrix);
    norm(&matrix) -> Num<F, M> = norm_squared(matrix).sqrt();
}

methods! {
    [F: Real + RealField, M: Mode, R: Dim, C: Dim, S: Storage<Num<F, M>, R, C>] [] Matrix<Num<F, M>, R, C, S>,
    with [R2: Dim, C2: Dim, SB: RawStorage<Num<F, M>, R2, C2>] [ShapeConstraint: DimEq<R, R2> + DimEq<C, C2>]:
    dot(&a, b: &Matrix<Num<F, M>, R2, C2, SB>) -> Num<F, M> = {
        if const { is_dynamic::<R, C>() } && is_long::<M>(a.len()) && a.shape() == b.shape() {
            let values = values::<F, M, Dyn, Dyn>;
            return reduced(Sum, [taken_apart(a), taken_apart(b)], |[a, b]| values(a).dot(&values(b)));
        }
        a.dot(b)
    };
}
