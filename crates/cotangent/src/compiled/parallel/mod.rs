//! Runs the sweeps of a parallel loop's pieces, each in a workspace of its own.
//!
//! Note [Parallel loops]
//! The compiler makes a serial function of a parallel iterator, which gives a `Vec`: the items for `collect`, and one
//! total for `sum`. Here the iterator is cut into pieces. Each worker copies what its piece can reach into its own
//! workspace, and runs that function's ordinary forward sweep there. The results are copied back and joined in order.
//! The reverse goes the other way, and adds the workers' shadows to the caller's in order too. So no thread writes what
//! another reads, and the cut alone decides the last bits, whichever thread ran what.
//!
//! The workers of a loop wait for its reverse sweep in the caller's workspace, and not in any thread, so work stealing
//! cannot disturb them. Those that have waited longest give way when memory is short, and their forward sweeps are then
//! run again. The caller therefore need not tell when it forgets a loop, or reverses one twice.

mod copying;
mod crews;
mod cut;
pub(super) mod scope;
mod threads;

use core::cell::Cell;
use core::ops::Range;

use copying::{Copier, Values, View};
pub(super) use crews::Crews;
use crews::Worker;
use cut::Cut;
pub use threads::HAS_THREADS;

use super::references::{Extent, Place, Reference, banks, follow};
use super::roots::Origin;
use super::workspace::{Banks, Cells, FloatCells, WORDS, Workspace};
use crate::scalar::Mode;

const UNREPEATABLE: &str = "a parallel loop gave other results when it was run again for its derivative; \
    a function with a custom rule that is called in one must depend on its arguments alone";

/// One parallel loop of a sweep.
pub struct ParallelLoop<Forward, Reverse> {
    /// The cells of a piece's scalar arguments, of which the first is the number of iterations.
    pub record: Cells,
    pub arguments: &'static [Reference],
    /// One for each word of the record.
    pub origins: &'static [Origin],
    /// The cells of an element of the `Vec` that a piece gives.
    pub element: Cells,
    pub in_element: &'static [Reference],
    /// Runs a piece on the record of arguments at this position, and gives the words of its `Vec`.
    pub forward: Forward,
    /// Reverses it, into the shadows of that record.
    pub reverse: Reverse,
}

impl<M: Mode> Workspace<M> {
    /// The cells of a record, in each bank.
    pub fn values_at(&self, at: Cells) -> Banks<'_, M> {
        (&self.f64.values()[at[0]..], &self.f32.values()[at[1]..], &self.word.values()[at[WORDS]..])
    }

    pub fn shadows_at(&self, at: Cells) -> (FloatCells<'_, f64, M>, FloatCells<'_, f32, M>) {
        (&self.f64.shadows()[at[0]..], &self.f32.shadows()[at[1]..])
    }
}

impl<Forward, Reverse> ParallelLoop<Forward, Reverse> {
    pub fn allocate_record<M: Mode>(&self, workspace: &mut Workspace<M>) -> Cells {
        workspace.allocate(self.record)
    }

    /// Gives the words of the joined `Vec`.
    pub fn forward<M: Mode, const N: usize>(&self, workspace: &mut Workspace<M>, record: Cells) -> [usize; N]
    where
        Forward: Fn(&mut Workspace<M>, Cells) -> [usize; N] + Sync,
        Reverse: Sync,
    {
        // Rayon adds in no fixed order either, so the value need not have the plain function's bits.
        workspace.note_fast_math();
        // The loop's work does not show in the cells that this workspace uses.
        workspace.has_freed = true;
        let cut = self.cut(workspace.word.values(), record[WORDS]);
        let mut crew = workspace.crews.hire(cut.pieces());
        let caller = View::of(workspace);
        crew.each(&|index, worker| self.run(caller, record, cut.piece(index), worker));

        let length: usize = crew.workers().iter().map(|worker| worker.length).sum();
        let start = workspace.allocate(self.element.map(|cells| cells.saturating_mul(length)));
        let mut joined = 0;
        for Worker { workspace: own, results, length, outputs, .. } in crew.workers() {
            let to = core::array::from_fn(|bank| start[bank] + joined * self.element[bank]);
            let values = Values { cells: self.element, references: self.in_element, count: *length };
            Copier::new(View::of(own), workspace, outputs, &[]).copy(values, [*results, to], [Origin::Heap; 3], None);
            outputs.save(&mut workspace.word.tape);
            joined += *length;
        }
        if crew.has_pullbacks() {
            workspace.wait_for_cotangents();
        }
        let ticket = workspace.crews.keep(crew);
        workspace.word.tape.save([record[0], record[1], record[WORDS], cut.length, ticket].map(|word| word as u64));

        let mut vec = [length; N];
        banks(self.element).zip(&mut vec).for_each(|(bank, pointer)| *pointer = start[bank]);
        vec
    }

    /// Gives the position of the record, whose shadows are then the cotangents of the scalar arguments.
    pub fn reverse<M: Mode, const N: usize>(&self, workspace: &mut Workspace<M>) -> Cells
    where
        Forward: Fn(&mut Workspace<M>, Cells) -> [usize; N] + Sync,
        Reverse: Fn(&mut Workspace<M>, Cells) + Sync,
    {
        let [f64s, f32s, words, length, ticket] = workspace.word.tape.restore().map(|word| word as usize);
        let (record, cut) = ([f64s, f32s, words], Cut { count: workspace.word.values()[words].get() as usize, length });
        let kept = workspace.crews.recall(ticket);
        let must_run_again = kept.is_none();
        let mut crew = kept.unwrap_or_else(|| workspace.crews.hire(cut.pieces()));
        crew.workers().iter_mut().rev().for_each(|worker| worker.outputs.restore(&mut workspace.word.tape));

        let caller = View::of(workspace);
        crew.each(&|index, worker| {
            if must_run_again {
                self.run(caller, record, cut.piece(index), worker);
                assert!(worker.outputs.are_equal(View::of(&mut worker.workspace), caller), "{UNREPEATABLE}");
            }
            worker.outputs.pull_back(caller, &worker.workspace);
            (self.reverse)(&mut worker.workspace, worker.record);
        });
        crew.workers()
            .iter_mut()
            .for_each(|worker| worker.inputs.pull_back(View::of(&mut worker.workspace), workspace));
        workspace.crews.dismiss(crew);
        record
    }

    fn cut(&self, words: &[Cell<u64>], record: usize) -> Cut {
        let mut shared_cells = self.record.iter().sum();
        follow(&|at| words[at].get(), self.arguments, Place::fixed(record), &mut |target, pointer| {
            let is_outside = self.origins.get(pointer.now.wrapping_sub(record)) == Some(&Origin::Outside);
            let is_copied_by_all = target.extent != Extent::Share && !is_outside;
            shared_cells += if is_copied_by_all { target.count } else { 0 };
            is_copied_by_all.then_some(target.start)
        });
        Cut::new(words[record].get() as usize, threads::count(), shared_cells)
    }

    /// The forward sweep of one piece.
    fn run<M: Mode, const N: usize>(&self, caller: View<M>, record: Cells, piece: Range<usize>, worker: &mut Worker<M>)
    where
        Forward: Fn(&mut Workspace<M>, Cells) -> [usize; N],
    {
        worker.workspace.clear();
        worker.record = self.allocate_record(&mut worker.workspace);
        let values = Values { cells: self.record, references: self.arguments, count: 1 };
        let mut copier = Copier::new(caller, &mut worker.workspace, &mut worker.inputs, self.origins);
        copier.copy(values, [record, worker.record], [Origin::Heap; 3], Some(&piece));
        let vec = (self.forward)(&mut worker.workspace, worker.record);
        worker.results = [0; 3];
        banks(self.element).zip(vec).for_each(|(bank, pointer)| worker.results[bank] = pointer);
        worker.length = vec[banks(self.element).count()];
    }
}
