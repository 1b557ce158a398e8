//! Estimates whether a caller on the tape gains by copying its arguments into a compiled function.

use std::collections::HashSet;

use crate::ir::{Block, Function, Instruction, Module, Op, Value};

/// Without a loop, a function must have this many instructions to outweigh the cost of crossing.
const SMALLEST: usize = 200;

/// Names a variant of the run-time crate's `Crossing`. `lengths` are those of the sequences among the arguments, and
/// `None` stands for sequences that lie inside others.
pub fn crossing(module: &Module, index: usize, lengths: &[Option<Value>]) -> &'static str {
    let function = &module.functions[index];
    let depth = loop_depth(&function.body);
    let all_swept = lengths.iter().all(|length| length.is_some_and(|length| counts_a_loop(function, length)));
    match depth {
        0 if function.body.size() < SMALLEST => "Never",
        // On the tape it would copy its arguments too.
        _ if module.checkpoints.contains(&index) => "Always",
        _ if !all_swept => "First",
        1 if !lengths.is_empty() => "WhenLong",
        _ => "Always",
    }
}

/// A call counts as a loop, since the callee was too large to inline or is out of sight.
fn loop_depth(block: &Block) -> usize {
    let depths = block.instructions.iter().map(|instruction| {
        let inside = instruction.blocks.iter().map(loop_depth).max().unwrap_or(0);
        inside + usize::from(instruction.op.is_loop() || matches!(instruction.op, Op::Call(..)))
    });
    depths.max().unwrap_or(0)
}

/// Whether a loop outside every branch has a count that is computed from `length`.
fn counts_a_loop(function: &Function, length: Value) -> bool {
    let mut derived = HashSet::from([length]);
    function.body.instructions.iter().any(|instruction| {
        let is_derived = instruction.operands.iter().any(|operand| derived.contains(operand));
        match instruction.op {
            Op::Binary(_) | Op::Wrapping(_) | Op::Method(_) | Op::Select if is_derived => {
                derived.extend(&instruction.results)
            }
            _ => {}
        }
        is_counted_by(instruction, &derived)
    })
}

fn is_counted_by(instruction: &Instruction, counts: &HashSet<Value>) -> bool {
    matches!(instruction.op, Op::For(_))
        && (counts.contains(&instruction.operands[0])
            || instruction.blocks[0].instructions.iter().any(|inner| is_counted_by(inner, counts)))
}
