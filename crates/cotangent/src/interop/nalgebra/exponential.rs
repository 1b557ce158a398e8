//! The exponential of a matrix. `nalgebra`'s own converts a norm to a plain float. See Note [Mending].

use nalgebra::allocator::Allocator;
use nalgebra::{Complex, ComplexField, DMatrix, DefaultAllocator, DimMin, OMatrix};

use super::mending::{Mender, Number, Smooth, is_complex};
use crate::scalar::{Mode, constant};

impl<T: ComplexField, M: Mode> Mender<T, M> {
    pub fn exponential<D: DimMin<D, Output = D>>(matrix: &OMatrix<T, D, D>) -> OMatrix<T, D, D>
    where
        DefaultAllocator: Allocator<D, D> + Allocator<D>,
    {
        let exact = Self::frozen(matrix).exp();
        if !Self::is_active(matrix) {
            exact
        } else if const { is_complex::<T>() } {
            Self::mended(exact, by_series::<M, Complex<Number<M>>>(Self::dynamic(matrix)).as_slice())
        } else {
            Self::mended(exact, by_series::<M, Number<M>>(Self::dynamic(matrix)).as_slice())
        }
    }
}

/// By scaling, Taylor's series and squaring.
fn by_series<M: Mode, N: Smooth<M>>(matrix: DMatrix<N>) -> DMatrix<N> {
    let norm = matrix.map(|entry| entry.map_parts(|part| constant(part.value))).norm().value;
    let squarings = (norm.log2().ceil() + 1.0).clamp(0.0, f64::MAX_EXP.into()) as i32;
    let scaled = matrix.scale(constant(0.5_f64.powi(squarings)));
    let identity = DMatrix::<N>::identity(scaled.nrows(), scaled.ncols());
    let terms = (1..15 + M::ORDER).rev();
    let root = terms.fold(identity.clone(), |rest, k| (&scaled * rest).unscale(constant(k as f64)) + &identity);
    (0..squarings).fold(root, |power, _| &power * &power)
}
