//! Eigenvalues and singular values. See Note [Mending].
//!
//! `nalgebra`'s iterations drop each entry off the diagonal once its value is small, whatever its derivative is. Here
//! their results are refined instead: by Newton's method (Ogita and Aishima's form of it) where the vectors are
//! orthogonal, and otherwise by substitution. That changes no value, and each step makes one more order right.

use alloc::vec::Vec;

use nalgebra::allocator::Allocator;
use nalgebra::{
    Complex, ComplexField, DMatrix, DefaultAllocator, Dim, DimDiff, DimMin, DimMinimum, DimSub, Matrix, Matrix2,
    OMatrix, RawStorage, SVD, Storage, SymmetricEigen, U1,
};

use super::mending::{Mender, Number, Smooth, is_complex};
use crate::interop::num_complex::absorbing;
use crate::scalar::{Mode, Num, constant};

pub const UNLIMITED: &str = "an iteration without a limit converges";

impl<T: ComplexField, M: Mode> Mender<T, M> {
    /// The numbers in a matrix of one type, so that formulas are compiled once for all shapes.
    pub fn dynamic<N: Smooth<M>, R: Dim, C: Dim>(matrix: &Matrix<T, R, C, impl RawStorage<T, R, C>>) -> DMatrix<N> {
        DMatrix::from_iterator(matrix.nrows(), matrix.ncols(), matrix.iter().map(Self::number))
    }

    pub fn symmetric_eigen<D: DimSub<U1>>(matrix: &Matrix<T, D, D, impl Storage<T, D, D>>) -> SymmetricEigen<T, D>
    where
        DefaultAllocator: Allocator<D, D> + Allocator<D> + Allocator<DimDiff<D, U1>>,
    {
        Self::eigen(matrix, |values| Some(values.symmetric_eigen())).expect(UNLIMITED)
    }

    /// `try_symmetric_eigen`, which is `own`.
    pub fn eigen<D: Dim>(
        matrix: &Matrix<T, D, D, impl Storage<T, D, D>>,
        own: impl FnOnce(OMatrix<T, D, D>) -> Option<SymmetricEigen<T, D>>,
    ) -> Option<SymmetricEigen<T, D>>
    where
        DefaultAllocator: Allocator<D, D> + Allocator<D>,
    {
        let SymmetricEigen { eigenvalues, eigenvectors } = own(Self::frozen(matrix))?;
        let (values, eigenvectors) = if !Self::is_active(matrix) {
            return Some(SymmetricEigen { eigenvalues, eigenvectors });
        } else if const { is_complex::<T>() } {
            let exact = Self::dynamic(&eigenvectors);
            let (values, mut vectors) = refined_eigen(Self::dynamic(matrix), exact.clone(), Self::epsilon());
            hold_phases::<M>(&mut vectors, &exact, Self::epsilon());
            (values, Self::mended(eigenvectors, vectors.as_slice()))
        } else {
            let (values, vectors) =
                refined_eigen::<M, Number<M>>(Self::dynamic(matrix), Self::dynamic(&eigenvectors), Self::epsilon());
            (values, Self::mended(eigenvectors, vectors.as_slice()))
        };
        Some(SymmetricEigen { eigenvalues: Mender::mended(eigenvalues, &values), eigenvectors })
    }

    /// `try_svd`, which is `own`. `wanted` says which sets of vectors to compute.
    pub fn singular<R: DimMin<C>, C: Dim>(
        matrix: &Matrix<T, R, C, impl Storage<T, R, C>>,
        wanted: [bool; 2],
        own: impl FnOnce(OMatrix<T, R, C>, bool, bool) -> Option<SVD<T, R, C>>,
    ) -> Option<SVD<T, R, C>>
    where
        DefaultAllocator: Allocator<R, C>
            + Allocator<DimMinimum<R, C>, C>
            + Allocator<R, DimMinimum<R, C>>
            + Allocator<DimMinimum<R, C>>,
    {
        // The phases of complex vectors follow from `nalgebra`'s own steps, so no formula has their slopes.
        if is_complex::<T>() || !Self::is_active(matrix) {
            return own(matrix.clone_owned(), wanted[0], wanted[1]);
        }
        let SVD { u, v_t, singular_values } = own(Self::frozen(matrix), true, true)?;
        let (u, v_t) = u.zip(v_t)?;
        let (matrix, mut left, mut right) = (Self::dynamic(matrix), Self::dynamic(&u), Self::dynamic(&v_t).transpose());
        let mut values = Vec::new();
        for _ in 0..M::ORDER {
            values = match matrix.nrows() >= matrix.ncols() {
                true => refine_singular::<M>(&matrix, &mut left, &mut right, Self::epsilon()),
                false => refine_singular(&matrix.transpose(), &mut right, &mut left, Self::epsilon()),
            };
        }
        Some(SVD {
            u: wanted[0].then(|| Self::mended(u, left.as_slice())),
            v_t: wanted[1].then(|| Self::mended(v_t, right.transpose().as_slice())),
            singular_values: Mender::mended(singular_values, &values),
        })
    }

    /// The eigenvalues of any square matrix, in the order of its Schur form.
    pub fn spectrum<D: DimSub<U1>>(matrix: &Matrix<T, D, D, impl Storage<T, D, D>>) -> Vec<Complex<Number<M>>>
    where
        DefaultAllocator: Allocator<D, DimDiff<D, U1>> + Allocator<DimDiff<D, U1>> + Allocator<D, D> + Allocator<D>,
    {
        let (basis, form) = Self::frozen(matrix).schur().unpack();
        let basis = triangularising::<M>(Self::dynamic(&basis), &Self::dynamic(&form));
        diagonal_refined(basis.ad_mul(&(Self::dynamic(matrix) * &basis)), Self::epsilon())
    }
}

/// The gap below which two values of these sizes are equal but for rounding.
fn resolution(values: impl IntoIterator<Item = f64>, epsilon: f64) -> f64 {
    values.into_iter().fold(0.0, |largest, x| x.abs().max(largest)) * epsilon.powf(0.75)
}

fn zeroed<M: Mode>(x: Number<M>) -> Number<M> {
    Num { value: 0.0, ..x }
}

/// `residual / gap`, whose value is 0 but for rounding. Where there is no gap a vector has no derivative, and gets NaN.
fn correction<M: Mode, N: Smooth<M>>(residual: N, gap: Number<M>, resolution: f64) -> N {
    residual
        .map_parts(|part| zeroed(zeroed(part) / if gap.value.abs() > resolution { gap } else { constant(f64::NAN) }))
}

/// How far the columns are from orthonormal.
fn defect<N: ComplexField>(vectors: &DMatrix<N>) -> DMatrix<N> {
    DMatrix::identity(vectors.ncols(), vectors.ncols()) - vectors.ad_mul(vectors)
}

/// The values and vectors of the Hermitian matrix with this lower triangle, given the vectors as constants.
fn refined_eigen<M: Mode, N: Smooth<M>>(
    lower: DMatrix<N>,
    mut vectors: DMatrix<N>,
    epsilon: f64,
) -> (Vec<Number<M>>, DMatrix<N>) {
    let matrix = lower.map_with_location(|i, j, entry| if i < j { lower[(j, i)].conjugate() } else { entry });
    let mut values = Vec::new();
    for _ in 0..M::ORDER {
        let (reduced, defect) = (vectors.ad_mul(&(&matrix * &vectors)), defect(&vectors));
        values = (0..matrix.nrows()).map(|i| reduced[(i, i)].real() / (1.0 - defect[(i, i)].real())).collect();
        let resolution = resolution(values.iter().map(|x| x.value), epsilon);
        let step = reduced.map_with_location(|i, j, entry| match i == j {
            true => defect[(i, i)].scale(constant(0.5)),
            false => correction(entry + defect[(i, j)].scale(values[j]), values[j] - values[i], resolution),
        });
        vectors += &vectors * step;
    }
    (values, vectors)
}

/// The phase of a complex eigenvector is free, and `nalgebra` spends it on keeping the first entry real.
fn hold_phases<M: Mode>(vectors: &mut DMatrix<Complex<Number<M>>>, exact: &DMatrix<Complex<Number<M>>>, epsilon: f64) {
    for (mut vector, first) in vectors.column_iter_mut().zip(exact.row(0).iter()) {
        if size(*first) > epsilon.sqrt() {
            let drift = vector[0].conj() * first;
            vector *= drift.unscale(drift.norm());
        }
    }
}

/// One step for the vectors of a square or tall matrix. It gives the values.
fn refine_singular<M: Mode>(
    matrix: &DMatrix<Number<M>>,
    left: &mut DMatrix<Number<M>>,
    right: &mut DMatrix<Number<M>>,
    epsilon: f64,
) -> Vec<Number<M>> {
    let (image, count) = (matrix * &*right, right.ncols());
    let (reduced, left_defect, right_defect) = (left.tr_mul(&image), defect(left), defect(right));
    let (mut left_step, mut right_step) = (left_defect.scale(constant(0.5)), right_defect.scale(constant(0.5)));
    let values: Vec<_> = (0..count).map(|i| reduced[(i, i)] / (1.0 - left_step[(i, i)] - right_step[(i, i)])).collect();
    let resolution = resolution(values.iter().map(|x| x.value), epsilon);
    for (i, j) in (0..count).flat_map(|i| (0..count).map(move |j| (i, j))).filter(|(i, j)| i != j) {
        let above = (reduced[(i, j)] + values[j] * left_defect[(i, j)]) * 0.5;
        let below = (reduced[(j, i)] + values[j] * right_defect[(i, j)]) * 0.5;
        let together = correction(above + below, values[j] - values[i], resolution);
        let apart = correction(above - below, values[j] + values[i], resolution);
        (left_step[(i, j)], right_step[(i, j)]) = (together + apart, together - apart);
    }
    let mut left_change = &*left * left_step;
    if !matrix.is_square() {
        let residual = image - left.map_with_location(|_, j, entry| entry * values[j]);
        let outside = &residual - &*left * left.tr_mul(&residual);
        left_change += outside.map_with_location(|_, j, entry| correction(entry, values[j], resolution));
    }
    *left += left_change;
    *right += &*right * right_step;
    values
}

fn size<M: Mode>(z: Complex<Number<M>>) -> f64 {
    z.re.value.hypot(z.im.value)
}

/// Turns the basis of a Schur form so that each 2 × 2 block becomes a triangle, with the upper half-plane's value first.
fn triangularising<M: Mode>(
    mut basis: DMatrix<Complex<Number<M>>>,
    form: &DMatrix<Number<M>>,
) -> DMatrix<Complex<Number<M>>> {
    for k in (1..form.nrows()).filter(|&k| form[(k, k - 1)].value != 0.0) {
        let [[a, c], [b, d]] = form.fixed_view::<2, 2>(k - 1, k - 1).into_owned().into();
        let half = (a - d) * 0.5;
        let (x, y) = (Complex::new(half, (-(b * c + half * half)).sqrt()), Complex::from(c));
        let rotation = Matrix2::new(x, -y, y, x.conj()).unscale(x.norm().hypot(c));
        let turned = basis.fixed_columns::<2>(k - 1) * rotation;
        basis.fixed_columns_mut::<2>(k - 1).copy_from(&turned);
    }
    basis
}

/// The eigenvalues of a matrix whose values are upper triangular but for rounding.
///
/// Each is found with its vector, whose own entry is 1, by substitution from the last row. The first sweep gives the
/// vector's values. A repeated eigenvalue makes some of them NaN, which spoils only the slopes that need them.
fn diagonal_refined<M: Mode>(matrix: DMatrix<Complex<Number<M>>>, epsilon: f64) -> Vec<Complex<Number<M>>> {
    let (order, resolution) = (matrix.nrows(), resolution(matrix.iter().copied().map(size), epsilon));
    let flushed = |z: Complex<Number<M>>| if size(z) > resolution { z } else { z.map_parts(zeroed) };
    let matrix = matrix.map_with_location(|i, j, entry| if i > j { entry.map_parts(zeroed) } else { flushed(entry) });
    let eigenvalue = |own: usize| {
        let (mut value, mut vector) = (matrix[(own, own)], alloc::vec![Complex::default(); order]);
        vector[own] = constant(1.0).into();
        for row in (0..=M::ORDER).flat_map(|_| (0..order).rev()) {
            let others = (0..order).filter(|&column| column != row);
            let rest: Complex<_> = others.map(|column| absorbing(matrix[(row, column)], vector[column])).sum();
            match value - matrix[(row, row)] {
                _ if row == own => value = matrix[(own, own)] + rest,
                gap if size(gap) > resolution => vector[row] = absorbing(rest, gap.finv()),
                _ => vector[row] = absorbing(rest, Complex::new(constant(f64::NAN), constant(f64::NAN))),
            }
        }
        value
    };
    (0..order).map(eigenvalue).collect()
}
