//! A matrix of numbers, taken apart for the kernels.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use crate::scalar::{Mode, Num, Plain, Real, convert};

/// Entries column by column. Every level of a mode shares the one copy of the values.
///
/// The plain function takes values of their own width `F`, and rules take them [widened](Self::widened).
#[derive(Clone)]
pub struct Dense<M, F = f64> {
    pub(crate) shape: (usize, usize),
    pub(crate) values: Arc<Vec<F>>,
    pub(crate) parts: Vec<M>,
}

impl<M: Mode, F: Real> Dense<M, F> {
    /// From the entries in order, in stretches of any length. A loop over each is quicker than one over their chain.
    pub(crate) fn join(shape: (usize, usize), stretches: impl IntoIterator<Item: IntoIterator<Item = Num<F, M>>>) -> Self {
        let count = shape.0 * shape.1;
        #[cfg(target_env = "gnu")]
        if std::env::var_os("NOHINT").is_none() { super::heap::keep_room_for(count); }
        let mut halves = (Vec::with_capacity(count), Vec::with_capacity(count));
        for numbers in stretches {
            halves.extend(numbers.into_iter().map(|number| (number.value, number.derivative)));
        }
        Dense::new(shape, halves.0, halves.1)
    }

    pub(crate) fn collect(shape: (usize, usize), numbers: impl IntoIterator<Item = Num<F, M>>) -> Self {
        Self::join(shape, [numbers])
    }

    pub(crate) fn new(shape: (usize, usize), values: Vec<F>, parts: Vec<M>) -> Self {
        assert!(values.len() == shape.0 * shape.1 && parts.len() == values.len(), "there is an entry for each place");
        Dense { shape, values: Arc::new(values), parts }
    }

    pub(crate) fn widened(self) -> Dense<M> {
        Dense::new(self.shape, Arc::unwrap_or_clone(self.values).into_iter().map(F::widen).collect(), self.parts)
    }
}

impl Dense<Plain> {
    pub(crate) fn plain<F: Real>(shape: (usize, usize), values: Vec<F>) -> Self {
        let parts = vec![Plain; values.len()];
        Dense::new(shape, values, parts).widened()
    }

    /// It has no early exit, so that it is vectorised.
    pub(crate) fn has_nan(values: &[f64]) -> bool {
        values.iter().fold(false, |has, value| has | value.is_nan())
    }
}

impl<M: Mode> Dense<M> {
    /// The same values in another mode.
    pub(crate) fn with_parts<Other>(&self, parts: impl Iterator<Item = Other>) -> Dense<Other> {
        Dense { shape: self.shape, values: self.values.clone(), parts: parts.collect() }
    }

    pub(crate) fn numbers<F: Real>(&self) -> impl Iterator<Item = Num<F, M>> {
        self.values.iter().zip(&self.parts).map(|(&value, &derivative)| convert(Num { value, derivative }))
    }

    /// At first order, this keeps the memory of the values.
    pub(crate) fn into_numbers(self) -> Vec<Num<f64, M>> {
        let values = Arc::unwrap_or_clone(self.values).into_iter();
        values.zip(self.parts).map(|(value, derivative)| Num { value, derivative }).collect()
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
