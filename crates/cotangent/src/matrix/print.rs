//! Matrices as text.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Display, Formatter, LowerExp};

use super::Matrix;
use super::pattern::Pattern;

/// A table shows this many rows and columns, and leaves out the middle of any more.
pub(super) const MAX_SHOWN: usize = 16;

/// A longer number is shown with an exponent, if that is shorter.
const MAX_PLAIN_DIGITS: usize = 12;

pub(super) fn number(entry: &(impl Display + LowerExp), precision: Option<usize>) -> String {
    if let Some(precision) = precision {
        return format!("{entry:.precision$}");
    }
    let (plain, scientific) = (format!("{entry}"), format!("{entry:e}"));
    if plain.len() > MAX_PLAIN_DIGITS.max(scientific.len()) { scientific } else { plain }
}

/// The indices to show, with `None` for the gap.
#[inline]
fn shown(count: usize, shows_all: bool) -> Vec<Option<usize>> {
    match shows_all || count <= MAX_SHOWN {
        true => (0..count).map(Some).collect(),
        false => (0..MAX_SHOWN / 2).map(Some).chain([None]).chain((count - MAX_SHOWN / 2..count).map(Some)).collect(),
    }
}

/// Writes a line for each row, with the columns aligned. `{:#}` leaves nothing out.
#[inline]
pub(super) fn table(
    formatter: &mut Formatter<'_>,
    (nrows, ncols): (usize, usize),
    text: impl Fn(usize, usize) -> String,
) -> fmt::Result {
    if nrows == 0 || ncols == 0 {
        return write!(formatter, "[{nrows} × {ncols}]");
    }
    let (rows, columns) = (shown(nrows, formatter.alternate()), shown(ncols, formatter.alternate()));
    let cell = |row, column| match (row, column) {
        (Some(row), Some(column)) => text(row, column),
        (Some(_), None) => "…".into(),
        (None, Some(_)) => "⋮".into(),
        (None, None) => "⋱".into(),
    };
    let cells: Vec<Vec<_>> =
        rows.iter().map(|&row| columns.iter().map(|&column| cell(row, column)).collect()).collect();
    let least = formatter.width().unwrap_or(0);
    let width = |column: usize| cells.iter().map(|row| row[column].chars().count()).fold(least, usize::max);
    let widths: Vec<_> = (0..columns.len()).map(width).collect();
    for (index, row) in cells.iter().enumerate() {
        let padded: Vec<_> = row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:>width$}")).collect();
        write!(formatter, "{}[{}]", if index == 0 { "" } else { "\n" }, padded.join("  "))?;
    }
    Ok(())
}

/// A table, which obeys a width and a precision. It leaves out the middle of a large matrix, unless written `{:#}`.
impl<T: Display + LowerExp> Display for Matrix<T> {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        let precision = formatter.precision();
        table(formatter, (self.nrows(), self.ncols()), |row, column| number(&self[(row, column)], precision))
    }
}

/// Draws a pattern in Braille, with a dot for each square of entries that stores any.
#[inline]
pub(super) fn picture(formatter: &mut Formatter<'_>, pattern: &Pattern) -> fmt::Result {
    const MAX_DOTS: usize = 64;
    const DOTS: [[u32; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];
    let (nrows, ncols) = (pattern.nrows(), pattern.ncols);
    let scale = nrows.max(ncols).div_ceil(MAX_DOTS).max(1);
    let mut lines = alloc::vec![alloc::vec![u32::from('⠀'); ncols.div_ceil(2 * scale)]; nrows.div_ceil(4 * scale)];
    for row in 0..nrows {
        for column in pattern.row(row) {
            let (y, x) = (row / scale, column / scale);
            lines[y / 4][x / 2] |= DOTS[y % 4][x % 2];
        }
    }
    write!(formatter, "{nrows} × {ncols}, with {} stored", pattern.columns.len())?;
    let text = |line: Vec<u32>| line.into_iter().filter_map(char::from_u32).collect::<String>();
    lines.into_iter().try_for_each(|line| write!(formatter, "\n[{}]", text(line)))
}
