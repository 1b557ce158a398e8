//! The reverse of a branch is a branch on the same condition.

use std::collections::BTreeSet;

use super::Reverser;
use crate::ir::{Instruction, Value};

impl Reverser<'_> {
    pub(super) fn branch(&mut self, branch: &Instruction) -> Vec<Instruction> {
        let seeds: Vec<Option<Value>> = branch.results.iter().map(|&result| self.take(result)).collect();
        let [then, otherwise] = [0, 1].map(|at| {
            let block = &branch.blocks[at];
            let seeds = block.yields.iter().zip(&seeds).filter_map(|(&value, &seed)| Some((value, seed?)));
            self.block(block, &seeds.collect::<Vec<_>>())
        });
        let reached: BTreeSet<Value> = then.cotangents.keys().chain(otherwise.cotangents.keys()).copied().collect();
        let reached = Vec::from_iter(reached);

        let is_unconditional =
            then.reverse.is_empty() && otherwise.reverse.is_empty() && then.cotangents == otherwise.cotangents;
        let terms = if is_unconditional {
            then.cotangents.into_values().collect()
        } else {
            let then = self.finish(then.reverse, Vec::new(), &reached, &then.cotangents);
            let otherwise = self.finish(otherwise.reverse, Vec::new(), &reached, &otherwise.cotangents);
            let condition = self.primal(branch.operands[0]);
            self.builder.branch(condition, then, otherwise)
        };
        reached.into_iter().zip(terms).for_each(|(value, term)| self.accumulate(value, term));
        vec![branch.with_blocks(vec![then.forward, otherwise.forward])]
    }
}
