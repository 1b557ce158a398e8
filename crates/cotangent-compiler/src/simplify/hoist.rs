//! Moves out of loops what does not change in them, and the checks on what changes linearly.
//!
//! A check on a value that is linear in the index holds for every iteration if it holds for the first and the last. So
//! a flat loop is left with no checks, and with each address in the form `start + index * stride`.

use std::collections::{HashMap, HashSet};
use std::mem;

use crate::analysis::{Aliases, Effect, effect, is_cheap};
use crate::ir::{Binary, Block, Builder, Comparison, Function, Instruction, Module, Op, Substitution, Type, Value};

pub fn hoist(module: &Module, function: &mut Function) {
    let steady = steady_loads(module, function);
    function.rewrite(|builder, mut instruction| match instruction.op {
        Op::For(_) => hoist_from_counted(builder, instruction, &steady),
        Op::Loop => {
            speculate(builder, &mut instruction.blocks[0]);
            builder.push(instruction);
        }
        _ => builder.push(instruction),
    });
}

/// The results of the loads whose cells their innermost loop does not write, each with that loop's first parameter.
fn steady_loads(module: &Module, function: &Function) -> HashSet<(Value, Value)> {
    let aliases = Aliases::new(module, function);
    let mut steady = HashSet::new();
    function.body.walk(&mut |looping| {
        let (Op::For(_), [body]) = (&looping.op, &looping.blocks[..]) else { return };
        let mut written = HashSet::new();
        body.walk(&mut |each| {
            written.extend(aliases.touches(each).iter().filter(|touch| touch.writes).map(|touch| touch.class));
        });
        for load in body.instructions.iter().filter(|each| each.op == Op::Load) {
            if !written.contains(&aliases.class(load.operands[0])) {
                steady.insert((load.results[0], body.parameters[0]));
            }
        }
    });
    steady
}

/// Moves to the open block the harmless instructions that use nothing that `block` defines.
fn speculate(builder: &mut Builder, block: &mut Block) {
    speculate_in(builder, block, &mut HashSet::new(), true);
}

/// What may not run is moved only if it is cheap.
fn speculate_in(builder: &mut Builder, block: &mut Block, inside: &mut HashSet<Value>, always_runs: bool) {
    inside.extend(&block.parameters);
    for mut instruction in mem::take(&mut block.instructions) {
        if effect(&instruction, &builder.values) == Effect::None
            && (always_runs || is_cheap(&instruction, &builder.values))
            && !instruction.operands.iter().any(|operand| inside.contains(operand))
        {
            builder.push(instruction);
            continue;
        }
        if instruction.op == Op::If {
            instruction.blocks.iter_mut().for_each(|branch| speculate_in(builder, branch, inside, false));
        }
        inside.extend(&instruction.results);
        block.instructions.push(instruction);
    }
}

/// What may panic or reads memory goes with the loop into a branch, which is taken if the loop runs at all.
fn hoist_from_counted(builder: &mut Builder, mut looping: Instruction, steady: &HashSet<(Value, Value)>) {
    let (count, body) = (looping.operands[0], &mut looping.blocks[0]);
    speculate(builder, body);

    builder.open();
    let mut preheader = Preheader::new(builder, count, &body.parameters);
    for instruction in mem::take(&mut body.instructions) {
        let is_steady = instruction.op == Op::Load && steady.contains(&(instruction.results[0], preheader.index));
        preheader.take(instruction, is_steady);
    }
    body.instructions = preheader.kept;
    speculate(builder, body);
    let mut guarded = builder.close(Vec::new(), Vec::new());
    speculate(builder, &mut guarded);
    if guarded.instructions.is_empty() {
        return builder.push(looping);
    }

    let zero = builder.usize(0);
    let runs = builder.compare(Comparison::Gt, count, zero);
    let skipped = Block { yields: looping.operands[1..].to_vec(), ..Block::default() };
    guarded.yields = looping.results.iter().map(|&result| builder.values.like(result)).collect();
    let results = mem::replace(&mut looping.results, guarded.yields.clone());
    guarded.instructions.push(looping);
    builder.push(Instruction { op: Op::If, operands: vec![runs], blocks: vec![guarded, skipped], results });
}

/// `start + index * stride`, wrapping.
#[derive(Clone, Copy)]
struct Linear {
    start: Value,
    stride: Value,
}

/// One counted loop, while its body is taken apart. The builder's open block is what runs first if the loop runs at all.
struct Preheader<'h> {
    builder: &'h mut Builder,
    count: Value,
    index: Value,
    varying: HashSet<Value>,
    linear: HashMap<Value, Linear>,
    /// The linear values as they are in the first and in the last iteration.
    ends: [Substitution; 2],
    kept: Vec<Instruction>,
}

impl<'h> Preheader<'h> {
    fn new(builder: &'h mut Builder, count: Value, parameters: &[Value]) -> Self {
        let (index, zero, one) = (parameters[0], builder.usize(0), builder.usize(1));
        let ends = [zero, builder.wrapping(Binary::Sub, count, one)].map(|end| {
            let mut substitution = Substitution::default();
            substitution.insert(index, end);
            substitution
        });
        let linear = HashMap::from([(index, Linear { start: zero, stride: one })]);
        Self { builder, count, index, varying: parameters.iter().copied().collect(), linear, ends, kept: Vec::new() }
    }

    fn take(&mut self, mut instruction: Instruction, is_steady_load: bool) {
        let operands = instruction.operands.clone();
        let varies = |operand: &Value| self.varying.contains(operand);
        let is_linear = operands.iter().all(|operand| !varies(operand) || self.linear.contains_key(operand));
        let is_invariant = !operands.iter().any(varies);
        let effect = effect(&instruction, &self.builder.values);
        match instruction.op {
            Op::Binary(op @ (Binary::Add | Binary::Sub | Binary::Mul)) if is_invariant && effect == Effect::Panics => {
                // The check stays under the guard, and the value is then free to move further.
                let check = Substitution::default().copy(&instruction, &mut self.builder.values);
                self.builder.push(check);
                instruction.op = Op::Wrapping(op);
                return self.builder.push(instruction);
            }
            _ if is_invariant && (is_steady_load || matches!(effect, Effect::None | Effect::Panics)) => {
                return self.builder.push(instruction);
            }
            Op::CheckIndex if operands == [self.index, self.count] => return,
            Op::CheckIndex if is_linear => return self.run_at_both_ends(&instruction),
            Op::Binary(Binary::Mul) | Op::Wrapping(Binary::Mul) if operands.iter().all(varies) => {}
            Op::Binary(op @ (Binary::Add | Binary::Sub | Binary::Mul)) | Op::Wrapping(op) if is_linear => {
                self.run_at_both_ends(&instruction);
                instruction.op = Op::Wrapping(op);
                let linear = self.combine(op, operands[0], operands[1]);
                self.linear.insert(instruction.results[0], linear);
            }
            Op::Offset if is_linear => {
                let (pointer, cells) = (self.as_linear(operands[0]), self.as_linear(operands[1]));
                let start = self.builder.offset(pointer.start, cells.start);
                let stride = self.builder.wrapping(Binary::Add, pointer.stride, cells.stride);
                self.linear.insert(instruction.results[0], Linear { start, stride });
                let distance = self.builder.values.fresh(Type::USIZE);
                self.kept.push(Instruction::new(Op::Wrapping(Binary::Mul), &[self.index, stride], &[distance]));
                instruction.operands = vec![start, distance];
            }
            _ => {}
        }
        self.varying.extend(&instruction.results);
        self.kept.push(instruction);
    }

    fn run_at_both_ends(&mut self, instruction: &Instruction) {
        for end in &mut self.ends {
            let copy = end.copy(instruction, &mut self.builder.values);
            self.builder.push(copy);
        }
    }

    fn as_linear(&mut self, value: Value) -> Linear {
        self.linear.get(&value).copied().unwrap_or_else(|| Linear { start: value, stride: self.builder.usize(0) })
    }

    fn combine(&mut self, op: Binary, a: Value, b: Value) -> Linear {
        let (a, b) = if op == Binary::Mul && !self.linear.contains_key(&a) { (b, a) } else { (a, b) };
        let (a, b) = (self.as_linear(a), self.as_linear(b));
        let step = if op == Binary::Mul { b.start } else { b.stride };
        Linear { start: self.builder.wrapping(op, a.start, b.start), stride: self.builder.wrapping(op, a.stride, step) }
    }
}
