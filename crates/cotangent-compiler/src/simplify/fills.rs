//! Removes a loop's stores to a run of cells that a later loop of the same count overwrites before anything may read it.

use crate::analysis::{Pointers, has_call, visits};
use crate::ir::{Function, Instruction, Module, Value};

/// How many instructions ahead the later loop may be.
const FARTHEST: usize = 64;

/// Tells whether it removed any.
pub fn remove_fills(module: &Module, function: &mut Function) -> bool {
    let (pointers, mut is_changed) = (Pointers::new(module, function), false);
    function.body.each_block_mut(&mut |block| {
        for at in 0..block.instructions.len() {
            let Some((fill, later)) = block.instructions[at..].split_first_mut() else { break };
            for (position, start) in pointers.overwritten(fill).into_iter().rev() {
                if !may_read(fill, start, &pointers) && is_overwritten(later, start, fill.operands[0], &pointers) {
                    fill.blocks[0].instructions.remove(position);
                    is_changed = true;
                }
            }
        }
    });
    is_changed
}

fn is_overwritten(later: &[Instruction], start: Value, count: Value, pointers: &Pointers) -> bool {
    let covers = |each: &Instruction| {
        each.operands.first() == Some(&count) && pointers.overwritten(each).iter().any(|&(_, run)| run == start)
    };
    later.iter().take(FARTHEST).find(|each| covers(each) || may_read(each, start, pointers)).is_some_and(covers)
}

fn may_read(instruction: &Instruction, start: Value, pointers: &Pointers) -> bool {
    has_call(instruction) && !pointers.is_confined(pointers.base(start))
        || visits(instruction).iter().any(|visit| !visit.writes && pointers.may_meet(visit.address, start))
}
