//! Eigenvalues of symmetric matrices, singular values, and the exponential. See Note [Mending].
//!
//! `nalgebra`'s iterations drop each entry off the diagonal once its value is small, whatever its derivative is. Here
//! their results are refined by Newton's method instead (Ogita and Aishima's form of it). That changes no value, and each
//! step makes the derivatives of one more order right.

use nalgebra::allocator::Allocator;
use nalgebra::{
    DMatrix, DVector, DefaultAllocator, Dim, DimMin, DimMinimum, Matrix, OMatrix, SVD, Storage, SymmetricEigen,
};

use super::mending::{Entry, frozen, mended};
use crate::scalar::{Mode, Num, Real, constant};

type Numbers<F, M> = DMatrix<Num<F, M>>;

/// So that the refinements are compiled once for all shapes.
fn dynamic<F: Real, M: Mode, R: Dim, C: Dim>(
    matrix: &Matrix<Num<F, M>, R, C, impl Storage<Num<F, M>, R, C>>,
) -> Numbers<F, M> {
    DMatrix::from_iterator(matrix.nrows(), matrix.ncols(), matrix.iter().copied())
}

/// The gap below which two of these values are equal but for rounding.
fn resolution<F: Real, M>(values: &[Num<F, M>]) -> F {
    values.iter().fold(F::ZERO, |largest, x| largest.max(x.value.abs())) * F::EPSILON.powf(F::narrow(0.75))
}

/// `residual / gap`, whose value is 0 but for rounding. Where there is no gap a vector has no derivative, and gets NaN.
fn correction<F: Real, M: Mode>(residual: Num<F, M>, gap: Num<F, M>, resolution: F) -> Num<F, M> {
    let zeroed = |x| Num { value: F::ZERO, ..x };
    zeroed(zeroed(residual) / if gap.value.abs() > resolution { gap } else { constant(F::NAN) })
}

/// How far the columns are from orthonormal.
fn defect<F: Entry, M: Mode>(vectors: &Numbers<F, M>) -> Numbers<F, M> {
    DMatrix::identity(vectors.ncols(), vectors.ncols()) - vectors.tr_mul(vectors)
}

/// The derivatives of `exact`, the decomposition of the values in the lower triangle of `matrix`.
pub fn eigen<F: Entry, M: Mode, D: Dim>(
    matrix: &Matrix<Num<F, M>, D, D, impl Storage<Num<F, M>, D, D>>,
    exact: SymmetricEigen<Num<F, M>, D>,
) -> SymmetricEigen<Num<F, M>, D>
where
    DefaultAllocator: Allocator<D, D> + Allocator<D>,
{
    let (mut matrix, mut vectors) = (dynamic(matrix), dynamic(&exact.eigenvectors));
    let mut values = DVector::from_column_slice(exact.eigenvalues.as_slice());
    matrix.fill_upper_triangle_with_lower_triangle();
    for _ in 0..M::ORDER {
        refine_eigen(&matrix, &mut values, &mut vectors);
    }
    SymmetricEigen {
        eigenvalues: mended(exact.eigenvalues, values.as_slice()),
        eigenvectors: mended(exact.eigenvectors, vectors.as_slice()),
    }
}

fn refine_eigen<F: Entry, M: Mode>(
    matrix: &Numbers<F, M>,
    values: &mut DVector<Num<F, M>>,
    vectors: &mut Numbers<F, M>,
) {
    let (reduced, defect) = (vectors.tr_mul(&(matrix * &*vectors)), defect(vectors));
    *values = DVector::from_fn(values.len(), |i, _| reduced[(i, i)] / (-defect[(i, i)] + F::ONE));
    let resolution = resolution(values.as_slice());
    let step = reduced.map_with_location(|i, j, entry| match i == j {
        true => defect[(i, i)] * F::narrow(0.5),
        false => correction(entry + values[j] * defect[(i, j)], values[j] - values[i], resolution),
    });
    *vectors += &*vectors * step;
}

/// The derivatives of what `own` gives, which is the decomposition with both sets of vectors. `wanted` says which to keep.
pub fn singular<F: Entry, M: Mode, R: DimMin<C>, C: Dim>(
    matrix: &Matrix<Num<F, M>, R, C, impl Storage<Num<F, M>, R, C>>,
    wanted: [bool; 2],
    own: impl FnOnce(OMatrix<Num<F, M>, R, C>) -> Option<SVD<Num<F, M>, R, C>>,
) -> Option<SVD<Num<F, M>, R, C>>
where
    DefaultAllocator:
        Allocator<R, C> + Allocator<DimMinimum<R, C>, C> + Allocator<R, DimMinimum<R, C>> + Allocator<DimMinimum<R, C>>,
{
    let SVD { u, v_t, singular_values } = own(frozen(matrix))?;
    let (u, v_t) = u.zip(v_t)?;
    let (matrix, mut left, mut right) = (dynamic(matrix), dynamic(&u), dynamic(&v_t).transpose());
    let mut values = DVector::from_column_slice(singular_values.as_slice());
    for _ in 0..M::ORDER {
        match matrix.nrows() >= matrix.ncols() {
            true => refine_singular(&matrix, &mut values, &mut left, &mut right),
            false => refine_singular(&matrix.transpose(), &mut values, &mut right, &mut left),
        }
    }
    Some(SVD {
        u: wanted[0].then(|| mended(u, left.as_slice())),
        v_t: wanted[1].then(|| mended(v_t, right.transpose().as_slice())),
        singular_values: mended(singular_values, values.as_slice()),
    })
}

/// `matrix` is square or tall.
fn refine_singular<F: Entry, M: Mode>(
    matrix: &Numbers<F, M>,
    values: &mut DVector<Num<F, M>>,
    left: &mut Numbers<F, M>,
    right: &mut Numbers<F, M>,
) {
    let (image, half) = (matrix * &*right, F::narrow(0.5));
    let (reduced, left_defect, right_defect) = (left.tr_mul(&image), defect(left), defect(right));
    let (mut left_step, mut right_step) = (left_defect.scale(constant(half)), right_defect.scale(constant(half)));
    *values =
        DVector::from_fn(values.len(), |i, _| reduced[(i, i)] / (-left_step[(i, i)] - right_step[(i, i)] + F::ONE));
    let resolution = resolution(values.as_slice());
    for (i, j) in (0..values.len()).flat_map(|i| (0..values.len()).map(move |j| (i, j))).filter(|(i, j)| i != j) {
        let above = (reduced[(i, j)] + values[j] * left_defect[(i, j)]) * half;
        let below = (reduced[(j, i)] + values[j] * right_defect[(i, j)]) * half;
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
}

/// The exponential, by scaling, Taylor's series and squaring. `nalgebra`'s own converts a norm to a plain float.
#[cfg(feature = "std")]
pub fn exponential<F: Entry, M: Mode, D: Dim>(
    matrix: &Matrix<Num<F, M>, D, D, impl Storage<Num<F, M>, D, D>>,
) -> Numbers<F, M> {
    let matrix = dynamic(matrix);
    let norm = frozen(&matrix).norm().value.widen();
    let squarings = (norm.log2().ceil() + 1.0).clamp(0.0, f64::from(F::MAX_EXP)) as i32;
    let scaled = matrix.scale(constant(F::narrow(0.5_f64.powi(squarings))));
    let identity = Numbers::identity(scaled.nrows(), scaled.ncols());
    let terms = (1..15 + M::ORDER).rev();
    let root = terms.fold(identity.clone(), |rest, k| &scaled * rest / constant(F::narrow(k as f64)) + &identity);
    (0..squarings).fold(root, |power, _| &power * &power)
}

/// The real matrix `[A -B; B A]` multiplies as `A + iB` does, so the first columns of its exponential are the two parts.
#[cfg(feature = "std")]
pub fn complex_exponential<F: Entry, M: Mode, D: DimMin<D, Output = D>>(
    matrix: &OMatrix<nalgebra::Complex<Num<F, M>>, D, D>,
) -> OMatrix<nalgebra::Complex<Num<F, M>>, D, D>
where
    DefaultAllocator: Allocator<D, D> + Allocator<D>,
{
    let exact = matrix.map(|z| nalgebra::Complex::new(constant::<F, M>(z.re.value), constant(z.im.value))).exp();
    let n = matrix.nrows();
    let smooth = exponential(&Numbers::from_fn(2 * n, 2 * n, |i, j| {
        let z = matrix[(i % n, j % n)];
        [[z.re, -z.im], [z.im, z.re]][i / n][j / n]
    }));
    exact.map_with_location(|i, j, mut z| {
        (z.re.derivative, z.im.derivative) = (smooth[(i, j)].derivative, smooth[(n + i, j)].derivative);
        z
    })
}
