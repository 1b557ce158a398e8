//! The layout of a type in the workspace, as the compiler chose it.

pub(super) use crate::compiled::workspace::{Cells, WORDS};

#[derive(Clone, Copy)]
pub enum Shape {
    F64,
    F32,
    /// An integer or a boolean.
    Word,
    /// A tuple, or the struct of this name: its fields in order.
    Record(&'static str, &'static [Shape]),
    /// The enum of this name: a tag unless it has one variant, and then the record of each.
    Choice(&'static str, &'static [Shape]),
    /// This many elements, one after the other.
    Array(&'static Shape, usize),
    /// One pointer for each bank that the target uses.
    Pointer(&'static Shape),
    /// Pointers to the elements, and their number.
    Slice(&'static Shape),
    /// A slice, and its capacity.
    Vec(&'static Shape),
}

impl Shape {
    /// The position after a value of `shape` that starts at `start`.
    pub(super) fn after(start: Cells, shape: &Self) -> Cells {
        let cells = shape.cells();
        core::array::from_fn(|bank| start[bank] + cells[bank])
    }

    pub(super) fn cells(&self) -> Cells {
        let banks = |target: &Shape| target.cells().iter().filter(|&&count| count > 0).count();
        match *self {
            Self::F64 => [1, 0, 0],
            Self::F32 => [0, 1, 0],
            Self::Word => [0, 0, 1],
            Self::Record(_, fields) => fields.iter().fold([0; 3], Self::after),
            Self::Choice(_, variants) => variants.iter().fold([0, 0, usize::from(variants.len() > 1)], Self::after),
            Self::Array(element, length) => element.cells().map(|count| count * length),
            Self::Pointer(target) => [0, 0, banks(target)],
            Self::Slice(element) => [0, 0, banks(element) + 1],
            Self::Vec(element) => [0, 0, banks(element) + 2],
        }
    }
}
