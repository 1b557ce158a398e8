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
    pub(crate) fn of_slice(shape: (usize, usize), numbers: &[Num<F, M>]) -> Self {
        /// So few numbers are still in the cache when they are read again.
        const STRETCH: usize = 512;
        #[cfg(target_env = "gnu")]
        super::heap::keep_room_for(numbers.len());
        let (mut values, mut parts) = (Vec::with_capacity(numbers.len()), Vec::with_capacity(numbers.len()));
        for stretch in numbers.chunks(STRETCH) {
            values.extend(stretch.iter().map(|number| number.value));
            parts.extend(stretch.iter().map(|number| number.derivative));
        }
        Dense::new(shape, values, parts)
    }

    /// Plain numbers are not copied again: their memory becomes that of the values.
    pub(crate) fn collect(shape: (usize, usize), numbers: impl IntoIterator<Item = Num<F, M>>) -> Self {
        let numbers = Vec::from_iter(numbers);
        if !M::IS_PLAIN {
            return Self::of_slice(shape, &numbers);
        }
        let parts = vec![M::CONSTANT; numbers.len()];
        Dense::new(shape, numbers.into_iter().map(|number| number.value).collect(), parts)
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

    pub(crate) fn at(&self, row: usize, column: usize) -> Num<f64, M> {
        let index = column * self.shape.0 + row;
        Num { value: self.values[index], derivative: self.parts[index] }
    }

    pub(crate) fn map(&self, change: impl FnMut(Num<f64, M>) -> Num<f64, M>) -> Self {
        Dense::collect(self.shape, self.numbers().map(change))
    }

    pub(crate) fn plus(&self, other: &Self) -> Self {
        Dense::collect(self.shape, self.numbers().zip(other.numbers()).map(|(a, b)| a + b))
    }
}

/// For the square matrices of decompositions.
#[cfg(feature = "nalgebra")]
impl<M: Mode> Dense<M> {
    pub(crate) fn map_diagonal(mut self, change: impl Fn(Num<f64, M>) -> Num<f64, M>) -> Self {
        let entries = Arc::make_mut(&mut self.values).iter_mut().zip(&mut self.parts);
        for (value, part) in entries.step_by(self.shape.0 + 1) {
            Num { value: *value, derivative: *part } = change(Num { value: *value, derivative: *part });
        }
        self
    }

    /// With zeros above the diagonal.
    pub(crate) fn lower_triangle(mut self) -> Self {
        let (order, values) = (self.shape.0, Arc::make_mut(&mut self.values));
        for column in 0..order {
            values[column * order..][..column].fill(0.0);
            self.parts[column * order..][..column].fill(M::CONSTANT);
        }
        self
    }
}
