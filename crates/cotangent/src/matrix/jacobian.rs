//! The passes of `jacobian!`. See Note [Passes].

use super::Matrix;
use super::arguments::Columns;
use super::pass::{Ending, Pass, Target, WIDE, Way};
use super::witness::Witness;
use crate::general::{Slot, Tape};
use crate::rules::unless_declined;
use crate::scalar::{Mode, Num, Plain, constant};

/// With no more inputs, forward mode is cheaper than a tape however few the outputs are.
const FEW_COLUMNS: usize = 2 * WIDE;

/// A sweep of the tape costs about as much as this many lanes.
pub(super) const LANES_PER_SWEEP: usize = 4;

pub struct Dense<M> {
    matrix: Slopes<M>,
    ncols: usize,
    /// Whether a tape is swept, which otherwise only tells the number of rows. `None` leaves it to the shape.
    sweeps: Option<bool>,
}

impl<M: Mode> Target for Dense<M> {
    type Mode = M;

    #[inline]
    fn colour(&self, column: usize) -> usize {
        column
    }

    #[inline]
    fn colours(&self) -> usize {
        self.ncols
    }

    #[inline]
    fn set_rows(&mut self, rows: usize) {
        if (self.matrix.nrows(), self.matrix.ncols()) != (rows, self.ncols) {
            self.matrix = Matrix::filled(rows, self.ncols, constant(0.0));
        }
    }

    #[inline]
    fn take_lanes(&mut self, row: usize, first: usize, lanes: &[Num<f64, M>]) {
        self.matrix.row_mut(row)[first..].iter_mut().zip(lanes).for_each(|(entry, &slope)| *entry = slope);
    }

    fn take_sweeps(&mut self, tape: &Tape<M>, outputs: &[Slot], columns: &Columns) {
        if !*self.sweeps.get_or_insert(outputs.len() * LANES_PER_SWEEP <= self.ncols) {
            return;
        }
        for (row, &output) in outputs.iter().enumerate() {
            let (mut adjoints, entries) = (tape.adjoints(), self.matrix.row_mut(row));
            adjoints.seed(output, constant(1.0));
            columns.places().zip(adjoints.sweep()).for_each(|(column, &slope)| entries[column] = slope);
        }
    }
}

type Slopes<M> = Matrix<Num<f64, M>>;

/// The Jacobian in a twin of mode `M`. See Note [Nesting].
#[inline]
pub fn twin_jacobian<M: Mode, V, E, X>(
    columns: &Columns,
    function: impl Fn(&mut Pass<'_, Dense<M>>) -> Ending<V, E, X>,
) -> Ending<(V, Slopes<M>), E, X> {
    let mut pass = Pass::new(columns, Dense { matrix: Matrix::default(), ncols: columns.count, sweeps: None });
    let taped = (columns.count > FEW_COLUMNS).then(|| unless_declined(|| pass.run(Way::Reverse, &function)));
    let (outcome, rest) = match taped {
        Some(Some(ending)) if ending.0.is_err() || pass.target.sweeps == Some(true) => ending,
        Some(None) => forward(&mut pass, &function),
        _ => unless_declined(|| forward(&mut pass, &function)).unwrap_or_else(|| {
            (pass.witness, pass.target.sweeps) = (Witness::default(), Some(true));
            pass.run(Way::Reverse, &function)
        }),
    };
    (outcome.map(|value| (value, pass.target.matrix)), rest)
}

#[inline]
fn forward<'a, M: Mode, V, E, X>(
    pass: &mut Pass<'a, Dense<M>>,
    function: &impl Fn(&mut Pass<'a, Dense<M>>) -> Ending<V, E, X>,
) -> Ending<V, E, X> {
    pass.witness = Witness::default();
    let ending = pass.run(pass.forward_way(), function);
    if ending.0.is_ok() {
        pass.finish_forward(function);
    }
    ending
}

#[inline]
pub fn jacobian<V, E, X>(
    columns: &Columns,
    function: impl Fn(&mut Pass<'_, Dense<Plain>>) -> Ending<V, E, X>,
) -> Ending<(V, Matrix), E, X> {
    let (outcome, rest) = twin_jacobian(columns, function);
    // A wide pass leaves zeros of either sign.
    (outcome.map(|(value, matrix)| (value, matrix.map(|entry| entry.value + 0.0))), rest)
}
