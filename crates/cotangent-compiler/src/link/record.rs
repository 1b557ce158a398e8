//! Writes the statements that move named scalars, and their cotangents, into a record of cells and out of it.

use crate::emit::from_cell;
use crate::ir::{Bank, Type};

/// Scalars laid out in order, each in its bank.
pub(super) struct Record {
    pub cells: Vec<Cell>,
    pub counts: [usize; 3],
}

pub(super) struct Cell {
    pub name: String,
    ty: Type,
    position: usize,
}

impl Record {
    pub(super) fn new(stem: &str, types: &[Type]) -> Self {
        let mut counts = [0; 3];
        let cell = |(at, &ty): (usize, &Type)| {
            let count = &mut counts[ty.bank().index()];
            *count += 1;
            Cell { name: format!("{stem}{at}"), ty, position: *count - 1 }
        };
        Self { cells: types.iter().enumerate().map(cell).collect(), counts }
    }

    pub(super) fn floats(&self) -> impl Iterator<Item = &Cell> {
        self.cells.iter().filter(|cell| cell.ty.is_float())
    }
}

impl Cell {
    /// The same cell, held in another variable.
    pub(super) fn renamed(&self, name: String) -> Self {
        Cell { name, ..*self }
    }

    fn access(&self, method: &str, operand: &str) -> String {
        format!("{}s.{method}({}, {operand})", self.ty.bank().name(), self.position)
    }

    pub(super) fn take(&self) -> String {
        format!("let {} = {};", self.name, self.access("take", ""))
    }

    pub(super) fn add(&self) -> String {
        self.access("add", &self.name) + ";"
    }

    pub(super) fn load(&self) -> String {
        format!("let {} = {};", self.name, from_cell(&self.access("load", ""), self.ty))
    }

    pub(super) fn store(&self) -> String {
        let cast = if self.ty.bank() == Bank::Word { " as u64" } else { "" };
        self.access("store", &format!("{}{cast}", self.name)) + ";"
    }
}
