//! A workspace, with the notes that tell which of its cells are the caller's floats.

use alloc::vec::Vec;
use core::any::Any;
use core::cell::Cell;
use core::ops::Range;

use super::shape::{Cells, Shape, WORDS};
use crate::compiled::workspace::{Floats, Workspace};
use crate::general::{Rev, Slot, Taped};
use crate::scalar::{Mode, Num, Plain, Real, constant, value};

#[derive(Default)]
pub struct Exchange {
    pub workspace: Workspace<Plain>,
    /// The cells of the active inputs and outputs, in the order of their floats.
    pub(super) runs: Vec<Run>,
    /// The tape's slot for each active input of the current call.
    pub(super) slots: Vec<Slot>,
}

/// Consecutive cells of one bank of floats.
#[derive(Clone)]
pub(super) struct Run {
    pub is_wide: bool,
    pub cells: Range<usize>,
}

/// Where a value starts in each bank.
#[derive(Clone, Copy)]
pub struct Record(Cells);

/// Copies values into the workspace.
pub struct Intake<'s> {
    exchange: &'s mut Exchange,
    cursor: Cells,
    /// The runs before this are not the current call's, and must not be extended.
    first_run: usize,
    pub(super) role: Role,
}

/// What the value that is being written is to the derivative.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Its floats are inputs.
    Input,
    /// Its numbers are on the tape, and its plain floats are constants.
    Twin,
    Constant,
}

/// Builds values from the workspace. Their numbers get consecutive slots on the tape.
pub struct Outlet<'s> {
    exchange: &'s mut Exchange,
    cursor: Cells,
    first_run: usize,
    first_slot: Slot,
    pub(super) count: usize,
}

pub(super) const fn is_wide<F: Real>() -> bool {
    size_of::<F>() == size_of::<f64>()
}

/// `value` as a `B`, which is the same type, in code that is generic over both.
#[inline(always)]
fn same<A: Copy + 'static, B: Copy + 'static>(value: A) -> B {
    *(&value as &dyn Any).downcast_ref().expect("only first-order numbers cross into compiled code")
}

impl Record {
    pub(super) fn position<F: Real>(self) -> usize {
        self.0[bank::<F>()]
    }
}

impl Exchange {
    pub(super) fn clear(&mut self) {
        self.workspace.clear();
        self.runs.clear();
    }

    #[inline]
    pub fn allocate(&mut self, cells: Cells) -> Record {
        Record(self.workspace.allocate(cells))
    }

    #[inline]
    pub fn intake(&mut self, Record(cursor): Record) -> Intake<'_> {
        self.slots.clear();
        Intake { first_run: self.runs.len(), exchange: self, cursor, role: Role::Constant }
    }

    #[cfg(feature = "std")]
    pub(super) fn outlet(&mut self, Record(cursor): Record, first_slot: Slot) -> Outlet<'_> {
        Outlet { first_run: self.runs.len(), exchange: self, cursor, first_slot, count: 0 }
    }

    /// The cells of a record, in each bank.
    #[inline]
    pub fn values(
        &self,
        Record([f64s, f32s, words]): Record,
    ) -> (FloatCells<'_, f64>, FloatCells<'_, f32>, &[Cell<u64>]) {
        let Workspace { f64, f32, word, .. } = &self.workspace;
        (&f64.values()[f64s..], &f32.values()[f32s..], &word.values()[words..])
    }

    #[inline]
    pub fn shadows(&self, Record([f64s, f32s, _]): Record) -> (FloatCells<'_, f64>, FloatCells<'_, f32>) {
        (&self.workspace.f64.shadows()[f64s..], &self.workspace.f32.shadows()[f32s..])
    }

    /// Visits the shadows of a run, as `f64`s.
    #[cfg(feature = "std")]
    #[inline]
    pub(super) fn visit_shadows<T>(
        &self,
        run: &Run,
        items: impl IntoIterator<Item = T>,
        mut visit: impl FnMut(T, &mut f64),
    ) {
        fn each<F: Real, T>(
            shadows: FloatCells<F>,
            items: impl IntoIterator<Item = T>,
            visit: &mut impl FnMut(T, &mut f64),
        ) {
            for (shadow, item) in shadows.iter().zip(items) {
                let mut cotangent = value(shadow.get()).widen();
                visit(item, &mut cotangent);
                shadow.set(constant(F::narrow(cotangent)));
            }
        }
        match run.is_wide {
            true => each(&self.workspace.f64.shadows()[run.cells.clone()], items, &mut visit),
            false => each(&self.workspace.f32.shadows()[run.cells.clone()], items, &mut visit),
        }
    }

    #[inline(always)]
    pub(super) fn floats<F: Real>(&self) -> &Floats<F, Plain> {
        let banks = [&self.workspace.f64 as &dyn Any, &self.workspace.f32];
        banks[bank::<F>()].downcast_ref().expect("a float is an `f64` or an `f32`")
    }

    #[inline]
    fn note<F: Real>(&mut self, first_run: usize, cells: Range<usize>) {
        match self.runs[first_run..].last_mut() {
            Some(run) if run.is_wide == is_wide::<F>() && run.cells.end == cells.start => run.cells.end = cells.end,
            _ => self.runs.push(Run { is_wide: is_wide::<F>(), cells }),
        }
    }
}

pub type FloatCells<'s, F> = &'s [Cell<Num<F, Plain>>];

fn bank<F: Real>() -> usize {
    usize::from(!is_wide::<F>())
}

/// Moves a cursor over `count` floats, if that is what `shape` is.
#[inline(always)]
fn advance<F: Real>(cursor: &mut Cells, shape: &Shape, count: usize) -> Option<Range<usize>> {
    matches!((shape, is_wide::<F>()), (Shape::F64, true) | (Shape::F32, false)).then_some(())?;
    let position = &mut cursor[bank::<F>()];
    *position += count;
    Some(*position - count..*position)
}

impl Intake<'_> {
    #[inline]
    pub(super) fn floats<F: Real>(&mut self, floats: &[F], shape: &Shape) -> Option<()> {
        let cells = advance::<F>(&mut self.cursor, shape, floats.len())?;
        let values = &self.exchange.floats().values()[cells.clone()];
        values.iter().zip(floats).for_each(|(cell, &float)| cell.set(constant(float)));
        if self.role == Role::Input {
            self.exchange.note::<F>(self.first_run, cells);
        }
        Some(())
    }

    #[inline]
    pub(super) fn numbers<F: Real, M: Mode>(&mut self, numbers: &[Num<F, M>], shape: &Shape) -> Option<()> {
        let cells = advance::<F>(&mut self.cursor, shape, numbers.len()).filter(|_| self.role == Role::Twin)?;
        let values = &self.exchange.floats().values()[cells.clone()];
        values.iter().zip(numbers).for_each(|(cell, &number)| cell.set(constant(value(number))));
        self.exchange.slots.extend(numbers.iter().map(|&number| Rev::slot(same::<_, Num<F, Taped>>(number))));
        self.exchange.note::<F>(self.first_run, cells);
        Some(())
    }

    #[inline]
    pub(super) fn word(&mut self, word: u64) {
        self.exchange.workspace.word.values()[self.cursor[WORDS]].set(word);
        self.cursor[WORDS] += 1;
    }

    /// Ends a slice or a `Vec`, whose capacity is its length.
    #[inline]
    pub(super) fn length(&mut self, length: usize, shape: &Shape) {
        self.word(length as u64);
        if let Shape::Vec(_) = shape {
            self.word(length as u64);
        }
    }

    /// Writes pointers to `count` new values of a shape, which `fill` writes.
    #[inline]
    pub(super) fn pointers(
        &mut self,
        target: &Shape,
        count: usize,
        fill: impl FnOnce(&mut Self) -> Option<()>,
    ) -> Option<()> {
        let cells = target.cells();
        let Record(start) = self.exchange.allocate(cells.map(|each| each.saturating_mul(count)));
        (0..cells.len()).filter(|&bank| cells[bank] > 0).for_each(|bank| self.word(start[bank] as u64));
        let after = core::mem::replace(&mut self.cursor, start);
        fill(self)?;
        self.cursor = after;
        Some(())
    }

    #[inline]
    pub(super) fn in_role(&mut self, role: Role, write: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        let outer = core::mem::replace(&mut self.role, role);
        write(self)?;
        self.role = outer;
        Some(())
    }
}

impl Outlet<'_> {
    #[inline]
    pub(super) fn float<F: Real>(&mut self, shape: &Shape) -> Option<F> {
        let cells = advance::<F>(&mut self.cursor, shape, 1)?;
        Some(value(self.exchange.floats().values()[cells.start].get()))
    }

    #[inline]
    pub(super) fn number<F: Real, M: Mode>(&mut self, shape: &Shape) -> Option<Num<F, M>> {
        let (start, float) = (self.cursor[bank::<F>()], self.float::<F>(shape)?);
        self.exchange.note::<F>(self.first_run, start..start + 1);
        self.count += 1;
        Some(same(Rev::taped(constant::<F, Plain>(float), self.first_slot.offset(self.count - 1))))
    }

    #[inline]
    pub(super) fn word(&mut self) -> u64 {
        self.cursor[WORDS] += 1;
        self.exchange.workspace.word.values()[self.cursor[WORDS] - 1].get()
    }

    /// Reads the pointers to values of a shape.
    pub(super) fn pointers(&mut self, target: &Shape) -> Record {
        Record(target.cells().map(|count| if count > 0 { self.word() as usize } else { 0 }))
    }

    pub(super) fn at<T>(&mut self, Record(start): Record, read: impl FnOnce(&mut Self) -> T) -> T {
        let after = core::mem::replace(&mut self.cursor, start);
        let value = read(self);
        self.cursor = after;
        value
    }
}
