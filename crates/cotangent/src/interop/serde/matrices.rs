//! The formats of [`Matrix`] and [`SparseMatrix`], and the checks on what is read.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Matrix, SparseMatrix};

/// The most rows or columns. No data need back them, and whatever uses the matrix may allocate for each.
const LONGEST_SIDE: usize = 1 << 30;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Matrix", expecting = "a matrix", deny_unknown_fields)]
struct Dense<Values> {
    nrows: usize,
    ncols: usize,
    values: Values,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "SparseMatrix", expecting = "a sparse matrix", deny_unknown_fields)]
struct Sparse<Indices, Values> {
    nrows: usize,
    ncols: usize,
    row_offsets: Indices,
    column_indices: Indices,
    values: Values,
}

/// It is stored as a struct of `nrows`, `ncols` and `values`, which go row after row.
impl<T: Serialize> Serialize for Matrix<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Dense { nrows: self.nrows(), ncols: self.ncols(), values: self.as_slice() }.serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Matrix<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = Dense::<Vec<T>>::deserialize(deserializer)?;
        checked(stored.nrows, stored.ncols, || stored.check())?;
        Ok(Matrix::from_rows(stored.nrows, stored.ncols, stored.values))
    }
}

/// It is stored as a struct of `nrows`, `ncols`, `row_offsets`, `column_indices` and `values`.
impl Serialize for SparseMatrix {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (row_offsets, column_indices) = (self.row_offsets(), self.column_indices());
        Sparse { nrows: self.nrows(), ncols: self.ncols(), row_offsets, column_indices, values: self.values() }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for SparseMatrix {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = Sparse::<Vec<usize>, Vec<f64>>::deserialize(deserializer)?;
        checked(stored.nrows, stored.ncols, || stored.check())?;
        Ok(SparseMatrix::from_checked_rows(stored.ncols, stored.row_offsets, stored.column_indices, stored.values))
    }
}

fn checked<E: Error>(nrows: usize, ncols: usize, check: impl FnOnce() -> Result<(), String>) -> Result<(), E> {
    let verdict = match nrows.max(ncols) {
        ..=LONGEST_SIDE => check(),
        _ => Err(format!("is too large: it may have at most {LONGEST_SIDE} rows or columns")),
    };
    verdict.map_err(|fault| E::custom(format_args!("a {nrows} × {ncols} matrix {fault}")))
}

fn check_length(field: &str, length: usize, expected: u64) -> Result<(), String> {
    if length as u64 == expected { Ok(()) } else { Err(format!("has {length} `{field}`, and needs {expected}")) }
}

impl<T> Dense<Vec<T>> {
    fn check(&self) -> Result<(), String> {
        check_length("values", self.values.len(), self.nrows as u64 * self.ncols as u64)
    }
}

impl Sparse<Vec<usize>, Vec<f64>> {
    fn check(&self) -> Result<(), String> {
        let Sparse { nrows, ncols, row_offsets, column_indices, values } = self;
        check_length("row_offsets", row_offsets.len(), *nrows as u64 + 1)?;
        if row_offsets[0] != 0 {
            return Err(format!("has `row_offsets` that start at {}, not at 0", row_offsets[0]));
        }
        if let Some(row) = row_offsets.windows(2).position(|span| span[0] > span[1]) {
            return Err(format!("has `row_offsets` that decrease at row {row}"));
        }
        check_length("column_indices", column_indices.len(), row_offsets[*nrows] as u64)?;
        check_length("values", values.len(), row_offsets[*nrows] as u64)?;
        row_offsets.windows(2).enumerate().try_for_each(|(row, span)| {
            let columns = &column_indices[span[0]..span[1]];
            match (columns.iter().find(|&column| column >= ncols), columns.windows(2).find(|pair| pair[0] >= pair[1])) {
                (Some(column), _) => Err(format!("has the entry ({row}, {column}), which is out of range")),
                (_, Some([first, second])) if first == second => Err(format!("has the entry ({row}, {first}) twice")),
                (_, Some([first, second])) => Err(format!("has row {row} unsorted: column {first} precedes {second}")),
                _ => Ok(()),
            }
        })
    }
}
