//! Writes out loops with a small constant count, so that the arrays that they index can become scalars.

use std::collections::HashMap;
use std::mem;

use crate::ir::{Block, Builder, Constant, Direction, Function, Op, Substitution, Value};

/// Longer loops are better vectorised.
const MOST_ITERATIONS: usize = 6;

/// The most instructions that one loop may become.
const LARGEST: usize = 400;

/// How many instructions one function may gain in one run.
const BUDGET: usize = 2000;

/// Tells whether it unrolled anything.
pub fn unroll(function: &mut Function) -> bool {
    let builder = Builder::new(mem::take(&mut function.values));
    let mut unroller = Unroller { builder, counts: HashMap::new(), results: Substitution::default(), budget: BUDGET };
    function.body = unroller.block(mem::take(&mut function.body));
    function.values = unroller.builder.values;
    unroller.budget < BUDGET
}

struct Unroller {
    builder: Builder,
    counts: HashMap<Value, usize>,
    results: Substitution,
    budget: usize,
}

impl Unroller {
    fn block(&mut self, block: Block) -> Block {
        self.builder.open();
        for mut instruction in block.instructions {
            instruction.operands = self.results.all(&instruction.operands);
            instruction.blocks = instruction.blocks.into_iter().map(|block| self.block(block)).collect();
            match instruction.op {
                Op::Constant(Constant::Int(count)) if (0..=MOST_ITERATIONS as i128).contains(&count) => {
                    self.counts.insert(instruction.results[0], count as usize);
                }
                Op::For(Direction::Ascending) => {
                    let (count, body) = (self.counts.get(&instruction.operands[0]).copied(), &instruction.blocks[0]);
                    if let Some(count) = count.filter(|count| count * (body.size() + 1) <= LARGEST.min(self.budget)) {
                        self.budget -= count * (body.size() + 1);
                        let last = (0..count).fold(instruction.operands[1..].to_vec(), |carried, index| {
                            self.iteration(body, index, &carried)
                        });
                        self.results.bind(&instruction.results, &last);
                        continue;
                    }
                }
                _ => {}
            }
            self.builder.push(instruction);
        }
        self.builder.close(block.parameters, self.results.all(&block.yields))
    }

    fn iteration(&mut self, body: &Block, index: usize, carried: &[Value]) -> Vec<Value> {
        let index = self.builder.usize(index);
        self.builder.splice(body, &[&[index], carried].concat(), Substitution::default())
    }
}
