//! Lets a new buffer that starts as a copy be its source, where nothing can tell the two apart.
//!
//! That is so if the source is a buffer of the same size and block that is never touched again, or if neither is
//! written for as long as the copy can be reached.

use crate::analysis::{Pointers, has_call, visits};
use crate::ir::{Block, Function, Instruction, Module, Op, Substitution, Value};

/// Each move changes what is known of two buffers, and so takes an analysis of its own.
const MOST_MOVES: usize = 16;

/// Tells whether it removed any copy.
pub fn move_copies(module: &Module, function: &mut Function) -> bool {
    (0..MOST_MOVES).take_while(|_| move_one(module, function)).count() > 0
}

fn move_one(module: &Module, function: &mut Function) -> bool {
    let (pointers, mut is_changed) = (Pointers::new(module, function), false);
    function.body.each_block_mut(&mut |block| {
        let mut positions = (0..block.instructions.len()).take_while(|_| !is_changed);
        if let Some((at, [source, copy])) = positions.find_map(|at| Some((at, needless(block, at, &pointers)?))) {
            let mut moved = Substitution::default();
            moved.insert(copy, source);
            block.instructions.remove(at);
            moved.apply(block);
            is_changed = true;
        }
    });
    is_changed
}

/// The source and the target of a loop that only copies.
fn copied(looping: &Instruction, pointers: &Pointers) -> Option<[Value; 2]> {
    let (Op::For(_), [body], []) = (&looping.op, &looping.blocks[..], &looping.results[..]) else { return None };
    let work: Vec<&Instruction> = body.instructions.iter().filter(|each| each.op != Op::Offset).collect();
    let [load, store] = work[..] else { return None };
    (load.op == Op::Load && store.op == Op::Store && store.operands[1] == load.results[0]).then_some(())?;
    Some([pointers.start(looping, load.operands[0])?, pointers.start(looping, store.operands[0])?])
}

fn needless(block: &Block, at: usize, pointers: &Pointers) -> Option<[Value; 2]> {
    let (before, looping, after) = (&block.instructions[..at], &block.instructions[at], &block.instructions[at + 1..]);
    let [source, copy] = copied(looping, pointers)?;
    let is_whole = |buffer: Value| {
        pointers.count(buffer) == Some(looping.operands[0]) && before.iter().any(|each| each.results == [buffer])
    };
    let mentions = |each: &Instruction| {
        each.operands.contains(&copy) || each.blocks.iter().any(|block| block.yields.contains(&copy))
    };
    if pointers.base(source) == copy || !is_whole(copy) || before.iter().any(|each| each.any(&mentions)) {
        return None;
    }
    let later: Vec<_> =
        after.iter().flat_map(visits).filter(|visit| pointers.may_meet(visit.address, source)).collect();
    let is_dead = is_whole(source) && pointers.is_confined(source) && later.is_empty();
    let is_only_read = pointers.is_confined(copy)
        && pointers.stores(copy) == 1
        && !later.iter().any(|visit| visit.writes)
        && !after.iter().any(has_call);
    (is_dead || is_only_read).then_some([source, copy])
}
