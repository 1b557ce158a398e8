//! Note [Checkpoints in sweeps]
//! A checkpoint has the ordinary sweeps of its body, and two short ones around them. The forward one runs the body's, and
//! then frees all that it took, on the heap and on the tape. Two things stay: the old contents of what the body could
//! write, and the new buffers that its outputs point to, which move down to where the freed cells began.
//!
//! The reverse one puts the old contents back, and runs the body's forward sweep again. That gives the same buffers in
//! the same order, so each takes the shadows of the one that was kept. Then comes the body's reverse sweep.

use alloc::vec::Vec;
use core::array;
use core::ops::Range;

use super::references::{Place, Reference, Target, follow};
use super::workspace::{Cells, Floats, Scratch, WORDS, Workspace};
use crate::scalar::{Mode, Real, constant};

/// Stands for the position of a body's first output, which stays out of the heap.
const OUTPUTS: usize = usize::MAX / 2;

const UNREPEATABLE: &str =
    "a checkpoint gave results of other sizes when it ran again, because a rule in it has side effects";

/// The buffers that a body has made, and that outlive it.
struct Survivors {
    buffers: Vec<Target>,
    /// The positions of their pointers, once the buffers have moved, and what those are to hold.
    pointers: Vec<(usize, usize)>,
    counts: Cells,
}

/// Does the same to the cells of any bank.
macro_rules! in_bank {
    ($workspace:expr, $bank:expr, |$heap:ident, $tape:pat_param| $action:expr) => {
        match $bank {
            0 => in_bank!(@one $workspace.f64, |$heap, $tape| $action),
            1 => in_bank!(@one $workspace.f32, |$heap, $tape| $action),
            _ => in_bank!(@one $workspace.word, |$heap, $tape| $action),
        }
    };
    (@one $bank:expr, |$heap:ident, $tape:pat_param| $action:expr) => {{
        let ($heap, $tape) = $bank.heap_and_tape();
        $action
    }};
}

impl<M: Mode> Workspace<M> {
    /// Before the body's first run. `arguments` are the words among its parameters.
    pub fn begin_checkpoint(&mut self, arguments: &[u64], writable: &[Reference]) -> Scratch {
        let (first, mut targets) = (self.spill(arguments), Vec::new());
        follow(&|at| self.word.values()[at].get(), writable, Place::fixed(first), &mut |target, _| {
            (!target.is_shared).then(|| targets.push(target)).map(|()| target.start)
        });
        self.word.heap_and_tape().0.forget(first);
        for &Target { bank, start, count, .. } in &targets {
            in_bank!(self, bank, |heap, tape| tape.push(&heap.cells()[start..][..count]));
            self.word.tape.save([bank, start, count].map(|word| word as u64));
        }
        self.word.tape.save([targets.len() as u64]);
        self.begin_scratch()
    }

    /// After it. `outputs` are the words among its results and then among its parameters, and come back up to date.
    pub fn end_checkpoint<const N: usize>(
        &mut self,
        scratch: Scratch,
        mut outputs: [u64; N],
        references: &[Reference],
    ) -> [u64; N] {
        let floors = scratch.floors();
        let Survivors { buffers, pointers, counts } = self.survivors(floors, &outputs, references);
        // They gather at the top first, since one may lie where another is to go.
        let tops = self.heaps();
        for Target { bank, start, count, .. } in buffers {
            in_bank!(self, bank, |heap, _| heap.back_up(start..start + count));
        }
        self.end_scratch(scratch);
        for bank in 0..counts.len() {
            in_bank!(self, bank, |heap, _| heap.move_down(tops[bank]..tops[bank] + counts[bank]));
        }
        self.give_shadows();

        for (position, pointer) in pointers {
            match position.checked_sub(OUTPUTS) {
                Some(output) => outputs[output] = pointer as u64,
                None => self.word.values()[position].set(pointer as u64),
            }
        }
        self.word.tape.save([floors[0], floors[1], counts[0], counts[1]].map(|word| word as u64));
        self.has_freed = true;
        outputs
    }

    /// Before the body's second run. Gives the floats that were kept of the first.
    pub fn rewind_checkpoint(&mut self) -> (Scratch, [Range<usize>; 2]) {
        let kept = self.word.tape.restore::<4>().map(|word| word as usize);
        let [targets] = self.word.tape.restore();
        for _ in 0..targets {
            let [bank, start, count] = self.word.tape.restore().map(|word| word as usize);
            in_bank!(self, bank, |heap, tape| tape.pop(&heap.cells()[start..][..count]));
        }
        (self.begin_scratch(), array::from_fn(|bank| kept[bank]..kept[bank] + kept[2 + bank]))
    }

    /// After it, and before its reverse sweep.
    pub fn seed_checkpoint(
        &mut self,
        scratch: &Scratch,
        kept: [Range<usize>; 2],
        outputs: &[u64],
        references: &[Reference],
    ) {
        let Survivors { buffers, counts, .. } = self.survivors(scratch.floors(), outputs, references);
        assert!(kept.iter().map(Range::len).eq(counts.into_iter().take(WORDS)), "{UNREPEATABLE}");
        let in_bank = |bank: usize| buffers.iter().filter(move |buffer| buffer.bank == bank);
        move_shadows(&self.f64, kept[0].start, in_bank(0));
        move_shadows(&self.f32, kept[1].start, in_bank(1));
    }

    fn survivors(&mut self, floors: Cells, outputs: &[u64], references: &[Reference]) -> Survivors {
        let record = Place { now: self.spill(outputs), then: OUTPUTS };
        let mut survivors = Survivors { buffers: Vec::new(), pointers: Vec::new(), counts: [0; 3] };
        follow(&|at| self.word.values()[at].get(), references, record, &mut |target, pointer| {
            if target.start < floors[target.bank] {
                return (!target.is_shared).then_some(target.start);
            }
            let start = floors[target.bank] + survivors.counts[target.bank];
            survivors.counts[target.bank] += target.count;
            survivors.buffers.push(target);
            survivors.pointers.push((pointer.then, start));
            Some(start)
        });
        survivors
    }

    fn spill(&mut self, words: &[u64]) -> usize {
        let first = self.word.allocate(words.len());
        self.word.values()[first..].iter().zip(words).for_each(|(cell, &word)| cell.set(word));
        first
    }
}

/// Adds the shadows from `first` on to those of `buffers`, and clears them.
fn move_shadows<'b, F: Real, M: Mode>(floats: &Floats<F, M>, first: usize, buffers: impl Iterator<Item = &'b Target>) {
    let mut kept = &floats.shadows()[first..];
    for buffer in buffers {
        for (shadow, kept) in floats.shadows()[buffer.start..][..buffer.count].iter().zip(kept) {
            shadow.set(shadow.get() + kept.replace(constant(F::ZERO)));
        }
        kept = &kept[buffer.count..];
    }
}
