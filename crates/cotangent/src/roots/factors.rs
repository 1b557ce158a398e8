//! Sparse LU factors. Each row in turn picks a column to pivot on, so the scale of an equation makes no difference.

use alloc::collections::BinaryHeap;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::mem;
use core::ops::Range;

use super::ordering::Order;
use super::system::{Row, largest};
use super::verdict::Fault;
use crate::scalar::{Mode, Num, Operation, Plain, Real, constant};

/// The most entries in the factors. They take 2 GiB.
pub(super) const MAX_ENTRIES: usize = 1 << 27;

/// How small a pivot may be beside the largest on offer, and the backward error that must come of it. The first keeps the
/// factors sparse, and the second is for where that proves unstable.
const ATTEMPTS: [(f64, f64); 2] = [(0.1, 1e-13), (1.0, 1e-9)];

/// A matrix counts as singular if rounding its entries can change a solution by this share.
const MOST_UNCERTAINTY: f64 = 0.01;

struct Step {
    row: usize,
    column: usize,
    pivot: f64,
    /// Entries that name earlier steps, and the multiples of them that were taken from the row.
    lower: Range<usize>,
    /// Entries that name columns, and what was left in them.
    upper: Range<usize>,
}

pub(super) struct Factors {
    steps: Vec<Step>,
    entries: Vec<(usize, f64)>,
}

impl Factors {
    /// The entries have relative errors of `epsilon`.
    #[inline]
    pub fn of(rows: &[Row], epsilon: f64) -> Result<Self, Fault> {
        let scales: Vec<f64> = rows.iter().map(|row| largest(row.iter().map(|&(_, value)| value))).collect();
        if !largest(scales.iter().copied()).is_finite() {
            return Err(Fault::InfiniteSlope);
        }
        let mut units = vec![0.0_f64; rows.len()];
        for (row, scale) in rows.iter().zip(&scales) {
            row.iter().for_each(|&(column, value)| units[column] = units[column].max(value.abs() / scale));
        }
        let (order, probe): (_, Vec<f64>) = (Order::of(rows), scattered(scales).collect());
        for (threshold, backward_error) in ATTEMPTS {
            let factors = Self::eliminate(rows, &order, &units, threshold)?;
            let solution = factors.solve_plain(probe.iter().copied());
            let size = largest(solution.iter().zip(&units).map(|(value, unit)| value * unit));
            let is_solved = |(row, wanted): (&Row, &f64)| {
                let found: f64 = row.iter().map(|&(column, value)| value * solution[column]).sum();
                let weight: f64 = row.iter().map(|&(column, value)| value.abs() / units[column]).sum();
                (found - wanted).abs() <= backward_error * weight * size
            };
            if rows.iter().zip(&probe).all(is_solved) {
                let terms = |row: &Row| largest(row.iter().map(|&(column, value)| value * solution[column]));
                let change = epsilon * largest(factors.solve_plain(scattered(rows.iter().map(terms))));
                return if change <= MOST_UNCERTAINTY * largest(solution) { Ok(factors) } else { Err(Fault::Singular) };
            }
        }
        Err(Fault::Singular)
    }

    /// An entry is measured in the unit of its column.
    #[inline]
    fn eliminate(rows: &[Row], order: &Order, units: &[f64], threshold: f64) -> Result<Self, Fault> {
        let (mut steps, mut entries) = (Vec::<Step>::with_capacity(rows.len()), Vec::new());
        let mut work = Work::new(rows.len());
        for &row in &order.rows {
            let first = entries.len();
            work.subtract(&rows[row], -1.0);
            while let Some(Reverse(earlier)) = work.due.pop() {
                let Step { column, pivot, ref upper, .. } = steps[earlier];
                let multiple = work.take(column) / pivot;
                if multiple != 0.0 {
                    work.subtract(&entries[upper.clone()], multiple);
                    entries.push((earlier, multiple));
                }
            }
            let size = |column: usize| work.values[column].abs() / units[column];
            let least = threshold * largest(work.free.iter().map(|&column| size(column)));
            let offered = work.free.iter().copied().filter(|&column| size(column) >= least && least > 0.0);
            let column = offered.min_by_key(|&column| (column != row, order.ranks[column])).ok_or(Fault::Singular)?;
            let (pivot, middle) = (work.take(column), entries.len());
            while let Some(other) = work.free.pop() {
                entries.extend(Some((other, work.take(other))).filter(|&(_, value)| value != 0.0));
            }
            if entries.len() > MAX_ENTRIES {
                return Err(Fault::TooDense);
            }
            work.step_of[column] = Some(steps.len());
            steps.push(Step { row, column, pivot, lower: first..middle, upper: middle..entries.len() });
        }
        Ok(Factors { steps, entries })
    }

    /// `right` leaves out the equations of extra unknowns, and the solution leaves out those unknowns.
    pub fn solve<M: Mode>(&self, right: &[Num<f64, M>]) -> Vec<Num<f64, M>> {
        let reduced = |start, entries: &Range<usize>, known: &[Num<f64, M>]| {
            let entries = self.entries[entries.clone()].iter();
            entries.fold(start, |sum, &(at, value)| M::apply(LessMultiple(value), [sum, known[at]]))
        };
        let mut halfway = Vec::with_capacity(self.steps.len());
        for step in &self.steps {
            halfway.push(reduced(right.get(step.row).copied().unwrap_or(constant(0.0)), &step.lower, &halfway));
        }
        let mut solution = vec![constant(0.0); self.steps.len()];
        for (step, &start) in self.steps.iter().zip(&halfway).rev() {
            solution[step.column] = reduced(start, &step.upper, &solution) * constant::<f64, M>(step.pivot.recip());
        }
        solution.truncate(right.len());
        solution
    }

    pub fn solve_plain(&self, right: impl IntoIterator<Item = f64>) -> Vec<f64> {
        let right: Vec<Num<f64, Plain>> = right.into_iter().map(constant).collect();
        self.solve(&right).into_iter().map(|number| number.value).collect()
    }
}

/// Scales each value by between ½ and 1, of either sign, in no pattern that a matrix is likely to share.
pub(super) fn scattered(values: impl IntoIterator<Item = f64>) -> impl Iterator<Item = f64> {
    let mut state = 1_u64;
    values.into_iter().map(move |value| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        let share = (state as i64) as f64 / u64::MAX as f64;
        value * (share + 0.5 * share.signum())
    })
}

/// The row that is being reduced.
struct Work {
    values: Vec<f64>,
    is_listed: Vec<bool>,
    /// The step at which each column was the pivot.
    step_of: Vec<Option<usize>>,
    /// The steps of the row's columns that have one.
    due: BinaryHeap<Reverse<usize>>,
    /// Its other columns.
    free: Vec<usize>,
}

impl Work {
    #[inline]
    fn new(size: usize) -> Self {
        let (due, free) = Default::default();
        Work { values: vec![0.0; size], is_listed: vec![false; size], step_of: vec![None; size], due, free }
    }

    #[inline]
    fn subtract(&mut self, entries: &[(usize, f64)], multiple: f64) {
        let (values, is_listed) = (&mut self.values[..], &mut self.is_listed[..]);
        for &(column, value) in entries {
            values[column] -= multiple * value;
            if !is_listed[column] {
                is_listed[column] = true;
                match self.step_of[column] {
                    Some(step) => self.due.push(Reverse(step)),
                    None => self.free.push(column),
                }
            }
        }
    }

    #[inline]
    fn take(&mut self, column: usize) -> f64 {
        self.is_listed[column] = false;
        mem::take(&mut self.values[column])
    }
}

/// `a - multiple * b`, as one node of a tape.
#[derive(Clone, Copy)]
struct LessMultiple(f64);

impl Operation<2> for LessMultiple {
    #[inline(always)]
    fn value<F: Real>(&self, [a, b]: [Num<F, Plain>; 2]) -> F {
        a.value - F::narrow(self.0) * b.value
    }

    #[inline(always)]
    fn partials<F: Real, M: Mode>(&self, _: [Num<F, M>; 2], _: Num<F, M>) -> [Num<F, M>; 2] {
        [constant(F::ONE), constant(F::narrow(-self.0))]
    }
}
