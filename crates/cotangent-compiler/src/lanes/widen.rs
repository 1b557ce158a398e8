//! Writes the body of a group of iterations. See Note [Lanes].

use std::collections::HashMap;

use super::plan::{Form, Plan};
use crate::ir::{Binary, Block, Builder, Instruction, Op, Substitution, Type, Value, WIDE_LANES};

/// Appends the iterations from `first`, and gives what the last of them carries.
pub fn group(builder: &mut Builder, plan: &Plan, body: &Block, first: Value, carried: &[Value]) -> Vec<Value> {
    let index = body.parameters[0];
    let mut widener = Widener { builder, plan, index, first, copies: Substitution::default(), buffers: HashMap::new() };
    widener.instructions(plan.free(body));
    widener.ordered_run(body, carried)
}

pub struct Widener<'a> {
    pub builder: &'a mut Builder,
    pub plan: &'a Plan,
    /// The original loop's index, and its value in the first lane.
    pub index: Value,
    pub first: Value,
    /// What stands for each value that is uniform, lanes or a mask.
    pub copies: Substitution,
    /// Where serial runs have left their results.
    pub buffers: HashMap<Value, Value>,
}

impl Widener<'_> {
    fn instructions<'i>(&mut self, instructions: impl IntoIterator<Item = &'i Instruction>) {
        let mut run = Vec::new();
        for instruction in instructions {
            match self.plan.form(instruction, &self.builder.values) {
                Form::Lazy => {}
                Form::Serial => run.push(instruction),
                _ if let Op::Constant(_) = instruction.op => self.uniform(instruction),
                form => {
                    self.free_run(&std::mem::take(&mut run));
                    match form {
                        Form::Wide => self.wide(instruction),
                        Form::Masked => self.masked(instruction),
                        _ => self.uniform(instruction),
                    }
                }
            }
        }
        self.free_run(&run);
    }

    /// `value` as lanes or a mask.
    fn lanes(&mut self, value: Value) -> Value {
        let (copy, ty) = (self.copies.get(value), self.builder.ty(value));
        if self.plan.varies(value) || !matches!(ty, Type::Float(_) | Type::Bool) {
            return copy;
        }
        self.builder.value(Op::Splat, &[copy], ty.in_lanes(WIDE_LANES))
    }

    /// `sources`, each in the form of the value that it flows into. Those stand last.
    fn joined(&mut self, sources: &[Value], targets: &[Value]) -> Vec<Value> {
        let (controls, sources) = sources.split_at(sources.len() - targets.len());
        let mut joined = self.copies.all(controls);
        for (&source, &target) in sources.iter().zip(targets) {
            joined.push(if self.plan.varies(target) { self.lanes(source) } else { self.copies.get(source) });
        }
        joined
    }

    pub fn define(&mut self, originals: &[Value]) -> Vec<Value> {
        let copies: Vec<Value> = originals.iter().map(|&original| self.builder.values.like(original)).collect();
        for (&original, &copy) in originals.iter().zip(&copies).filter(|(original, _)| self.plan.varies(**original)) {
            self.builder.values.retype(copy, self.builder.ty(original).in_lanes(WIDE_LANES));
        }
        self.copies.bind(originals, &copies);
        copies
    }

    fn uniform(&mut self, instruction: &Instruction) {
        let Instruction { op, operands, blocks, results } = instruction;
        let mut operands = self.joined(operands, if op.is_loop() { results } else { &[] });
        interleave(self.builder, self.plan, instruction, &mut operands);
        let widen = |block: &Block| {
            let parameters = self.define(&block.parameters);
            self.builder.open();
            self.instructions(&block.instructions);
            let yields = self.joined(&block.yields, results);
            self.builder.close(parameters, yields)
        };
        let (blocks, results) = (blocks.iter().map(widen).collect(), self.define(results));
        self.builder.push(Instruction { op: op.clone(), operands, blocks, results });
    }

    fn wide(&mut self, Instruction { op, operands, results, .. }: &Instruction) {
        let widen = |(position, &operand): (usize, &Value)| match self.plan.memory.starts.get(&operand) {
            Some(&start) => self.builder.offset(start, self.first),
            None if *op == Op::Select && position == 0 => self.copies.get(operand),
            None => self.lanes(operand),
        };
        let (operands, results): (Vec<Value>, _) =
            (operands.iter().enumerate().map(widen).collect(), self.define(results));
        self.builder.push(Instruction::new(op.clone(), &operands, &results));
    }

    fn masked(&mut self, Instruction { operands, blocks, results, .. }: &Instruction) {
        blocks.iter().for_each(|block| self.instructions(&block.instructions));
        for (at, &result) in results.iter().enumerate() {
            self.wide(&Instruction::new(
                Op::Select,
                &[operands[0], blocks[0].yields[at], blocks[1].yields[at]],
                &[result],
            ));
        }
    }
}

/// Makes the operands of a copy of `original` count interleaved cells, if it has such a count.
pub fn interleave(builder: &mut Builder, plan: &Plan, original: &Instruction, operands: &mut [Value]) {
    if let Some(at) = plan.memory.interleaved_count(original) {
        let product =
            if original.op == Op::Allocate { Op::Method("saturating_mul") } else { Op::Wrapping(Binary::Mul) };
        let lanes = builder.usize(WIDE_LANES);
        operands[at] = builder.value(product, &[operands[at], lanes], Type::USIZE);
    }
}
