//! Checks of sizes and shapes, and the way between JSON's lists of rows and the kernels' flat slices.

use std::fmt::Display;
use std::ops::RangeInclusive;

pub type Rows = Vec<Vec<f64>>;

pub fn within<T: PartialOrd + Display>(name: &str, value: T, range: RangeInclusive<T>) -> Result<(), String> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(format!("{name} is {value}, but must be from {} to {}", range.start(), range.end()))
}

/// Refuses a problem that is empty, or whose size, the product of `factors`, would exhaust time or memory.
pub fn size(name: &str, factors: &[usize], limit: usize) -> Result<(), String> {
    within(name, factors.iter().fold(1, |product, &factor| factor.saturating_mul(product)), 1..=limit)
}

pub fn length<T>(name: &str, list: &[T], expected: usize) -> Result<(), String> {
    if list.len() == expected {
        return Ok(());
    }
    Err(format!("{name} has length {}, but must have length {expected}", list.len()))
}

pub fn flatten(name: &str, rows: &Rows, height: usize, width: usize) -> Result<Vec<f64>, String> {
    length(name, rows, height)?;
    for (index, row) in rows.iter().enumerate() {
        length(&format!("{name}[{index}]"), row, width)?;
    }
    Ok(rows.concat())
}

pub fn unflatten(flat: &[f64], height: usize) -> Vec<&[f64]> {
    let width = flat.len() / height;
    (0..height).map(|row| &flat[row * width..][..width]).collect()
}
