//! The product of two matrices, either of which may be transposed.

use alloc::vec;
use alloc::vec::Vec;

use super::{Dense, Point, Rule};
use crate::scalar::{Mode, Plain, constant, times};

/// An operand as a kernel sees it.
#[derive(Clone, Copy)]
pub(crate) struct Factor<'a> {
    pub(crate) values: &'a [f64],
    pub(crate) shape: (usize, usize),
    /// The steps to the next row and to the next column.
    pub(crate) strides: (usize, usize),
}

impl<'a> Factor<'a> {
    pub(crate) fn of<M>(matrix: &'a Dense<M>, is_transposed: bool) -> Self {
        let factor = Factor { values: &matrix.values, shape: matrix.shape, strides: (1, matrix.shape.0) };
        if is_transposed { factor.transposed() } else { factor }
    }

    pub(crate) fn transposed(self) -> Self {
        Factor { shape: (self.shape.1, self.shape.0), strides: (self.strides.1, self.strides.0), ..self }
    }

    pub(crate) fn at(&self, row: usize, column: usize) -> f64 {
        self.values[row * self.strides.0 + column * self.strides.1]
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Product {
    /// Gives the product column by column.
    pub(crate) kernel: fn(Factor<'_>, Factor<'_>) -> Vec<f64>,
    pub(crate) is_transposed: [bool; 2],
}

impl Product {
    /// A product within a derivative, where a zero absorbs an infinite or NaN factor.
    pub(crate) fn of<M: Mode>(self, a: &Dense<M>, b: &Dense<M>) -> Dense<M> {
        let (left, right) = (Factor::of(a, self.is_transposed[0]), Factor::of(b, self.is_transposed[1]));
        let (rows, mut values) = (left.shape.0, self.unguarded(left, right));
        if may_need_guards(left, right, &values) {
            for (index, value) in values.iter_mut().enumerate().filter(|(_, value)| value.is_nan()) {
                let term =
                    |k| times::<f64, Plain>(constant(left.at(index % rows, k)), constant(right.at(k, index / rows)));
                *value = (0..left.shape.1).map(|k| term(k).value).sum();
            }
        }
        M::apply_rule(&self, [a, b], &Dense::plain((rows, right.shape.1), values))
    }

    /// A kernel would spend longer on packing a vector's partner than on the product.
    fn unguarded(self, a: Factor<'_>, b: Factor<'_>) -> Vec<f64> {
        match (a.shape, b.shape) {
            ((0, _) | (_, 0), _) | (_, (_, 0)) => vec![0.0; a.shape.0 * b.shape.1],
            ((_, 1), _) => outer_product(a.values, b.values),
            (_, (_, 1)) => by_vector(a, b.values),
            ((1, _), _) => by_vector(b.transposed(), a.values),
            _ => (self.kernel)(a, b),
        }
    }

    pub(crate) fn transposing(self, is_transposed: [bool; 2]) -> Self {
        Product { is_transposed, ..self }
    }
}

/// Only an infinite or NaN factor needs a guard, and it leaves a NaN. This looks for whichever has fewer places to be.
fn may_need_guards(a: Factor<'_>, b: Factor<'_>, product: &[f64]) -> bool {
    if a.values.len() + b.values.len() < product.len() {
        !a.values.iter().chain(b.values).all(|value| value.is_finite())
    } else {
        Dense::has_nan(product)
    }
}

fn outer_product(column: &[f64], row: &[f64]) -> Vec<f64> {
    let mut product = Vec::with_capacity(column.len() * row.len());
    row.iter().for_each(|scale| product.extend(column.iter().map(|entry| entry * scale)));
    product
}

fn by_vector(matrix: Factor<'_>, vector: &[f64]) -> Vec<f64> {
    if matrix.strides.1 == 1 {
        return matrix.values.chunks_exact(vector.len()).map(|row| dot(row, vector)).collect();
    }
    let mut product = vec![0.0; matrix.shape.0];
    for (column, scale) in matrix.values.chunks_exact(product.len()).zip(vector) {
        product.iter_mut().zip(column).for_each(|(sum, entry)| *sum += entry * scale);
    }
    product
}

/// It keeps several sums, so that it is vectorised.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    const SUMS: usize = 8;
    let ((a, a_rest), (b, b_rest), mut sums) = (a.as_chunks::<SUMS>(), b.as_chunks::<SUMS>(), [0.0; SUMS]);
    for (a, b) in a.iter().zip(b) {
        sums = core::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    a_rest.iter().zip(b_rest).map(|(a, b)| a * b).chain(sums).sum()
}

impl Rule<2> for Product {
    fn push_forward<M: Mode>(&self, at: &Point<M, 2>, operand: usize, tangent: &Dense<M>) -> Dense<M> {
        let [a, b] = &at.operands;
        if operand == 0 { self.of(tangent, b) } else { self.of(a, tangent) }
    }

    fn pull_back<M: Mode>(&self, at: &Point<M, 2>, cotangent: &Dense<M>, wanted: [bool; 2]) -> [Option<Dense<M>>; 2] {
        let ([a, b], [a_is_transposed, b_is_transposed]) = (&at.operands, self.is_transposed);
        let by_a = || match a_is_transposed {
            false => self.transposing([false, !b_is_transposed]).of(cotangent, b),
            true => self.transposing([b_is_transposed, true]).of(b, cotangent),
        };
        let by_b = || match b_is_transposed {
            false => self.transposing([!a_is_transposed, false]).of(a, cotangent),
            true => self.transposing([true, a_is_transposed]).of(cotangent, a),
        };
        [wanted[0].then(by_a), wanted[1].then(by_b)]
    }
}
