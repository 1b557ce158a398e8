//! Runs [`WIDE_LANES`] iterations of an outer loop at once, with the loops inside it.
//!
//! Note [Lanes]
//! A loop qualifies if most of its work neither depends on an earlier iteration nor writes what another iteration
//! touches. That part runs once for a group of iterations: what they share stays one value, a float that differs between
//! them becomes lanes, and a buffer that they allocate is interleaved. Whatever has no form in lanes, such as a gather or
//! a branch with effects, runs in a short loop over the lanes, and exchanges floats through a buffer. The rest of the
//! body, such as the addition to a total, is the last such loop, so every float keeps its operations and their order.
//! The reverse transformation then treats lanes as it treats floats. The original loop does the last few iterations.

mod cost;
mod memory;
mod plan;
mod serial;
mod widen;

use std::collections::HashMap;
use std::mem;

use crate::analysis::{Aliases, Outline};
use crate::ir::{Binary, Block, Builder, Constant, Direction, Function, Instruction, Module, Op, Value, WIDE_LANES};
use plan::Plan;

/// How many instructions of one function may get a copy in lanes. Each costs users' builds as much as several others.
const BUDGET: usize = 800;

/// Tells whether any loop was widened.
pub fn widen_loops(module: &Module, function: &mut Function) -> bool {
    let plans = plans(module, function);
    let is_changed = !plans.is_empty();
    let mut builder = Builder::new(mem::take(&mut function.values));
    function.body = widen_in(&mut builder, mem::take(&mut function.body), &plans);
    function.values = builder.values;
    is_changed
}

/// By the index of their loop. The loops that save most go first.
fn plans(module: &Module, function: &Function) -> HashMap<Value, Plan> {
    let (outline, aliases) = (Outline::new(function), Aliases::new(module, function));
    let mut candidates = Vec::new();
    function.body.walk(&mut |looping| {
        let (Op::For(Direction::Ascending), [body]) = (&looping.op, &looping.blocks[..]) else { return };
        let is_short = cost::constant_count(looping, &outline).is_some_and(|count| count < WIDE_LANES);
        if !is_short && body.size() <= BUDGET {
            let plan = Plan::new(looping, &function.values, &outline, &aliases);
            candidates.extend(
                plan.and_then(|plan| Some((cost::saving(&plan, looping, &function.values, &outline)?, body, plan))),
            );
        }
    });
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut budget = BUDGET;
    let affordable = candidates
        .into_iter()
        .filter(|(_, body, _)| budget.checked_sub(body.size()).map(|left| budget = left).is_some());
    affordable.map(|(_, body, plan)| (body.parameters[0], plan)).collect()
}

fn widen_in(builder: &mut Builder, block: Block, plans: &HashMap<Value, Plan>) -> Block {
    builder.open();
    for mut instruction in block.instructions {
        let plan = instruction.index().and_then(|index| plans.get(&index));
        let done = plan.map(|plan| run_groups(builder, &mut instruction, plan));
        instruction.blocks = instruction.blocks.into_iter().map(|block| widen_in(builder, block, plans)).collect();
        if let Some(done) = done {
            instruction.blocks[0] = builder.shifted(&instruction.blocks[0], done, Default::default());
        }
        builder.push(instruction);
    }
    builder.close(block.parameters, block.yields)
}

/// Appends the loop over whole groups, leaves the other iterations to `looping`, and gives the first of those.
fn run_groups(builder: &mut Builder, looping: &mut Instruction, plan: &Plan) -> Value {
    let (count, lanes) = (looping.operands[0], builder.usize(WIDE_LANES));
    let groups = builder.binary(Binary::Div, count, lanes);
    builder.values.suggest_name(groups, "groups");
    let carried = builder.for_each(groups, &looping.operands[1..], |builder, group, carried| {
        builder.values.suggest_name(group, "group");
        let first = builder.wrapping(Binary::Mul, group, lanes);
        widen::group(builder, plan, &looping.blocks[0], first, carried)
    });
    looping.operands = [vec![builder.binary(Binary::Rem, count, lanes)], carried].concat();
    builder.wrapping(Binary::Mul, groups, lanes)
}

/// Whether a loop does only what is left after whole groups.
pub fn is_remainder(looping: &Instruction, outline: &Outline) -> bool {
    let lanes = Op::Constant(Constant::Int(WIDE_LANES as i128));
    let count = looping.index().and_then(|_| outline.definition(looping.operands[0]));
    count.is_some_and(|count| {
        count.op == Op::Binary(Binary::Rem) && outline.definition(count.operands[1]).is_some_and(|by| by.op == lanes)
    })
}
