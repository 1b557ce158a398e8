//! Copies values from one workspace to another, with all that they point to, and carries their cotangents back.

use alloc::vec::Vec;
use core::cell::Cell;
use core::ops::Range;

use crate::compiled::arrays::{Window, offset};
use crate::compiled::references::{Extent, Reference, banks};
use crate::compiled::roots::Origin;
use crate::compiled::stack::Stack;
use crate::compiled::workspace::{Cells, Floats, WORDS, Workspace};
use crate::scalar::{Mode, Num, Real, constant};

/// The heap of a workspace, which any number of threads may read.
#[derive(Clone, Copy)]
pub(super) struct View<'w, M> {
    f64: FloatsView<'w, f64, M>,
    f32: FloatsView<'w, f32, M>,
    words: &'w [u64],
}

#[derive(Clone, Copy)]
struct FloatsView<'w, F, M> {
    values: &'w [Num<F, M>],
    shadows: &'w [Num<F, M>],
}

impl<'w, M: Mode> View<'w, M> {
    pub fn of(Workspace { f64, f32, word, .. }: &'w mut Workspace<M>) -> Self {
        Self { f64: FloatsView::of(f64), f32: FloatsView::of(f32), words: word.values.still() }
    }
}

impl<'w, F: Real, M: Mode> FloatsView<'w, F, M> {
    fn of(floats: &'w mut Floats<F, M>) -> Self {
        Self { values: floats.values.still(), shadows: floats.shadows.still() }
    }
}

/// The floats that were copied with their derivatives, in each of the two banks.
#[derive(Default)]
pub(super) struct Links([Vec<Link>; 2]);

#[derive(Clone, Copy)]
struct Link {
    original: usize,
    copy: usize,
    count: usize,
}

impl Links {
    /// Adds the shadows of the copies to those of the originals.
    pub fn pull_back<M: Mode>(&self, copies: View<M>, originals: &Workspace<M>) {
        fn add<F: Real, M: Mode>(links: &[Link], copies: FloatsView<F, M>, originals: &Floats<F, M>) {
            for &Link { original, copy, count } in links {
                let pairs = originals.shadows().window(original, count).iter().zip(copies.shadows.window(copy, count));
                pairs.for_each(|(shadow, &term)| shadow.set(shadow.get() + term));
            }
        }
        add(&self.0[0], copies.f64, &originals.f64);
        add(&self.0[1], copies.f32, &originals.f32);
    }

    /// Whether each copy has its original's value.
    pub fn are_equal<M: Mode>(&self, originals: View<M>, copies: View<M>) -> bool {
        fn all<F: Real, M: Mode>(links: &[Link], originals: FloatsView<F, M>, copies: FloatsView<F, M>) -> bool {
            let is_same = |(a, b): (&Num<F, M>, &Num<F, M>)| a.value == b.value || a.is_nan() && b.is_nan();
            links.iter().all(|&Link { original, copy, count }| {
                let originals = originals.values.get(original..original + count);
                originals.is_some_and(|originals| originals.iter().zip(copies.values.window(copy, count)).all(is_same))
            })
        }
        all(&self.0[0], originals.f64, copies.f64) && all(&self.0[1], originals.f32, copies.f32)
    }

    #[inline]
    pub fn save(&self, tape: &mut Stack<u64>) {
        for links in &self.0 {
            links.iter().for_each(|link| tape.save([link.original, link.copy, link.count].map(|word| word as u64)));
            tape.save([links.len() as u64]);
        }
    }

    #[inline]
    pub fn restore(&mut self, tape: &mut Stack<u64>) {
        for links in self.0.iter_mut().rev() {
            let [count] = tape.restore();
            let saved = (0..count).map(|_| tape.restore().map(|word| word as usize));
            links.clear();
            links.extend(saved.map(|[original, copy, count]| Link { original, copy, count }));
        }
    }
}

/// So many values in a row, each with these cells and these pointers.
#[derive(Clone, Copy)]
pub(super) struct Values {
    pub cells: Cells,
    pub references: &'static [Reference],
    pub count: usize,
}

pub(super) struct Copier<'c, M: Mode> {
    from: View<'c, M>,
    to: &'c mut Workspace<M>,
    links: &'c mut Links,
    /// What the first words of `to` count from, if they are pointers. All others count from the heap.
    origins: &'c [Origin],
}

impl<'c, M: Mode> Copier<'c, M> {
    pub fn new(from: View<'c, M>, to: &'c mut Workspace<M>, links: &'c mut Links, origins: &'c [Origin]) -> Self {
        links.0.iter_mut().for_each(Vec::clear);
        Self { from, to, links, origins }
    }

    /// Copies values to cells that have been allocated. The shares in them are narrowed to `piece`.
    pub fn copy(&mut self, values: Values, [from, to]: [Cells; 2], origins: [Origin; 3], piece: Option<&Range<usize>>) {
        let link =
            |bank: usize| Link { original: from[bank], copy: to[bank], count: values.count * values.cells[bank] };
        copy_floats(self.from.f64, &self.to.f64, link(0), origins[0], &mut self.links.0[0]);
        copy_floats(self.from.f32, &self.to.f32, link(1), origins[1], &mut self.links.0[1]);
        let words = self.to.word.values().window(to[WORDS], link(WORDS).count);
        words.iter().zip(self.from.words.window(from[WORDS], words.len())).for_each(|(cell, &word)| cell.set(word));
        if !values.references.is_empty() {
            (0..values.count)
                .for_each(|index| self.follow(values.references, to[WORDS] + index * values.cells[WORDS], piece));
        }
    }

    /// Finds the pointers of a copied value, which still lead into the other workspace.
    fn follow(&mut self, references: &[Reference], value: usize, piece: Option<&Range<usize>>) {
        for reference in references {
            match *reference {
                Reference::Variant { at, tag, inner } if self.to.word.values()[value + at].get() == tag => {
                    self.follow(inner, value, piece)
                }
                Reference::Variant { .. } => {}
                Reference::Array { at, length, stride, inner } => {
                    (0..length).for_each(|index| self.follow(inner, value + at + index * stride, None));
                }
                Reference::To { at, cells, extent, inner, .. } => self.fetch(value + at, cells, extent, inner, piece),
            }
        }
    }

    /// Copies what the pointers from the word `at` on lead to, and points them to the copy.
    fn fetch(
        &mut self,
        at: usize,
        cells: Cells,
        extent: Extent,
        references: &'static [Reference],
        piece: Option<&Range<usize>>,
    ) {
        let (pointers, after) = self.to.word.values()[at..].split_at(banks(cells).count());
        let part = match (extent, piece) {
            (Extent::One, _) => 0..1,
            (Extent::Share, Some(piece)) => narrow(after, piece),
            _ => 0..after[0].get() as usize,
        };
        if extent == Extent::Vec {
            // The copy has no spare capacity.
            after[1].set(after[0].get());
        }
        let (mut from, mut origins, mut needed) = ([0; 3], [Origin::Heap; 3], [0; 3]);
        for ((bank, pointer), position) in banks(cells).zip(pointers).zip(at..) {
            from[bank] = offset(pointer.get() as usize, part.start * cells[bank]);
            origins[bank] = self.origins.get(position).copied().unwrap_or(Origin::Heap);
            needed[bank] = if origins[bank] == Origin::Outside { 0 } else { part.len() * cells[bank] };
        }
        let to = self.to.allocate(needed);
        for (bank, pointer) in banks(cells).zip(&self.to.word.values()[at..]) {
            pointer.set(if origins[bank] == Origin::Outside { from[bank] } else { to[bank] } as u64);
        }
        // A share in an element is that of another loop.
        let piece = piece.filter(|_| extent == Extent::One);
        self.copy(Values { cells, references, count: part.len() }, [from, to], origins, piece);
    }
}

/// Makes a share that of one piece, and gives the values that it keeps.
#[inline]
fn narrow(words: &[Cell<u64>], piece: &Range<usize>) -> Range<usize> {
    let [length, step, width, first, count] = words.first_chunk().expect("a share has these words");
    let [whole, step, width] = [length, step, width].map(|word| word.get() as usize);
    let start = piece.start * step;
    let end = if piece.is_empty() { start } else { ((piece.end - 1) * step).saturating_add(width).min(whole) };
    length.set((end - start) as u64);
    first.set(piece.start as u64);
    count.set(piece.len() as u64);
    start..end
}

fn copy_floats<F: Real, M: Mode>(
    from: FloatsView<F, M>,
    to: &Floats<F, M>,
    link: Link,
    origin: Origin,
    links: &mut Vec<Link>,
) {
    if link.count == 0 || origin == Origin::Outside {
        return;
    }
    let pairs = to.values().window(link.copy, link.count).iter().zip(from.values.window(link.original, link.count));
    if origin == Origin::Frozen {
        return pairs.for_each(|(cell, number)| cell.set(constant(number.value)));
    }
    pairs.for_each(|(cell, &number)| cell.set(number));
    match links.last_mut() {
        Some(last) if (last.original + last.count, last.copy + last.count) == (link.original, link.copy) => {
            last.count += link.count
        }
        _ => links.push(link),
    }
}
