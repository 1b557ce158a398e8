//! `*` and `tr_mul`.

use alloc::vec::Vec;
use core::ops::Mul;

use nalgebra::allocator::Allocator;
use nalgebra::constraint::{AreMultipliable, SameNumberOfRows, ShapeConstraint};
use nalgebra::{DMatrixView, DefaultAllocator, Dim, Dyn, Matrix, MatrixView, OMatrix, RealField, Storage};

use super::transpose::transposed;
use super::{put_together, taken_apart, values};
use crate::interop::dense::{Dense, Factor, Product};
use crate::interop::divert::tables::methods;
use crate::interop::factors::{BothMatrices, Pair};
use crate::scalar::{Mode, Num, Real};

pub(super) const PRODUCT: Product = Product { kernel, is_transposed: [false; 2] };

/// `nalgebra` uses its fast kernel only if every dimension is at least this.
pub(super) const WIDE: usize = 6;

pub(super) fn view(factor: Factor<'_>) -> DMatrixView<'_, f64, Dyn, Dyn> {
    let Factor { values, shape: (rows, columns), strides } = factor;
    MatrixView::from_slice_with_strides_generic(values, Dyn(rows), Dyn(columns), Dyn(strides.0), Dyn(strides.1))
}

/// The left operand gets contiguous columns. `nalgebra`'s slower kernels overrun any other, and it chooses when they run.
fn kernel(a: Factor<'_>, b: Factor<'_>) -> Vec<f64> {
    let (rows, terms) = a.shape;
    let product = match a.strides {
        (1, _) => view(a) * view(b),
        _ if b.shape.1 < WIDE => view(a.transposed()).tr_mul(&view(b)),
        _ => DMatrixView::from_slice(&transposed(a.values, (terms, rows)), rows, terms) * view(b),
    };
    product.data.into()
}

/// The product of `a`, or of its transpose, and `b`: as `plain` computes it, with the derivatives that `generic` gives.
#[inline(always)]
fn product<F, M, R1, C1, R2, C2, R>(
    a: &Matrix<Num<F, M>, R1, C1, impl Storage<Num<F, M>, R1, C1>>,
    b: &Matrix<Num<F, M>, R2, C2, impl Storage<Num<F, M>, R2, C2>>,
    is_transposed: bool,
    plain: impl FnOnce(MatrixView<'_, F, R1, C1>, MatrixView<'_, F, R2, C2>) -> OMatrix<F, R, C2>,
    generic: impl FnOnce() -> OMatrix<Num<F, M>, R, C2>,
) -> OMatrix<Num<F, M>, R, C2>
where
    F: Real + RealField,
    M: Mode,
    R1: Dim,
    C1: Dim,
    R2: Dim,
    C2: Dim,
    R: Dim,
    DefaultAllocator: Allocator<R, C2>,
{
    // Only `Dyn` has a size. Deciding on types spares small static matrices the compilation of the rule.
    if const { size_of::<(R1, C1, R2, C2)>() == 0 && size_of::<OMatrix<u8, R, C2>>() <= WIDE * WIDE } {
        return generic();
    }
    if b.nrows() == 1 || a.len() * b.ncols() < WIDE.pow(3) {
        return generic();
    }
    let operands = [taken_apart(a), taken_apart(b)];
    let value = plain(values(&operands[0]), values(&operands[1]));
    if !M::HAS_MATRIX_RULES {
        return generic().zip_map(&value, |number, value| Num { value, ..number });
    }
    let (rule, value) =
        (PRODUCT.transposing([is_transposed, false]), Dense::plain(value.shape(), value.as_slice().to_vec()));
    put_together(&M::apply_rule(&rule, operands.map(Dense::widened).each_ref(), &value))
}

macro_rules! pairs {
    ($(($($left:tt)?) ($($right:tt)?);)*) => {$(
        impl<F: Real + RealField, M: Mode, R1: Dim, C1: Dim, R2: Dim, C2: Dim, SA, SB>
            Pair<BothMatrices, OMatrix<Num<F, M>, R1, C2>>
            for ($($left)? Matrix<Num<F, M>, R1, C1, SA>, $($right)? Matrix<Num<F, M>, R2, C2, SB>)
        where
            SA: Storage<Num<F, M>, R1, C1>,
            SB: Storage<Num<F, M>, R2, C2>,
            DefaultAllocator: Allocator<R1, C2>,
            ShapeConstraint: AreMultipliable<R1, C1, R2, C2>,
        {
            #[inline]
            fn by_rule(self) -> Result<OMatrix<Num<F, M>, R1, C2>, Self> {
                let (a, b): (&Matrix<_, R1, C1, SA>, &Matrix<_, R2, C2, SB>) = (&self.0, &self.1);
                Ok(product(a, b, false, |a, b| a.mul(b), || a.mul(b)))
            }
        }
    )*};
}
pairs! {
    () ();
    (&) ();
    () (&);
    (&) (&);
}

methods! {
    [F: Real + RealField, M: Mode, R1: Dim, C1: Dim, SA: Storage<Num<F, M>, R1, C1>] [] Matrix<Num<F, M>, R1, C1, SA>,
    with [R2: Dim, C2: Dim, SB: Storage<Num<F, M>, R2, C2>]
    [DefaultAllocator: Allocator<C1, C2>, ShapeConstraint: SameNumberOfRows<R1, R2>]:
    tr_mul(&a, b: &Matrix<Num<F, M>, R2, C2, SB>) -> OMatrix<Num<F, M>, C1, C2> =
        product(a, b, true, |a, b| a.tr_mul(&b), || a.tr_mul(b));
}
