//! A workspace, with the notes that tell which of its cells are the caller's floats.

use alloc::vec::Vec;
use core::any::Any;
use core::ops::Range;

use super::shape::{Cells, Shape, WORDS};
use crate::compiled::workspace::{Banks, FloatCells, Floats, Workspace, is_wide};
use crate::general::{Rev, Slot};
use crate::scalar::{Mode, Num, Plain, Real, constant, convert, value};

pub struct Exchange<M: Mode = Plain> {
    pub workspace: Workspace<M>,
    /// The cells of the active inputs and outputs, in the order of their floats.
    pub(super) runs: Vec<Run>,
    /// The tape's slot for each active input of the current call.
    pub(super) slots: Vec<Slot>,
    /// The derivative part of each plain float that is an input, unless the mode has none.
    pub(super) parts: Vec<M>,
}

impl<M: Mode> Default for Exchange<M> {
    fn default() -> Self {
        Self { workspace: Workspace::new(), runs: Vec::new(), slots: Vec::new(), parts: Vec::new() }
    }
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
pub struct Intake<'s, M: Mode = Plain> {
    exchange: &'s mut Exchange<M>,
    cursor: Cells,
    /// The runs before this are not the current call's, and must not be extended.
    first_run: usize,
    pub(super) role: Role,
    /// How many of the exchange's parts have been given out.
    parts_given: usize,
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
pub struct Outlet<'s, M: Mode = Plain> {
    exchange: &'s mut Exchange<M>,
    cursor: Cells,
    first_run: usize,
    first_slot: Slot,
    pub(super) count: usize,
}

/// `value` as a `B`, which is the same type, in code that is generic over both.
#[inline(always)]
pub(super) fn same<A: Copy + 'static, B: Copy + 'static>(value: A) -> B {
    *(&value as &dyn Any).downcast_ref().expect("only the numbers of a tape over the sweeps' mode cross")
}

impl Record {
    pub(super) fn position<F: Real>(self) -> usize {
        self.0[bank::<F>()]
    }
}

impl<M: Mode> Exchange<M> {
    pub(super) fn clear(&mut self) {
        self.workspace.clear();
        self.runs.clear();
    }

    #[inline]
    pub fn allocate(&mut self, cells: Cells) -> Record {
        Record(self.workspace.allocate(cells))
    }

    #[inline]
    pub fn intake(&mut self, Record(cursor): Record) -> Intake<'_, M> {
        self.slots.clear();
        Intake { first_run: self.runs.len(), exchange: self, cursor, role: Role::Constant, parts_given: 0 }
    }

    #[cfg(feature = "std")]
    pub(super) fn outlet(&mut self, Record(cursor): Record, first_slot: Slot) -> Outlet<'_, M> {
        Outlet { first_run: self.runs.len(), exchange: self, cursor, first_slot, count: 0 }
    }

    /// The cells of a record, in each bank.
    #[inline]
    pub fn values(&self, Record([f64s, f32s, words]): Record) -> Banks<'_, M> {
        let Workspace { f64, f32, word, .. } = &self.workspace;
        (&f64.values()[f64s..], &f32.values()[f32s..], &word.values()[words..])
    }

    #[inline]
    pub fn shadows(&self, Record([f64s, f32s, _]): Record) -> (FloatCells<'_, f64, M>, FloatCells<'_, f32, M>) {
        (&self.workspace.f64.shadows()[f64s..], &self.workspace.f32.shadows()[f32s..])
    }

    /// Visits the shadows of a run, as `f64`s.
    #[inline]
    pub(super) fn visit_shadows<T>(
        &self,
        run: &Run,
        items: impl IntoIterator<Item = T>,
        mut visit: impl FnMut(T, &mut Num<f64, M>),
    ) {
        fn each<F: Real, M: Mode, T>(
            shadows: FloatCells<F, M>,
            items: impl IntoIterator<Item = T>,
            visit: &mut impl FnMut(T, &mut Num<f64, M>),
        ) {
            for (shadow, item) in shadows.iter().zip(items) {
                let mut cotangent = convert(shadow.get());
                visit(item, &mut cotangent);
                shadow.set(convert(cotangent));
            }
        }
        match run.is_wide {
            true => each(&self.workspace.f64.shadows()[run.cells.clone()], items, &mut visit),
            false => each(&self.workspace.f32.shadows()[run.cells.clone()], items, &mut visit),
        }
    }

    #[inline(always)]
    pub(super) fn floats<F: Real>(&self) -> &Floats<F, M> {
        self.workspace.floats()
    }

    #[inline]
    fn note<F: Real>(&mut self, first_run: usize, cells: Range<usize>) {
        match self.runs[first_run..].last_mut() {
            Some(run) if run.is_wide == is_wide::<F>() && run.cells.end == cells.start => run.cells.end = cells.end,
            _ => self.runs.push(Run { is_wide: is_wide::<F>(), cells }),
        }
    }
}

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

impl<M: Mode> Intake<'_, M> {
    #[inline]
    pub(super) fn floats<F: Real>(&mut self, floats: &[F], shape: &Shape) -> Option<()> {
        let cells = advance::<F>(&mut self.cursor, shape, floats.len())?;
        let values = &self.exchange.floats().values()[cells.clone()];
        if M::IS_PLAIN || self.role != Role::Input {
            values.iter().zip(floats).for_each(|(cell, &float)| cell.set(constant(float)));
        } else {
            let parts = self.exchange.parts[self.parts_given..].get(..floats.len())?;
            let numbers = floats.iter().zip(parts).map(|(&value, &derivative)| Num { value, derivative });
            values.iter().zip(numbers).for_each(|(cell, number)| cell.set(number));
            self.parts_given += floats.len();
        }
        if self.role == Role::Input {
            self.exchange.note::<F>(self.first_run, cells);
        }
        Some(())
    }

    #[inline]
    pub(super) fn numbers<F: Real, T: Mode>(&mut self, numbers: &[Num<F, T>], shape: &Shape) -> Option<()> {
        let cells = advance::<F>(&mut self.cursor, shape, numbers.len()).filter(|_| self.role == Role::Twin)?;
        let values = &self.exchange.floats().values()[cells.clone()];
        let taped = numbers.iter().map(|&number| same::<_, Num<F, Rev<M>>>(number));
        values.iter().zip(taped.clone()).for_each(|(cell, number)| cell.set(Rev::primal(number)));
        self.exchange.slots.extend(taped.map(Rev::slot));
        self.exchange.note::<F>(self.first_run, cells);
        Some(())
    }

    #[inline]
    pub(super) fn word(&mut self, word: u64) {
        self.exchange.workspace.word.values()[self.cursor[WORDS]].set(word);
        self.cursor[WORDS] += 1;
    }

    /// Fills the cells of a value that is not there.
    pub(super) fn blank(&mut self, shape: &Shape) {
        let (from, to, workspace) = (self.cursor, Shape::after(self.cursor, shape), &self.exchange.workspace);
        workspace.f64.values()[from[0]..to[0]].iter().for_each(|cell| cell.set(constant(0.0)));
        workspace.f32.values()[from[1]..to[1]].iter().for_each(|cell| cell.set(constant(0.0)));
        workspace.word.values()[from[WORDS]..to[WORDS]].iter().for_each(|cell| cell.set(0));
        self.cursor = to;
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

impl<M: Mode> Outlet<'_, M> {
    #[inline]
    pub(super) fn float<F: Real>(&mut self, shape: &Shape) -> Option<F> {
        let cells = advance::<F>(&mut self.cursor, shape, 1)?;
        Some(value(self.exchange.floats().values()[cells.start].get()))
    }

    #[inline]
    pub(super) fn number<F: Real, T: Mode>(&mut self, shape: &Shape) -> Option<Num<F, T>> {
        let cells = advance::<F>(&mut self.cursor, shape, 1)?;
        let primal = self.exchange.floats::<F>().values()[cells.start].get();
        self.exchange.note::<F>(self.first_run, cells);
        self.count += 1;
        Some(same(Rev::taped(primal, self.first_slot.offset(self.count - 1))))
    }

    #[inline]
    pub(super) fn word(&mut self) -> u64 {
        self.cursor[WORDS] += 1;
        self.exchange.workspace.word.values()[self.cursor[WORDS] - 1].get()
    }

    pub(super) fn pass_over(&mut self, shape: &Shape) {
        self.cursor = Shape::after(self.cursor, shape);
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
