//! Splits a flat loop that both carries values and fills arrays, so that the filling can be vectorised.
//!
//! The stores must not depend on what is carried. What is carried must not depend on a cell that the loop may write,
//! so its loop can go first. Both loops compute what they share, which must therefore be cheap.

use std::collections::HashSet;

use super::fuse::{is_flat, is_plain};
use crate::analysis::{Effect, Pointers, effect, visits};
use crate::ir::{Block, Function, Instruction, Module, Op, Substitution, Value, Values};

/// With fewer operations on floats of their own, the stores cost less than a second loop.
const LEAST_WORK: usize = 4;

/// Checks must have been hoisted. Tells whether it split any loop.
pub fn split_loops(module: &Module, function: &mut Function) -> bool {
    let (pointers, mut is_changed) = (Pointers::new(module, function), false);
    function.rewrite(|builder, mut instruction| {
        let Some(filling) = filling_part(&instruction, &pointers, &builder.values) else {
            return builder.push(instruction);
        };
        let filling = Substitution::default().copy(&filling, &mut builder.values);
        instruction.blocks[0].instructions.retain(|each| each.op != Op::Store);
        builder.push(instruction);
        builder.push(filling);
        is_changed = true;
    });
    is_changed
}

/// The loop with only its stores and what they need, if that should run apart.
fn filling_part(looping: &Instruction, pointers: &Pointers, values: &Values) -> Option<Instruction> {
    let body = looping.blocks.first().filter(|_| is_flat(looping) && !looping.results.is_empty())?;
    let is_simple =
        |each: &Instruction| matches!(each.op, Op::Load | Op::Store) || effect(each, values) == Effect::None;
    if !body.instructions.iter().all(is_simple) {
        return None;
    }
    let stores = body.instructions.iter().filter(|each| each.op == Op::Store);
    let (stored, carried) = (needs(body, stores.flat_map(|each| &each.operands)), needs(body, &body.yields));
    let gives = |each: &Instruction, needed: &HashSet<Value>| each.results.iter().any(|value| needed.contains(value));
    let filling: Vec<Instruction> =
        body.instructions.iter().filter(|each| each.op == Op::Store || gives(each, &stored)).cloned().collect();

    let writes: Vec<Value> = visits(looping).iter().filter(|visit| visit.writes).map(|visit| visit.address).collect();
    let mut loads = body.instructions.iter().filter(|each| each.op == Op::Load && gives(each, &carried));
    let is_sound = !body.parameters[1..].iter().any(|parameter| stored.contains(parameter))
        && !loads.any(|load| writes.iter().any(|&write| pointers.may_meet(write, load.operands[0])));

    let is_plain = |each| is_plain(each, looping, pointers, values);
    let is_own_work = |each: &&Instruction| {
        matches!(each.op, Op::Binary(_) | Op::Method(_))
            && values.ty(each.results[0]).is_float()
            && !gives(each, &carried)
    };
    let pays = filling.iter().all(is_plain) && filling.iter().filter(is_own_work).count() >= LEAST_WORK;
    let body = Block { parameters: vec![body.parameters[0]], instructions: filling, yields: Vec::new() };
    (is_sound && pays)
        .then(|| Instruction::new(looping.op.clone(), &looping.operands[..1], &[]).with_blocks(vec![body]))
}

/// The values from which these are computed in one iteration, and themselves.
fn needs<'v>(body: &Block, wanted: impl IntoIterator<Item = &'v Value>) -> HashSet<Value> {
    let mut needed: HashSet<Value> = wanted.into_iter().copied().collect();
    for instruction in body.instructions.iter().rev() {
        if instruction.results.iter().any(|result| needed.contains(result)) {
            needed.extend(&instruction.operands);
        }
    }
    needed
}
