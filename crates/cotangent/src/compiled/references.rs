//! Where a value's words hold pointers, and a walk that follows them.

use super::workspace::{Cells, WORDS};

/// A part of a value that holds pointers. `at` counts from the value's first word.
pub enum Reference {
    /// One pointer for each bank in which the target has `cells`, and then the words of its extent.
    To { at: usize, cells: Cells, extent: Extent, is_shared: bool, inner: &'static [Reference] },
    /// Parts of the same value, which count only if the word at `at` is `tag`.
    Variant { at: usize, tag: u64, inner: &'static [Reference] },
    /// So many elements in a row, of `stride` words each.
    Array { at: usize, length: usize, stride: usize, inner: &'static [Reference] },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    One,
    Slice,
    Vec,
    /// A slice that a parallel loop iterates over. After its length come how far apart the iterations start, how many
    /// elements each takes, the first iteration, and their number.
    Share,
}

/// The cells that one pointer owns or borrows.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub bank: usize,
    pub start: usize,
    pub count: usize,
    pub extent: Extent,
    pub is_shared: bool,
}

/// A value's first word: where it is now, and where it will be once its owner has moved.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub now: usize,
    pub then: usize,
}

impl Place {
    pub fn fixed(position: usize) -> Self {
        Self { now: position, then: position }
    }

    fn plus(self, words: usize) -> Self {
        Self { now: self.now + words, then: self.then + words }
    }
}

/// The banks in which a value has cells. A reference to it is a pointer into each.
pub(super) fn banks(cells: Cells) -> impl Iterator<Item = usize> {
    (0..cells.len()).filter(move |&bank| cells[bank] > 0)
}

/// Shows `meet` each target, with the place of its pointer. That gives where the target will be, or `None` to pass over
/// all that lies behind it.
pub(super) fn follow(
    word: &impl Fn(usize) -> u64,
    references: &[Reference],
    value: Place,
    meet: &mut impl FnMut(Target, Place) -> Option<usize>,
) {
    for reference in references {
        match *reference {
            Reference::Variant { at, tag, inner } if word(value.now + at) == tag => follow(word, inner, value, meet),
            Reference::Variant { .. } => {}
            Reference::Array { at, length, stride, inner } => {
                (0..length).for_each(|index| follow(word, inner, value.plus(at + index * stride), meet));
            }
            Reference::To { at, cells, extent, is_shared, inner } => {
                let after_pointers = |words: usize| word(value.now + at + banks(cells).count() + words) as usize;
                let (length, capacity) = match extent {
                    Extent::One => (1, 1),
                    Extent::Slice | Extent::Share => (after_pointers(0), after_pointers(0)),
                    Extent::Vec if is_shared => (after_pointers(0), after_pointers(0)),
                    Extent::Vec => (after_pointers(0), after_pointers(1)),
                };
                for (position, bank) in banks(cells).enumerate().filter(|_| capacity > 0) {
                    let pointer = value.plus(at + position);
                    let (start, count) = (word(pointer.now) as usize, capacity * cells[bank]);
                    let then = meet(Target { bank, start, count, extent, is_shared }, pointer);
                    if let Some(then) = then.filter(|_| bank == WORDS && !inner.is_empty()) {
                        let first = Place { now: start, then };
                        (0..length).for_each(|index| follow(word, inner, first.plus(index * cells[WORDS]), meet));
                    }
                }
            }
        }
    }
}
