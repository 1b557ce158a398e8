//! Joins the two sweeps of a function that needs no memory, so that what one saves for the other stays in variables.

use std::mem;

use crate::analysis::is_fast_function;
use crate::ir::{Block, Builder, Function, Instruction, Op, Substitution, Value};
use crate::reverse::Sweeps;

/// Whether the function only computes scalars from scalars, and runs no instruction twice. The workspace has a part in
/// `fast_math`, so that is left out.
pub fn is_formula(function: &Function) -> bool {
    let has_pointer = |values: &[Value]| values.iter().any(|&value| function.values.ty(value).is_pointer());
    let needs_workspace = |each @ Instruction { op, results, .. }: &Instruction| {
        op.is_loop()
            || matches!(op, Op::Call(..) | Op::Workspace(_) | Op::Accumulate)
            || has_pointer(results)
            || is_fast_function(each)
    };
    !has_pointer(&function.body.parameters) && !function.body.any(&needs_workspace)
}

/// The parameters and the results of the forward sweep, each followed by those of the reverse one.
///
/// The sweeps must be those of a [formula](is_formula), just as the reverse transformation gave them.
pub fn fuse(Sweeps { forward, reverse }: Sweeps) -> Function {
    let (mut first, mut second) = (forward.body, reverse.body);
    let mut builder = Builder::new(reverse.values);
    let (mut saved, mut restored) = (take_saves(&mut first, &mut builder), Substitution::default());
    take_restores(&mut second, &mut saved, &builder, &mut restored);
    restored.apply(&mut second);
    first.parameters.extend(second.parameters);
    first.instructions.extend(second.instructions);
    first.yields.extend(second.yields);
    let access = [forward.access, reverse.access].concat();
    Function { name: forward.name, access, body: first, values: builder.values }
}

/// What the block saves, in order. A branch gives what either side saves as further results.
fn take_saves(block: &mut Block, builder: &mut Builder) -> Vec<Value> {
    let mut saved = Vec::new();
    for mut instruction in mem::take(&mut block.instructions) {
        if instruction.op == Op::Save {
            saved.extend(instruction.operands);
            continue;
        }
        for side in 0..instruction.blocks.len() {
            for value in take_saves(&mut instruction.blocks[side], builder) {
                let result = builder.values.like(value);
                let other = &mut instruction.blocks[1 - side];
                let unused = builder.block(Vec::new(), |builder| vec![builder.zero(builder.ty(value))]);
                other.instructions.extend(unused.instructions);
                other.yields.extend(unused.yields);
                instruction.blocks[side].yields.push(value);
                instruction.results.push(result);
                saved.push(result);
            }
        }
        block.instructions.push(instruction);
    }
    saved
}

/// Each bank is a stack, on which the second side of a branch lies above the first.
fn take_restores(block: &mut Block, saved: &mut Vec<Value>, builder: &Builder, restored: &mut Substitution) {
    block.instructions.retain_mut(|Instruction { op, blocks, results, .. }| {
        blocks.iter_mut().rev().for_each(|side| take_restores(side, saved, builder, restored));
        for &result in results.iter().rev().filter(|_| *op == Op::Restore) {
            let is_in_bank = |&value: &Value| builder.ty(value).bank() == builder.ty(result).bank();
            if let Some(top) = saved.iter().rposition(is_in_bank) {
                restored.insert(result, saved.remove(top));
            }
        }
        *op != Op::Restore
    });
}
