//! A matrix of numbers, taken apart for the kernels.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use crate::scalar::{Mode, Num, Plain, Real, convert};

/// Entries column by column. Every level of a mode shares the one copy of the values.
#[derive(Clone)]
pub struct Dense<M> {
    pub(crate) shape: (usize, usize),
    pub(crate) values: Arc<Vec<f64>>,
    pub(crate) parts: Vec<M>,
}

impl Dense<Plain> {
    pub(crate) fn plain<F: Real>(shape: (usize, usize), values: Vec<F>) -> Self {
        let parts = vec![Plain; values.len()];
        Dense::new(shape, values, parts)
    }

    /// It has no early exit, so that it is vectorised.
    pub(crate) fn has_nan(values: &[f64]) -> bool {
        values.iter().fold(false, |has, value| has | value.is_nan())
    }
}

impl<M: Mode> Dense<M> {
    pub(crate) fn new<F: Real>(shape: (usize, usize), values: Vec<F>, parts: Vec<M>) -> Self {
        Dense { shape, values: Arc::new(values.into_iter().map(F::widen).collect()), parts }
    }

    pub(crate) fn collect(shape: (usize, usize), numbers: impl Iterator<Item = Num<f64, M>> + Clone) -> Self {
        let values = numbers.clone().map(|number| number.value).collect();
        Dense { shape, values: Arc::new(values), parts: numbers.map(|number| number.derivative).collect() }
    }

    /// The same values in another mode.
    pub(crate) fn with_parts<Other>(&self, parts: impl Iterator<Item = Other>) -> Dense<Other> {
        Dense { shape: self.shape, values: self.values.clone(), parts: parts.collect() }
    }

    pub(crate) fn numbers<F: Real>(&self) -> impl Iterator<Item = Num<F, M>> {
        self.values.iter().zip(&self.parts).map(|(&value, &derivative)| convert(Num { value, derivative }))
    }

    /// Changes each entry, given its row and column.
    pub(crate) fn map(mut self, mut change: impl FnMut(usize, usize, Num<f64, M>) -> Num<f64, M>) -> Self {
        let rows = self.shape.0.max(1);
        let columns = Arc::make_mut(&mut self.values).chunks_mut(rows).zip(self.parts.chunks_mut(rows));
        for (column, (values, parts)) in columns.enumerate() {
            for (row, (value, part)) in values.iter_mut().zip(parts).enumerate() {
                Num { value: *value, derivative: *part } =
                    change(row, column, Num { value: *value, derivative: *part });
            }
        }
        self
    }

    pub(crate) fn at(&self, row: usize, column: usize) -> Num<f64, M> {
        let index = column * self.shape.0 + row;
        Num { value: self.values[index], derivative: self.parts[index] }
    }

    pub(crate) fn plus(self, other: &Self) -> Self {
        self.map(|row, column, entry| entry + other.at(row, column))
    }
}
