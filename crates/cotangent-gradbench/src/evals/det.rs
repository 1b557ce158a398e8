//! A determinant by cofactor expansion along the first remaining row.

use cotangent::{differentiable, gradient_into};
use serde::Deserialize;

use crate::request::{Outcome, Request};
use crate::shapes::{length, within};

/// The cost grows as the factorial.
const LARGEST: usize = 12;

#[derive(Deserialize)]
struct Input {
    #[serde(rename = "A")]
    a: Vec<f64>,
    ell: usize,
}

pub fn evaluate(request: &Request) -> Outcome {
    let Input { a, ell } = request.input()?;
    within("ell", ell, 1..=LARGEST)?;
    length("A", &a, ell * ell)?;
    match request.function.as_str() {
        "primal" => request.report(|| kernel::determinant(&a, ell)),
        "gradient" => {
            let mut da = vec![0.0; a.len()];
            let (_, timings) = request.time(|| gradient_into!(|a| kernel::determinant(a, ell), &a => &mut da))?;
            timings.report(da)
        }
        _ => request.unknown_function(&["primal", "gradient"]),
    }
}

#[differentiable(compiled)]
mod kernel {
    pub fn determinant(a: &[f64], order: usize) -> f64 {
        minor(a, order, order, (1 << order) - 1)
    }

    /// The determinant of the last `size` rows and of the columns in a bit set.
    fn minor(a: &[f64], order: usize, size: usize, columns: usize) -> f64 {
        let row = (order - size) * order;
        if size == 4 {
            let second = without_first(columns);
            let third = without_first(second);
            return minor_4(a, order, row, [first(columns), first(second), first(third), first(without_first(third))]);
        }
        if size == 1 {
            return a[row + first(columns)];
        }
        let mut sum = 0.0;
        let mut sign = 1.0;
        let mut rest = columns;
        for _ in 0..size {
            let column = first(rest);
            sum += sign * a[row + column] * minor(a, order, size - 1, columns ^ (1 << column));
            sign = -sign;
            rest = without_first(rest);
        }
        sum
    }

    /// This and the next two are the last levels of the same expansion, written out. `row` is where a row begins.
    fn minor_4(a: &[f64], order: usize, row: usize, [i, j, k, l]: [usize; 4]) -> f64 {
        let next = row + order;
        a[row + i] * minor_3(a, order, next, [j, k, l]) - a[row + j] * minor_3(a, order, next, [i, k, l])
            + a[row + k] * minor_3(a, order, next, [i, j, l])
            - a[row + l] * minor_3(a, order, next, [i, j, k])
    }

    fn minor_3(a: &[f64], order: usize, row: usize, [i, j, k]: [usize; 3]) -> f64 {
        let next = row + order;
        a[row + i] * minor_2(a, order, next, [j, k]) - a[row + j] * minor_2(a, order, next, [i, k])
            + a[row + k] * minor_2(a, order, next, [i, j])
    }

    fn minor_2(a: &[f64], order: usize, row: usize, [i, j]: [usize; 2]) -> f64 {
        a[row + i] * a[row + order + j] - a[row + j] * a[row + order + i]
    }

    fn first(set: usize) -> usize {
        set.trailing_zeros() as usize
    }

    fn without_first(set: usize) -> usize {
        set & (set - 1)
    }
}
