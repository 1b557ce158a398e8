//! A dense matrix, and how it takes part in differentiated code.

use alloc::vec::Vec;
use core::ops::{Add, Index, IndexMut, Mul};

use crate::scalar::Mode;
use crate::tangent::{
    Cotangents, Differentiable, Fits, Liftable, Lifter, Lower, Mover, OnScalar, ScalarPath, ShapeError, TangentVector,
    Twinned, Visitor, Walk,
};

/// The most entries in a matrix of derivatives. As `f64` they take 8 GiB.
const MAX_ENTRIES: usize = 1 << 30;

/// A dense matrix, stored row by row. Its entries are `f64` whatever the width of the function's floats.
///
/// It is [`Differentiable`] and its own tangent, of which the matrix with no rows and no columns is the zero.
///
/// ```
/// let matrix = cotangent::Matrix::from_rows(2, 2, vec![1.0, 2.0, 3.0, 4.5]);
/// assert_eq!((matrix[(1, 0)], matrix.row(0)), (3.0, &[1.0, 2.0][..]));
/// assert_eq!(matrix.to_string(), "[1    2]\n[3  4.5]");
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix<T = f64> {
    nrows: usize,
    ncols: usize,
    entries: Vec<T>,
}

impl<T> Matrix<T> {
    /// The matrix with these entries, row after row.
    ///
    /// # Panics
    ///
    /// If there are not `nrows * ncols` of them.
    ///
    /// ```
    /// assert_eq!(cotangent::Matrix::from_rows(2, 1, vec![1.0, 2.0])[(1, 0)], 2.0);
    /// ```
    #[track_caller]
    pub fn from_rows(nrows: usize, ncols: usize, entries: Vec<T>) -> Self {
        let count = entries.len();
        assert!(nrows.checked_mul(ncols) == Some(count), "a {nrows} × {ncols} matrix cannot have {count} entries");
        Matrix { nrows, ncols, entries }
    }

    /// The number of rows.
    ///
    /// ```
    /// assert_eq!(cotangent::Matrix::from_rows(2, 1, vec![1.0, 2.0]).nrows(), 2);
    /// ```
    pub fn nrows(&self) -> usize {
        self.nrows
    }

    /// The number of columns.
    ///
    /// ```
    /// assert_eq!(cotangent::Matrix::from_rows(2, 1, vec![1.0, 2.0]).ncols(), 1);
    /// ```
    pub fn ncols(&self) -> usize {
        self.ncols
    }

    /// The entries, row after row.
    ///
    /// ```
    /// assert_eq!(cotangent::Matrix::from_rows(2, 1, vec![1.0, 2.0]).as_slice(), [1.0, 2.0]);
    /// ```
    pub fn as_slice(&self) -> &[T] {
        &self.entries
    }

    /// The entries, row after row, without a copy.
    ///
    /// ```
    /// assert_eq!(cotangent::Matrix::from_rows(2, 1, vec![1.0, 2.0]).into_vec(), [1.0, 2.0]);
    /// ```
    pub fn into_vec(self) -> Vec<T> {
        self.entries
    }

    /// The entries of one row.
    ///
    /// # Panics
    ///
    /// If there is no such row.
    ///
    /// ```
    /// assert_eq!(cotangent::Matrix::from_rows(2, 1, vec![1.0, 2.0]).row(1), [2.0]);
    /// ```
    #[track_caller]
    pub fn row(&self, row: usize) -> &[T] {
        assert!(row < self.nrows, "a {} × {} matrix has no row {row}", self.nrows, self.ncols);
        &self.entries[row * self.ncols..][..self.ncols]
    }

    /// The product with a column vector.
    ///
    /// # Panics
    ///
    /// If `vector` has not one entry for each column.
    ///
    /// ```
    /// assert_eq!(cotangent::Matrix::from_rows(1, 2, vec![1.0, 2.0]).mul_vec(&[3.0, 4.0]), [11.0]);
    /// ```
    #[track_caller]
    pub fn mul_vec(&self, vector: &[T]) -> Vec<T>
    where
        T: Copy + Default + Add<Output = T> + Mul<Output = T>,
    {
        assert_multiplies((self.nrows, self.ncols), vector.len());
        let product = |row| self.row(row).iter().zip(vector).fold(T::default(), |sum, (&a, &b)| sum + a * b);
        (0..self.nrows).map(product).collect()
    }

    /// A matrix of derivatives to be filled in. One that is too large is refused before any work is done on it.
    #[track_caller]
    pub(crate) fn filled(nrows: usize, ncols: usize, entry: T) -> Self
    where
        T: Clone,
    {
        let mut entries = Vec::new();
        let count = nrows.saturating_mul(ncols);
        assert!(
            count <= MAX_ENTRIES && entries.try_reserve_exact(count).is_ok(),
            "a dense {nrows} × {ncols} matrix is too large: it must fit in memory, and have at most {MAX_ENTRIES} \
             entries; use `sparse_jacobian!` or `sparse_hessian!`"
        );
        entries.resize(count, entry);
        Matrix { nrows, ncols, entries }
    }

    #[inline]
    pub(super) fn row_mut(&mut self, row: usize) -> &mut [T] {
        &mut self.entries[row * self.ncols..][..self.ncols]
    }

    #[inline]
    pub(super) fn map<U>(self, change: impl FnMut(T) -> U) -> Matrix<U> {
        Matrix { nrows: self.nrows, ncols: self.ncols, entries: self.entries.into_iter().map(change).collect() }
    }

    fn with_entries<U>(&self, entries: Vec<U>) -> Matrix<U> {
        Matrix { nrows: self.nrows, ncols: self.ncols, entries }
    }

    fn is_zero_tangent(&self) -> bool {
        (self.nrows, self.ncols) == (0, 0)
    }
}

#[inline]
#[track_caller]
pub(super) fn assert_inside((nrows, ncols): (usize, usize), (row, column): (usize, usize)) {
    assert!(row < nrows && column < ncols, "a {nrows} × {ncols} matrix has no entry ({row}, {column})");
}

#[track_caller]
#[inline]
pub(super) fn assert_multiplies((nrows, ncols): (usize, usize), length: usize) {
    assert!(length == ncols, "a {nrows} × {ncols} matrix cannot multiply a vector of length {length}");
}

impl<T> Default for Matrix<T> {
    fn default() -> Self {
        Matrix { nrows: 0, ncols: 0, entries: Vec::new() }
    }
}

impl<T> Index<(usize, usize)> for Matrix<T> {
    type Output = T;

    #[inline]
    fn index(&self, (row, column): (usize, usize)) -> &T {
        assert_inside((self.nrows, self.ncols), (row, column));
        &self.entries[row * self.ncols + column]
    }
}

impl<T> IndexMut<(usize, usize)> for Matrix<T> {
    #[inline]
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut T {
        assert_inside((self.nrows, self.ncols), (row, column));
        &mut self.entries[row * self.ncols + column]
    }
}

impl<T: Twinned> Twinned for Matrix<T> {
    type Twin<M: Mode> = Matrix<T::Twin<M>>;
}

impl<T: Differentiable> Differentiable for Matrix<T> {
    type Tangent = Matrix<T::Tangent>;

    fn __twin<M: Mode>(&self, lifter: &mut impl Lifter<M>) -> Self::Twin<M> {
        self.with_entries(self.entries.__twin(lifter))
    }

    fn __overwrite(&self, tangent: &mut Self::Tangent, cotangents: &mut impl Cotangents) {
        (tangent.nrows, tangent.ncols) = (self.nrows, self.ncols);
        self.entries.__overwrite(&mut tangent.entries, cotangents);
    }

    fn __walk(&self, tangent: Option<&Self::Tangent>, path: &ScalarPath<'_>, walk: &mut Walk<impl OnScalar>) -> Fits {
        let tangent = tangent.filter(|tangent| !tangent.is_zero_tangent());
        if let Some(other) = tangent.filter(|other| (other.nrows, other.ncols) != (self.nrows, self.ncols)) {
            let shape = |nrows, ncols| alloc::format!("shape {nrows} × {ncols}");
            let error = || ShapeError::new(shape(self.nrows, self.ncols), shape(other.nrows, other.ncols));
            walk.excess(self.is_zero_tangent(), path, error)?;
        }
        self.entries.iter().enumerate().try_for_each(|(index, entry)| {
            let (place, tangent) =
                ((index / self.ncols, index % self.ncols), tangent.and_then(|t| t.entries.get(index)));
            entry.__walk(tangent, &ScalarPath::Key(path, &place), walk)
        })
    }

    fn __update(&mut self, mover: &mut Mover) -> Fits {
        self.entries.__update(mover)
    }

    fn __rebuilt(&self, mover: &mut Mover) -> Result<Self, ShapeError> {
        self.entries.__rebuilt(mover).map(|entries| self.with_entries(entries))
    }
}

impl<M: Mode, T: Lower<M>> Lower<M> for Matrix<T> {
    type Plain = Matrix<T::Plain>;

    fn lower(&self, visitor: &mut impl Visitor<M>) -> Self::Plain {
        self.with_entries(self.entries.lower(visitor))
    }
}

impl<T: Liftable> Liftable for Matrix<T> {}

impl<T: TangentVector> TangentVector for Matrix<T> {
    fn zero() -> Self {
        Self::default()
    }

    fn __zip(&mut self, other: Option<&Self>, combine: &mut impl FnMut(f64, f64) -> f64) {
        if let Some(other) = other.filter(|_| self.is_zero_tangent()) {
            (self.nrows, self.ncols) = (other.nrows, other.ncols);
        }
        self.entries.__zip(other.map(|other| &other.entries), combine);
    }
}
