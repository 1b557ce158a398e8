//! The passes of `hessian!`. See Note [Passes] and Note [Second order].

use alloc::vec::Vec;
use core::array;

use super::Matrix;
use super::arguments::Columns;
use super::pass::Ending;
use super::witness::value_differs;
use crate::general::Curvature;

/// The columns that one pass gives.
pub const HESSIAN_LANES: usize = 4;

/// `pass` has the inputs, and `function` is one pass of products.
pub fn hessian<V, E, X>(
    columns: &Columns,
    pass: &mut Curvature<HESSIAN_LANES>,
    function: impl Fn(&mut Curvature<HESSIAN_LANES>) -> Ending<V, E, X>,
) -> Ending<(V, Matrix), E, X> {
    let mut matrix = Matrix::filled(columns.count, columns.count, 0.0);
    aim(pass, 0);
    let (outcome, rest) = function(pass);
    if outcome.is_ok() {
        fill(&mut matrix, columns, pass, &|pass| function(pass).0.is_ok());
    }
    (outcome.map(|value| (value, matrix)), rest)
}

/// Moves one float in each lane, from the one at `first` on.
#[inline]
fn aim(pass: &mut Curvature<HESSIAN_LANES>, first: usize) {
    pass.aim(|float| array::from_fn(|lane| f64::from(float == first + lane)));
}

/// Takes the products of the first pass, and makes the other passes. `succeeds` runs one.
#[inline]
fn fill(
    matrix: &mut Matrix,
    columns: &Columns,
    pass: &mut Curvature<HESSIAN_LANES>,
    succeeds: &dyn Fn(&mut Curvature<HESSIAN_LANES>) -> bool,
) {
    let (places, value): (Vec<usize>, f64) = (columns.places().collect(), pass.value());
    for first in (0..places.len()).step_by(HESSIAN_LANES) {
        if first > 0 {
            aim(pass, first);
            if !succeeds(pass) || !(pass.value() == value || pass.value().is_nan() && value.is_nan()) {
                value_differs();
            }
        }
        for (&column, lanes) in places.iter().zip(pass.products()) {
            places[first..].iter().zip(lanes).for_each(|(&row, entry)| matrix[(row, column)] = entry);
        }
    }
    // The two triangles come from different sums, and so are rounded differently.
    for row in 0..columns.count {
        for column in 0..row {
            let mean = matrix[(row, column)].midpoint(matrix[(column, row)]);
            (matrix[(row, column)], matrix[(column, row)]) = (mean, mean);
        }
    }
}
