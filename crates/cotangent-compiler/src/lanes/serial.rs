//! Instructions that run once for each lane, in a short loop. See Note [Lanes].

use std::collections::{BTreeSet, HashMap};

use super::memory::Owner;
use super::plan::Plan;
use super::widen::{Widener, interleave};
use crate::ir::{
    Binary, Block, Builder, Comparison, Direction, Instruction, Op, Substitution, Type, Value, WIDE_LANES,
};

impl Widener<'_> {
    /// Each result goes to a buffer. Those that nothing reads are dead stores.
    pub fn free_run(&mut self, run: &[&Instruction]) {
        if run.is_empty() {
            return;
        }
        let results: Vec<Value> = run.iter().flat_map(|instruction| instruction.results.clone()).collect();
        let buffers: Vec<Value> = results.iter().map(|&result| self.buffer(self.builder.ty(result))).collect();
        let block = Block { instructions: run.iter().copied().cloned().collect(), ..Block::default() };
        self.run(&block, &[], |lane| {
            for (&result, &buffer) in results.iter().zip(&buffers) {
                let cell = lane.builder.offset(buffer, lane.number);
                lane.builder.effect(Op::Store, &[cell, lane.copies.get(result)]);
            }
        });
        for (result, buffer) in results.into_iter().zip(buffers) {
            self.buffers.insert(result, buffer);
            if !self.plan.is_scattered(result) {
                let lanes = self.define(&[result]);
                self.builder.push(Instruction::new(Op::Load, &[buffer], &lanes));
            }
        }
    }

    /// The part of the body that keeps its order, given what the group's first iteration is handed.
    pub fn ordered_run(&mut self, body: &Block, carried: &[Value]) -> Vec<Value> {
        let instructions = self.plan.ordered(body).cloned().collect();
        let block = Block { parameters: body.parameters[1..].to_vec(), instructions, yields: body.yields.clone() };
        self.run(&block, carried, |_| {})
    }

    fn buffer(&mut self, ty: Type) -> Value {
        let count = self.builder.usize(WIDE_LANES);
        let buffer = self.builder.value(Op::Allocate, &[count], Type::pointer(ty.bank()));
        self.builder.values.suggest_name(buffer, "lanes");
        buffer
    }

    /// Appends a loop over the lanes that runs `block`, and carries its parameters from `initial`.
    fn run(&mut self, block: &Block, initial: &[Value], finish: impl FnOnce(&mut Lane)) -> Vec<Value> {
        let inputs = self.inputs(block).into_iter().map(|input| (input, self.spilled(input))).collect();

        let number = self.builder.values.fresh(Type::USIZE);
        self.builder.values.suggest_name(number, "lane");
        self.builder.open();
        let mut copies = self.copies.clone();
        copies.insert(self.index, self.builder.wrapping(Binary::Add, self.first, number));
        let mut lane = Lane { builder: self.builder, plan: self.plan, number, copies, inputs, ready: BTreeSet::new() };
        let (parameters, yields) = lane.contents(block);
        finish(&mut lane);
        let body = self.builder.close([vec![number], parameters].concat(), yields);
        let count = self.builder.usize(WIDE_LANES);
        self.builder.repeat(Direction::Ascending, count, initial, body)
    }

    /// The varying values that a run must be handed, for itself or for the lazy ones that it computes.
    fn inputs(&self, block: &Block) -> BTreeSet<Value> {
        let (mut pending, mut seen, mut inputs) = (Vec::new(), block.defined(), BTreeSet::new());
        block.uses(&mut |value| pending.push(value));
        while let Some(value) = pending.pop() {
            if value != self.index && self.plan.varies(value) && seen.insert(value) {
                match self.plan.lazy.get(&value) {
                    Some(lazy) => pending.extend(&lazy.operands),
                    None => drop(inputs.insert(value)),
                }
            }
        }
        inputs
    }

    /// A buffer with the lanes of `value`. A mask is written as ones and zeros.
    fn spilled(&mut self, value: Value) -> Value {
        if let Some(&buffer) = self.buffers.get(&value) {
            return buffer;
        }
        let mut lanes = self.copies.get(value);
        if self.builder.ty(lanes) == Type::Mask {
            let [one, zero] = [1.0, 0.0].map(|number| self.builder.float(number, Type::F64.in_lanes(WIDE_LANES)));
            lanes = self.builder.select(lanes, one, zero);
        }
        let buffer = self.buffer(self.builder.ty(lanes));
        self.builder.effect(Op::Store, &[buffer, lanes]);
        buffer
    }
}

/// Copies instructions for one lane.
struct Lane<'a> {
    builder: &'a mut Builder,
    plan: &'a Plan,
    number: Value,
    copies: Substitution,
    inputs: HashMap<Value, Value>,
    /// The inputs and lazy values that are in scope.
    ready: BTreeSet<Value>,
}

impl Lane<'_> {
    /// Appends the block's instructions, and gives its parameters and its yields.
    fn contents(&mut self, block: &Block) -> (Vec<Value>, Vec<Value>) {
        let parameters = self.define(&block.parameters);
        block.instructions.iter().for_each(|instruction| self.instruction(instruction));
        (parameters, block.yields.iter().map(|&value| self.value(value)).collect())
    }

    fn define(&mut self, originals: &[Value]) -> Vec<Value> {
        let copies: Vec<Value> = originals.iter().map(|&original| self.builder.values.like(original)).collect();
        self.copies.bind(originals, &copies);
        copies
    }

    fn instruction(&mut self, instruction: &Instruction) {
        let mut operands: Vec<Value> = instruction.operands.iter().map(|&operand| self.value(operand)).collect();
        interleave(self.builder, self.plan, instruction, &mut operands);
        if let Some((_, Owner::Lane)) = self.plan.memory.touched_by(instruction) {
            operands[0] = self.builder.offset(operands[0], self.number);
        }
        let copy = |block: &Block| {
            let ready = self.ready.clone();
            self.builder.open();
            let (parameters, yields) = self.contents(block);
            self.ready = ready;
            self.builder.close(parameters, yields)
        };
        let (blocks, results) = (instruction.blocks.iter().map(copy).collect(), self.define(&instruction.results));
        self.builder.push(Instruction { op: instruction.op.clone(), operands, blocks, results });
    }

    fn value(&mut self, original: Value) -> Value {
        if let Some(lazy) = self.plan.lazy.get(&original).filter(|_| self.ready.insert(original)) {
            self.instruction(lazy);
        } else if let Some(&buffer) = self.inputs.get(&original).filter(|_| self.ready.insert(original)) {
            let (cell, ty) = (self.builder.offset(buffer, self.number), self.builder.ty(original));
            let copy = if ty == Type::Bool && !self.plan.is_scattered(original) {
                let (flag, zero) = (self.builder.value(Op::Load, &[cell], Type::F64), self.builder.zero(Type::F64));
                self.builder.compare(Comparison::Ne, flag, zero)
            } else {
                self.builder.value(Op::Load, &[cell], ty)
            };
            self.copies.insert(original, copy);
        }
        self.copies.get(original)
    }
}
