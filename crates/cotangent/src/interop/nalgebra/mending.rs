//! What the rules for `nalgebra`'s short cuts share.
//!
//! Note [Mending]: where `nalgebra` skips work on a zero, the derivative that the zero carries is lost. A rule for such a
//! function takes the value from `nalgebra`, run on constants, and the derivative from a formula that is smooth there.
//! The formula is ordinary arithmetic on numbers, so it serves every mode and order.

use nalgebra::allocator::Allocator;
use nalgebra::{DefaultAllocator, Dim, Matrix, OMatrix, RealField, Storage};

use crate::scalar::{Mode, Num, Real, constant};

/// `f64` or `f32`, as an entry.
pub trait Entry: Real + RealField {}

impl<F: Real + RealField> Entry for F {}

/// The same values as constants.
pub fn frozen<F: Real, M: Mode, R: Dim, C: Dim>(
    matrix: &Matrix<Num<F, M>, R, C, impl Storage<Num<F, M>, R, C>>,
) -> OMatrix<Num<F, M>, R, C>
where
    DefaultAllocator: Allocator<R, C>,
{
    matrix.map(|entry| constant(entry.value))
}

/// The values of `exact` with the derivatives of `smooth`, which has as many entries.
pub fn mended<F: Real, M: Mode, R: Dim, C: Dim>(
    mut exact: OMatrix<Num<F, M>, R, C>,
    smooth: &[Num<F, M>],
) -> OMatrix<Num<F, M>, R, C>
where
    DefaultAllocator: Allocator<R, C>,
{
    debug_assert_eq!(exact.len(), smooth.len());
    exact.iter_mut().zip(smooth).for_each(|(exact, smooth)| exact.derivative = smooth.derivative);
    exact
}
