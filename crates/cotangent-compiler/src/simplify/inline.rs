//! Copies small callees into their callers, where more is known about activity and aliasing.

use std::mem;

use crate::ir::{Block, Callee, Function, Module, Op, Substitution, Values};

/// The largest callee that is copied, in instructions.
const LARGEST_CALLEE: usize = 500;

/// How many instructions one function may gain. With the limit above, it keeps the output linear in the input.
const BUDGET: usize = 3000;

/// The module's functions, each after its callees except in a recursion.
pub fn callees_first(module: &Module) -> Vec<usize> {
    let mut order = Vec::new();
    let mut seen = vec![false; module.functions.len()];
    let mut pending: Vec<(usize, bool)> = (0..seen.len()).rev().map(|index| (index, false)).collect();
    while let Some((index, callees_are_done)) = pending.pop() {
        if callees_are_done {
            order.push(index);
        } else if !mem::replace(&mut seen[index], true) {
            pending.push((index, true));
            module.functions[index].body.walk(&mut |instruction| {
                if let Op::Call(Callee::Local(callee), _) = instruction.op {
                    pending.push((callee, false));
                }
            });
        }
    }
    order
}

/// Inlines one level of calls. `module` holds the callees as they are to be copied.
pub fn inline(module: &Module, function: &mut Function) {
    let mut inliner =
        Inliner { module, values: &mut function.values, results: Substitution::default(), budget: BUDGET };
    inliner.block(&mut function.body);
    inliner.results.apply(&mut function.body);
}

struct Inliner<'a> {
    module: &'a Module,
    values: &'a mut Values,
    results: Substitution,
    budget: usize,
}

impl Inliner<'_> {
    fn block(&mut self, block: &mut Block) {
        for mut instruction in mem::take(&mut block.instructions) {
            instruction.blocks.iter_mut().for_each(|block| self.block(block));
            let callee = match instruction.op {
                Op::Call(Callee::Local(index), _) => Some(&self.module.functions[index]),
                _ => None,
            };
            let Some(callee) = callee.filter(|callee| callee.body.size() <= LARGEST_CALLEE.min(self.budget)) else {
                block.instructions.push(instruction);
                continue;
            };
            self.budget -= callee.body.size();
            let mut copied = Substitution::default();
            copied.bind(&callee.body.parameters, &self.results.all(&instruction.operands));
            for original in &callee.body.instructions {
                block.instructions.push(copied.copy_with(original, &mut |value| {
                    let copy = self.values.fresh(callee.values.ty(value));
                    callee.values.name(value).inspect(|name| self.values.suggest_name(copy, name));
                    copy
                }));
            }
            self.results.bind(&instruction.results, &copied.all(&callee.body.yields));
        }
    }
}
