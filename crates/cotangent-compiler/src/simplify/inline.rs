//! Copies callees into their callers, where more is known about activity and aliasing. Calls in loops have the first
//! claim on the budget.

use std::mem;

use crate::ir::{Block, Callee, Function, Instruction, Module, Op, Substitution, Values};

/// The largest callee that is copied, in instructions.
const LARGEST_CALLEE: usize = 500;

/// The same for a call in a loop, and for the only call of its callee.
const LARGEST_FAVOURED: usize = 1500;

/// How many instructions one function may gain. With the limits above, it keeps the output linear in the input.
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
    let mut inliner = Inliner {
        module,
        reserved: demand_of_loops(module, &function.body, false),
        values: &mut function.values,
        results: Substitution::default(),
        budget: BUDGET,
    };
    inliner.block(&mut function.body, false);
    inliner.results.apply(&mut function.body);
}

fn copyable(module: &Module, index: usize) -> Option<&Function> {
    (!module.is_wrapped(index)).then(|| &module.functions[index])
}

/// How many instructions the calls in loops would add.
fn demand_of_loops(module: &Module, block: &Block, is_in_loop: bool) -> usize {
    let demand = |each: &Instruction| match each.op {
        Op::Call(Callee::Local(index), _) if is_in_loop => copyable(module, index)
            .map(|callee| callee.body.size())
            .filter(|&size| size <= LARGEST_FAVOURED)
            .unwrap_or(0),
        _ => each.blocks.iter().map(|block| demand_of_loops(module, block, is_in_loop || each.op.is_loop())).sum(),
    };
    block.instructions.iter().map(demand).sum()
}

fn is_called_once(module: &Module, call: &Op) -> bool {
    let mut calls = 0;
    module.functions.iter().for_each(|function| function.body.walk(&mut |each| calls += usize::from(each.op == *call)));
    calls == 1
}

struct Inliner<'a> {
    module: &'a Module,
    values: &'a mut Values,
    results: Substitution,
    budget: usize,
    /// The part of the budget that is kept for the calls in loops that are still to come.
    reserved: usize,
}

impl Inliner<'_> {
    fn admits(&mut self, call: &Op, size: usize, is_in_loop: bool) -> bool {
        if size > LARGEST_FAVOURED {
            return false;
        }
        if is_in_loop {
            self.reserved -= size;
            return size <= self.budget;
        }
        size + self.reserved <= self.budget && (size <= LARGEST_CALLEE || is_called_once(self.module, call))
    }

    fn block(&mut self, block: &mut Block, is_in_loop: bool) {
        for mut instruction in mem::take(&mut block.instructions) {
            let repeats = is_in_loop || instruction.op.is_loop();
            instruction.blocks.iter_mut().for_each(|block| self.block(block, repeats));
            let callee = match instruction.op {
                Op::Call(Callee::Local(index), _) => copyable(self.module, index),
                _ => None,
            };
            let Some(callee) = callee.filter(|callee| self.admits(&instruction.op, callee.body.size(), is_in_loop))
            else {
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
