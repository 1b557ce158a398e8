//! Gives each iteration of a loop its own copy of a scratch buffer. No write to it need then be undone, a sum over the
//! iterations can be fused, and they can run in lanes.
//!
//! An iteration must overwrite the whole buffer before it reads any of it, and nothing else may read it. Buffers are not
//! freed, so two more conditions keep memory in bounds: the reverse sweep would have had to save the contents anyway,
//! and the iterations are left with no cell that two of them write.

use std::collections::HashSet;

use crate::analysis::{Activity, Aliases, Pointers, has_call, visits};
use crate::ir::{Binary, Block, Function, Instruction, Module, Op, Substitution, Value};

/// Tells whether any buffer became private. The old ones are left with dead stores.
pub fn privatise_scratch(module: &Module, function: &mut Function) -> bool {
    let pointers = Pointers::new(module, function);
    let mut needed = needed_in_reverse(module, function, &pointers);
    let mut is_changed = false;
    function.body.walk_mut(&mut |looping| {
        for (position, buffer) in scratch(looping, &pointers, &needed).into_iter().rev() {
            let (own, body) = (function.values.like(buffer), &mut looping.blocks[0]);
            let mut rest = Block { instructions: body.instructions.split_off(position), ..Block::default() };
            let mut private = Substitution::default();
            private.insert(buffer, own);
            private.apply(&mut rest);
            body.instructions.push(Instruction::new(Op::Allocate, pointers.count(buffer).as_slice(), &[own]));
            body.instructions.append(&mut rest.instructions);
            needed.remove(&buffer);
            is_changed = true;
        }
    });
    is_changed
}

/// The buffers from which a load goes straight into an operation whose derivative reads it.
fn needed_in_reverse(module: &Module, function: &Function, pointers: &Pointers) -> HashSet<Value> {
    let activity = Activity::new(function, &Aliases::new(module, function));
    let (mut read, mut buffers) = (HashSet::new(), HashSet::new());
    function.body.walk(&mut |Instruction { op, operands, results, .. }| match op {
        Op::Binary(Binary::Mul) if activity.float(results[0]) => {
            read.extend((0..2).filter(|&at| activity.float(operands[1 - at])).map(|at| operands[at]));
        }
        Op::Binary(Binary::Div) if activity.float(results[0]) => read.extend([operands[1]]),
        Op::Method(_) if activity.float(results[0]) => read.extend(operands),
        _ => {}
    });
    function.body.walk(&mut |each| {
        if each.op == Op::Load && read.contains(&each.results[0]) {
            buffers.insert(pointers.base(each.operands[0]));
        }
    });
    buffers
}

/// The scratch buffers of a loop, each with the position in its body of the loop that overwrites it, in that order.
fn scratch(looping: &Instruction, pointers: &Pointers, needed: &HashSet<Value>) -> Vec<(usize, Value)> {
    let (Op::For(_), [body]) = (&looping.op, &looping.blocks[..]) else { return Vec::new() };
    let inside = body.defined();
    let mut found: Vec<(usize, Value)> = Vec::new();
    for (position, each) in body.instructions.iter().enumerate() {
        for (_, buffer) in pointers.overwritten(each) {
            if needed.contains(&buffer)
                && !inside.contains(&buffer)
                && pointers.count(buffer) == Some(each.operands[0])
                && !found.iter().any(|&(_, earlier)| earlier == buffer)
                && is_local_to(&body.instructions[position..], buffer, pointers)
            {
                found.push((position, buffer));
            }
        }
    }
    let is_own = |address: Value| {
        let base = pointers.base(address);
        found.iter().any(|&(_, buffer)| buffer == base)
            || inside.contains(&base) && pointers.count(base).is_some()
            || pointers.start(looping, address).is_some()
    };
    let is_independent =
        !has_call(looping) && visits(looping).iter().all(|visit| !visit.writes || is_own(visit.address));
    if is_independent { found } else { Vec::new() }
}

/// Whether these instructions hold every load from the buffer, and compute every address in it that they use.
fn is_local_to(instructions: &[Instruction], buffer: Value, pointers: &Pointers) -> bool {
    let region = Block { instructions: instructions.to_vec(), ..Block::default() };
    let (defined, mut is_local) = (region.defined(), pointers.is_read_only_in(buffer, instructions));
    region.uses(&mut |value| is_local &= value == buffer || pointers.base(value) != buffer || defined.contains(&value));
    is_local
}
