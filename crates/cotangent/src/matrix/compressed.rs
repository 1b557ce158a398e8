//! The passes of `sparse_jacobian!` and `sparse_hessian!`. See Note [Passes] and Note [Colouring].

use alloc::vec;
use alloc::vec::Vec;
use core::array;
use core::cell::Cell;

use super::SparseMatrix;
use super::arguments::Columns;
use super::colouring::{Colouring, NONE};
use super::jacobian::LANES_PER_SWEEP;
use super::pass::{Ending, NARROW, Pass, Target, Way};
use super::pattern::Pattern;
use super::trace::Tracer;
use super::witness::{Witness, value_differs};
use crate::general::{Curvature, Slot, Tape};
use crate::rules::unless_declined;
use crate::scalar::{Num, Plain, constant};

pub struct Compressed<'a> {
    pattern: &'a Pattern,
    colouring: &'a Colouring,
    values: Vec<f64>,
}

impl Target for Compressed<'_> {
    type Mode = Plain;

    #[inline]
    fn colour(&self, column: usize) -> usize {
        self.colouring.columns.of[column]
    }

    fn colours(&self) -> usize {
        self.colouring.columns.count
    }

    fn take_lanes(&mut self, row: usize, first: usize, lanes: &[Num<f64, Plain>]) {
        if self.colouring.rows.of[row] != NONE {
            return;
        }
        for entry in self.pattern.span(row) {
            if let Some(slope) = lanes.get(self.colour(self.pattern.columns[entry]).wrapping_sub(first)) {
                self.values[entry] = slope.value;
            }
        }
    }

    #[inline]
    fn take_sweeps(&mut self, tape: &Tape<Plain>, outputs: &[Slot], columns: &Columns) {
        let colours = &self.colouring.rows;
        for colour in 0..colours.count {
            let (rows, mut adjoints) = ((0..outputs.len()).filter(|&row| colours.of[row] == colour), tape.adjoints());
            rows.clone().for_each(|row| adjoints.seed(outputs[row], constant(1.0)));
            let slopes = adjoints.sweep();
            for entry in rows.flat_map(|row| self.pattern.span(row)) {
                self.values[entry] = slopes[columns.position(self.pattern.columns[entry])].value;
            }
        }
    }
}

/// Finds the pattern, and has `fill` give its values, and the colouring if it did not use the one that it was given.
/// `matrix` changes only once all of that has succeeded.
fn renew<const CURVED: bool, V, E, X>(
    (matrix, columns): (&mut SparseMatrix, &Columns),
    trace: impl Fn(&mut Tracer<'_, CURVED>) -> Ending<V, E, X>,
    fill: impl FnOnce(&Pattern, &Colouring, Witness) -> (Vec<f64>, Option<Colouring>),
) -> Ending<V, E, X> {
    let mut tracer = Tracer::new(columns);
    let ending = trace(&mut tracer);
    if ending.0.is_ok() {
        let (pattern, row_cost) = (tracer.pattern, if CURVED { 1 } else { LANES_PER_SWEEP });
        let (kept, mut fresh) = (matrix.colouring.as_ref().filter(|_| pattern == matrix.pattern), None);
        let colouring = kept.unwrap_or_else(|| fresh.insert(Colouring::cheapest(&pattern, row_cost)));
        let (values, other) = fill(&pattern, colouring, tracer.witness);
        *matrix = SparseMatrix { pattern, values, colouring: other.or(fresh).or(matrix.colouring.take()) };
    }
    ending
}

pub fn sparse_jacobian<V, E, X, W, F, Y>(
    (matrix, columns): (&mut SparseMatrix, &Columns),
    trace: impl Fn(&mut Tracer<'_, false>) -> Ending<V, E, X>,
    function: impl Fn(&mut Pass<'_, Compressed<'_>>) -> Ending<W, F, Y>,
) -> Ending<V, E, X> {
    renew((matrix, columns), trace, |pattern, colouring, witness| {
        let is_past_forward = Cell::new(false);
        let values = |colouring: &Colouring| {
            let mut pass =
                Pass::new(columns, Compressed { pattern, colouring, values: vec![0.0; pattern.columns.len()] });
            pass.witness = witness.clone();
            pass.finish_forward(&function);
            is_past_forward.set(true);
            if colouring.rows.count > 0 {
                pass.repeat(Way::Reverse, &function);
            }
            pass.target.values
        };
        unless_declined(|| (values(colouring), None)).unwrap_or_else(|| {
            let other = Colouring::new(pattern, |_| !is_past_forward.get());
            (values(&other), Some(other))
        })
    })
}

/// `curvature` has the inputs, and `products` is one pass.
pub fn sparse_hessian<V, E, X, W, F, Y>(
    (matrix, columns): (&mut SparseMatrix, &Columns),
    trace: impl Fn(&mut Tracer<'_, true>) -> Ending<V, E, X>,
    mut curvature: Curvature<NARROW>,
    products: impl Fn(&mut Curvature<NARROW>) -> Ending<W, F, Y>,
) -> Ending<V, E, X> {
    renew((matrix, columns), trace, |pattern, colouring, mut witness| {
        let (places, mut values): (Vec<_>, _) = (columns.places().collect(), vec![0.0; pattern.columns.len()]);
        // The directions of rows follow those of columns.
        let (by_column, row_count) = (&colouring.columns, colouring.rows.count);
        let by_row = |row: usize| colouring.rows.of[row].saturating_add(by_column.count);
        for first in (0..by_column.count + row_count).step_by(NARROW) {
            curvature.aim(|float| {
                let colours = [by_column.of[places[float]], by_row(places[float])];
                array::from_fn(|lane| f64::from(colours[0] == first + lane || colours[1] == first + lane))
            });
            if products(&mut curvature).0.is_err() {
                value_differs();
            }
            witness.check::<Plain, f64>(&constant::<f64, Plain>(curvature.value()));
            let products: Vec<_> = curvature.products().collect();
            for row in 0..pattern.nrows() {
                for entry in pattern.span(row) {
                    let (line, colour) = match (pattern.columns[entry], by_row(row)) {
                        (column, NONE) => (row, by_column.of[column]),
                        by_symmetry => by_symmetry,
                    };
                    if let Some(&product) = products[columns.position(line)].get(colour.wrapping_sub(first)) {
                        values[entry] = product;
                    }
                }
            }
        }
        mirror(pattern, &mut values);
        (values, None)
    })
}

/// Copies the lower triangle to the upper, from which it may differ by rounding.
#[inline]
fn mirror(pattern: &Pattern, values: &mut [f64]) {
    let mut next = pattern.offsets.clone();
    for row in 0..pattern.nrows() {
        for entry in pattern.span(row) {
            let column = pattern.columns[entry];
            if column < row {
                values[next[column]] = values[entry];
            }
            next[column] += 1;
        }
    }
}
