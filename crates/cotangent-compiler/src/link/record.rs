//! Named scalars in a record of cells, and the statements that move them and their cotangents into it and out of it.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident};

use crate::emit::{from_cell, tuple};
use crate::ir::{Bank, Type};

/// Scalars laid out in order, each in its bank.
pub struct Record {
    pub cells: Vec<Cell>,
    pub counts: [usize; 3],
}

/// As tokens, it is its name.
pub struct Cell {
    pub name: String,
    pub ty: Type,
    /// How many cells of each bank come before it.
    pub start: [usize; 3],
}

impl Record {
    pub fn new(stem: &str, types: &[Type]) -> Self {
        let mut counts = [0; 3];
        let cell = |(at, &ty): (usize, &Type)| {
            let start = counts;
            counts[ty.bank().index()] += 1;
            Cell { name: format!("{stem}{at}"), ty, start }
        };
        Self { cells: types.iter().enumerate().map(cell).collect(), counts }
    }

    pub fn floats(&self) -> impl Iterator<Item = &Cell> {
        self.cells.iter().filter(|cell| cell.ty.is_float())
    }

    pub fn in_bank(&self, bank: Bank) -> impl Iterator<Item = &Cell> {
        self.cells.iter().filter(move |cell| cell.ty.bank() == bank)
    }
}

/// Their names, as one expression or pattern.
pub fn names<'c>(cells: impl IntoIterator<Item = &'c Cell>) -> String {
    tuple(cells.into_iter().map(|cell| cell.name.clone()))
}

impl Cell {
    /// The same cell, held in another variable.
    pub fn renamed(&self, name: String) -> Self {
        Cell { name, ..*self }
    }

    /// The variable as its bank holds it.
    pub fn contents(&self) -> String {
        format!("{}{}", self.name, if self.ty.bank() == Bank::Word { " as u64" } else { "" })
    }

    fn access(&self, method: &str, operand: &str) -> String {
        let bank = self.ty.bank();
        format!("{}s.{method}({}, {operand})", bank.name(), self.start[bank.index()])
    }

    pub fn take(&self) -> String {
        format!("let {} = {};", self.name, self.access("take", ""))
    }

    pub fn add(&self) -> String {
        self.access("add", &self.name) + ";"
    }

    pub fn load(&self) -> String {
        format!("let {} = {};", self.name, from_cell(&self.access("load", ""), self.ty))
    }

    pub fn store(&self) -> String {
        self.access("store", &self.contents()) + ";"
    }
}

impl ToTokens for Cell {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        format_ident!("{}", self.name).to_tokens(tokens);
    }
}
