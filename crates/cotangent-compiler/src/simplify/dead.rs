//! Removes the instructions, results and carried values on which nothing depends.

use crate::analysis::{Effect, effect, reachable};
use crate::ir::{Block, Function, Op, Value, Values};

pub fn remove_dead(function: &mut Function) {
    let mut graph = Graph { values: &function.values, needs: vec![Vec::new(); function.values.count() + 1] };
    let root = function.values.count();
    graph.needs[root].extend(function.body.yields.iter().map(|value| value.index()));
    graph.add(&function.body, root);
    let live = reachable(vec![root], &graph.needs);
    sweep(&mut function.body, &live, &mut (root + 1));
}

/// A node for each value, one for the function, and then one for each instruction in the order of the text.
struct Graph<'f> {
    values: &'f Values,
    needs: Vec<Vec<usize>>,
}

impl Graph<'_> {
    fn need(&mut self, user: Value, used: &[Value]) {
        self.needs[user.index()].extend(used.iter().map(|value| value.index()));
    }

    fn add(&mut self, block: &Block, owner: usize) {
        for instruction in &block.instructions {
            let node = self.needs.len();
            let controls = match instruction.op {
                Op::For(_) => &instruction.operands[..1],
                Op::Loop => &instruction.blocks[0].yields[..1],
                _ => &instruction.operands[..],
            };
            self.needs.push(controls.iter().map(|value| value.index()).chain([owner]).collect());
            if matches!(effect(instruction, self.values), Effect::Panics | Effect::Writes) {
                self.needs[self.values.count()].push(node);
            }
            for (at, &result) in instruction.results.iter().enumerate() {
                self.needs[result.index()].push(node);
                if instruction.op == Op::If {
                    self.need(result, &[instruction.blocks[0].yields[at], instruction.blocks[1].yields[at]]);
                }
            }
            for carried in instruction.carried() {
                self.need(carried.result, &[carried.initial, carried.next]);
                self.need(carried.parameter, &[carried.result]);
            }
            instruction.blocks.iter().for_each(|block| self.add(block, node));
        }
    }
}

fn sweep(block: &mut Block, live: &[bool], next: &mut usize) {
    block.instructions.retain_mut(|instruction| {
        let is_live = live[*next];
        *next += 1;
        instruction.blocks.iter_mut().for_each(|block| sweep(block, live, next));
        if !instruction.blocks.is_empty() {
            instruction
                .retain_results(&instruction.results.iter().map(|value| live[value.index()]).collect::<Vec<_>>());
        }
        is_live
    });
}
