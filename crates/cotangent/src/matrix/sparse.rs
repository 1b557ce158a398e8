//! A matrix in compressed rows.

use alloc::vec::Vec;
use core::fmt::{self, Debug, Display, Formatter};
use core::ops::Index;

use super::colouring::Colouring;
use super::dense::{Matrix, assert_inside, assert_multiplies};
use super::pattern::Pattern;
use super::print::{MAX_SHOWN, number, picture, table};

/// A sparse Jacobian or Hessian in compressed rows, with the colouring that an `_into!` macro reuses.
///
/// It stores each entry that the function's operations could make non-zero. The default has no rows and no columns.
///
/// ```
/// let j = cotangent::sparse_jacobian!(|x: &[f64]| [x[0] * x[2], 5.0 * x[1]], &[2.0, 3.0, 4.0]);
/// assert_eq!((j[(0, 2)], j[(1, 2)]), (2.0, 0.0));
/// assert_eq!(j.to_string(), "[4  ·  2]\n[·  5  ·]");
/// ```
#[derive(Clone)]
pub struct SparseMatrix {
    pub(super) pattern: Pattern,
    pub(super) values: Vec<f64>,
    /// A matrix that was read has none yet.
    pub(super) colouring: Option<Colouring>,
}

impl SparseMatrix {
    #[cfg(feature = "serde")]
    pub(crate) fn from_checked_rows(ncols: usize, offsets: Vec<usize>, columns: Vec<usize>, values: Vec<f64>) -> Self {
        SparseMatrix { pattern: Pattern { ncols, offsets, columns }, values, colouring: None }
    }

    /// The number of rows.
    ///
    /// ```
    /// let jacobian = cotangent::sparse_jacobian!(|a: f64, b: f64| [a * b, 5.0 * a, 1.0], 2.0, 3.0);
    /// assert_eq!(jacobian.nrows(), 3);
    /// ```
    pub fn nrows(&self) -> usize {
        self.pattern.nrows()
    }

    /// The number of columns.
    ///
    /// ```
    /// let jacobian = cotangent::sparse_jacobian!(|a: f64, b: f64| [a * b, 5.0 * a, 1.0], 2.0, 3.0);
    /// assert_eq!(jacobian.ncols(), 2);
    /// ```
    pub fn ncols(&self) -> usize {
        self.pattern.ncols
    }

    /// The number of stored entries, some of which may be zero.
    ///
    /// ```
    /// let jacobian = cotangent::sparse_jacobian!(|a: f64, b: f64| [a * b, 5.0 * a, 1.0], 2.0, 3.0);
    /// assert_eq!(jacobian.nnz(), 3);
    /// ```
    pub fn nnz(&self) -> usize {
        self.values.len()
    }

    /// Where each row starts in [`values`](Self::values), and then where the last one ends.
    ///
    /// ```
    /// let jacobian = cotangent::sparse_jacobian!(|a: f64, b: f64| [a * b, 5.0 * a, 1.0], 2.0, 3.0);
    /// assert_eq!(jacobian.row_offsets(), [0, 2, 3, 3]);
    /// ```
    pub fn row_offsets(&self) -> &[usize] {
        &self.pattern.offsets
    }

    /// The column of each stored entry. They increase within a row.
    ///
    /// ```
    /// let jacobian = cotangent::sparse_jacobian!(|a: f64, b: f64| [a * b, 5.0 * a, 1.0], 2.0, 3.0);
    /// assert_eq!(jacobian.column_indices(), [0, 1, 0]);
    /// ```
    pub fn column_indices(&self) -> &[usize] {
        &self.pattern.columns
    }

    /// The stored entries, row after row.
    ///
    /// ```
    /// let jacobian = cotangent::sparse_jacobian!(|a: f64, b: f64| [a * b, 5.0 * a, 1.0], 2.0, 3.0);
    /// assert_eq!(jacobian.values(), [3.0, 2.0, 5.0]);
    /// ```
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The columns and the values that one row stores.
    ///
    /// # Panics
    ///
    /// If there is no such row.
    ///
    /// ```
    /// let jacobian = cotangent::sparse_jacobian!(|a: f64, b: f64| [a * b, 5.0 * a, 1.0], 2.0, 3.0);
    /// assert_eq!(jacobian.row(1), (&[0][..], &[5.0][..]));
    /// ```
    #[track_caller]
    #[inline]
    pub fn row(&self, row: usize) -> (&[usize], &[f64]) {
        assert!(row < self.nrows(), "a {} × {} matrix has no row {row}", self.nrows(), self.ncols());
        (self.pattern.row(row), &self.values[self.pattern.span(row)])
    }

    /// The row, the column and the value of each stored entry.
    ///
    /// ```
    /// let jacobian = cotangent::sparse_jacobian!(|a: f64, b: f64| [a * b, 5.0 * a, 1.0], 2.0, 3.0);
    /// assert!(jacobian.entries().eq([(0, 0, 3.0), (0, 1, 2.0), (1, 0, 5.0)]));
    /// ```
    pub fn entries(&self) -> impl Iterator<Item = (usize, usize, f64)> {
        let row = move |row| self.pattern.span(row).map(move |at| (row, self.pattern.columns[at], self.values[at]));
        (0..self.nrows()).flat_map(row)
    }

    /// The product with a column vector.
    ///
    /// # Panics
    ///
    /// If `vector` has not one entry for each column.
    ///
    /// ```
    /// let jacobian = cotangent::sparse_jacobian!(|a: f64, b: f64| [a * b, 5.0 * a, 1.0], 2.0, 3.0);
    /// assert_eq!(jacobian.mul_vec(&[1.0, 10.0]), [23.0, 5.0, 0.0]);
    /// ```
    #[track_caller]
    #[inline]
    pub fn mul_vec(&self, vector: &[f64]) -> Vec<f64> {
        assert_multiplies((self.nrows(), self.ncols()), vector.len());
        let mut product = alloc::vec![0.0; self.nrows()];
        self.entries().for_each(|(row, column, value)| product[row] += value * vector[column]);
        product
    }

    /// The same matrix with its zeros filled in.
    ///
    /// # Panics
    ///
    /// If that would have more than 2³⁰ entries.
    ///
    /// ```
    /// let jacobian = cotangent::sparse_jacobian!(|a: f64, b: f64| [a * b, 5.0 * a, 1.0], 2.0, 3.0);
    /// assert_eq!(jacobian.to_dense().as_slice(), [3.0, 2.0, 5.0, 0.0, 0.0, 0.0]);
    /// ```
    #[track_caller]
    #[inline]
    pub fn to_dense(&self) -> Matrix {
        let mut dense = Matrix::filled(self.nrows(), self.ncols(), 0.0);
        self.entries().for_each(|(row, column, value)| dense[(row, column)] = value);
        dense
    }
}

impl Default for SparseMatrix {
    #[inline]
    fn default() -> Self {
        SparseMatrix { pattern: Pattern::without_rows(0), values: Vec::new(), colouring: None }
    }
}

/// Equal matrices store the same entries, zeros included.
impl PartialEq for SparseMatrix {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.pattern == other.pattern && self.values == other.values
    }
}

/// An entry that is not stored is zero.
impl Index<(usize, usize)> for SparseMatrix {
    type Output = f64;

    #[inline]
    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        assert_inside((self.nrows(), self.ncols()), (row, column));
        self.pattern.position(row, column).map_or(&0.0, |entry| &self.values[entry])
    }
}

impl Debug for SparseMatrix {
    #[inline]
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("SparseMatrix");
        fields.field("pattern", &self.pattern).field("values", &self.values).finish_non_exhaustive()
    }
}

/// A table with `·` for what is not stored. A large matrix is a picture of its pattern, unless written `{:#}`.
impl Display for SparseMatrix {
    #[inline]
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        let (shape, precision) = ((self.nrows(), self.ncols()), formatter.precision());
        if shape.0.max(shape.1) > MAX_SHOWN && !formatter.alternate() {
            return picture(formatter, &self.pattern);
        }
        let entry = |row, column| self.pattern.position(row, column).map(|at| number(&self.values[at], precision));
        table(formatter, shape, |row, column| entry(row, column).unwrap_or_else(|| "·".into()))
    }
}
