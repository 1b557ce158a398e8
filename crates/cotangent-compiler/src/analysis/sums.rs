//! Recognises loops that only add terms into one result.

use std::collections::HashSet;

use super::{Activity, Aliases, Outline};
use crate::ir::{Binary, Block, Carried, Instruction, Op, Value, Values};

/// The total of a loop whose iterations can be reversed in any order: they share no active value but the total, to
/// which each adds, and they write only to cells that they allocate.
pub fn accumulator(
    looping: &Instruction,
    values: &Values,
    outline: &Outline,
    aliases: &Aliases,
    activity: &Activity,
) -> Option<Carried> {
    let carried = looping.carried();
    let [total] = carried.iter().filter(|carried| activity.float(carried.parameter)).collect::<Vec<_>>()[..] else {
        return None;
    };
    let start = outline.place(looping).position;
    let is_fresh = |pointer: Value| {
        let base = outline.base(pointer);
        outline.definition(base).is_some_and(|definition| definition.op == Op::Allocate)
            && outline.place_of(base).position > start
    };
    let mut shared = HashSet::new();
    looping.blocks[0].uses(&mut |value| {
        if outline.place_of(value).position < start {
            shared.extend(aliases.reach(value));
        }
    });
    let writes_outside = looping.any(&|instruction| {
        let mut writes = aliases.touches(instruction).into_iter().filter(|touch| touch.writes);
        writes.any(|touch| shared.contains(&touch.class) && !touch.pointer.is_some_and(is_fresh))
    });
    if writes_outside || carried.iter().any(|carried| values.ty(carried.result).is_pointer()) {
        return None;
    }
    let mut totals = Totals { running: HashSet::from([total.parameter]), activity };
    (totals.only_grow_in(&looping.blocks[0]) && totals.running.contains(&total.next)).then_some(*total)
}

struct Totals<'a> {
    /// The values that are the total plus something that does not depend on it.
    running: HashSet<Value>,
    activity: &'a Activity<'a>,
}

impl Totals<'_> {
    fn only_grow_in(&mut self, block: &Block) -> bool {
        block.instructions.iter().all(|instruction| self.only_grow_at(instruction))
    }

    fn only_grow_at(&mut self, instruction: &Instruction) -> bool {
        let Instruction { op, operands, blocks, results } = instruction;
        let running: Vec<bool> = operands.iter().map(|operand| self.running.contains(operand)).collect();
        match (op, &running[..]) {
            (Op::If, _) => {
                blocks.iter().all(|block| self.only_grow_in(block))
                    && (0..results.len()).all(|at| self.join(blocks[0].yields[at], blocks[1].yields[at], results[at]))
            }
            (Op::For(_) | Op::Loop, _) => {
                let carried = instruction.carried();
                carried.iter().all(|carried| self.join(carried.initial, carried.initial, carried.parameter))
                    && self.only_grow_in(&blocks[0])
                    && carried.iter().all(|carried| self.join(carried.parameter, carried.next, carried.result))
            }
            (Op::Select, _) => self.join(operands[1], operands[2], results[0]),
            (Op::Binary(Binary::Add) | Op::Accumulate, [true, false] | [false, true])
            | (Op::Binary(Binary::Sub), [true, false]) => {
                self.running.insert(results[0]);
                true
            }
            (Op::Store | Op::Call(..), _) => !running.contains(&true),
            _ => !running.contains(&true) || !results.iter().any(|&result| self.activity.float(result)),
        }
    }

    /// `result` is one of `a` and `b`, so both must be running totals, or neither.
    fn join(&mut self, a: Value, b: Value, result: Value) -> bool {
        let (a, b) = (self.running.contains(&a), self.running.contains(&b));
        if a && b {
            self.running.insert(result);
        }
        a == b
    }
}
