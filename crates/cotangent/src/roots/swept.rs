//! A root as a block, for a compiled caller. Its residual is compiled too, and so reads no `Param`.

use alloc::vec;
use alloc::vec::Vec;

use super::{Equation, solve};
use crate::general::{Recording, Rev, Tape};
use crate::rules::{Arena, Block, Flat, Linearised};
use crate::scalar::{Mode, Num, constant, times};

/// A Jacobian with no more entries takes less room than the shortest tape.
const FEW_ENTRIES: usize = 2048;

impl<E: Equation> Block for E {
    const NAME: &str = E::SOLVER;

    type Output = (E::Root,);

    fn value(mut self) -> Self::Output {
        (self.solve(),)
    }

    fn pull_back<'a, M: Mode>(self, inputs: &[Num<f64, M>], _: &'a Arena) -> Linearised<'a, Self::Output, M> {
        let (recording, count) = (Recording::<M>::start(), inputs.len());
        let first = Tape::<M>::inputs(count);
        let taped: Vec<_> = inputs.iter().enumerate().map(|(at, &input)| Rev::taped(input, first.offset(at))).collect();
        let ((root, unknowns), tape) = (solve(self, &taped), recording.finish());
        let numbers: Flat<M> = unknowns.iter().map(|&unknown| Rev::primal(unknown)).collect();
        let sweep = move |seeds: &[Num<f64, M>]| -> Flat<M> {
            let mut adjoints = tape.adjoints();
            unknowns.iter().zip(seeds).for_each(|(&unknown, &seed)| adjoints.seed(Rev::slot(unknown), seed));
            adjoints.sweep()[..count].iter().copied().collect()
        };
        if numbers.len() * count > FEW_ENTRIES {
            return Linearised::new((root,), numbers, sweep);
        }
        let row = |at: usize| {
            let mut seeds = vec![constant(0.0); at + 1];
            seeds[at] = constant(1.0);
            sweep(&seeds)
        };
        let rows: Vec<_> = (0..numbers.len()).map(row).collect();
        Linearised::new((root,), numbers, move |seeds| {
            let terms = |input: usize| rows.iter().zip(seeds).map(move |(row, &seed)| times(row[input], seed));
            (0..count).map(|input| terms(input).sum()).collect()
        })
    }
}
