//! Runs [`LANES`] iterations of a flat loop at once.
//!
//! A loop qualifies if it is cheap arithmetic and fast functions over consecutive floats, and carries only what may be
//! collected in any order, which the compiler behind us cannot know: sums of cotangents, and sums and searches under
//! `fast_math`. Any other sum of the function's own keeps its order.
//! Where cells that are written might overlap others, a test at run time leaves all the work to the scalar loop that
//! otherwise finishes the last few iterations.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::mem;

use crate::analysis::{Effect, Outline, effect, is_cheap, is_fast_function, methods};
use crate::ir::{
    Bank, Binary, Block, Builder, Carried, Direction, Function, Instruction, LANES, Op, Space, Substitution, Type,
    Value, Values,
};

/// Larger bodies run out of registers, and cost users' build time twice over.
const LARGEST_BODY: usize = 120;

/// The same for a body with a fast function, which gains far more than its spills cost.
const LARGEST_FAST_BODY: usize = 360;

/// More tests for overlap would cost a short loop more than it gains.
const MOST_TESTS: usize = 12;

/// The most loops of one sweep that get a vector copy. The most deeply nested ones go first.
const MOST_LOOPS: usize = 24;

/// Leaves alone the loops whose indices are `finished`.
pub fn vectorise(function: &mut Function, finished: &[Value]) {
    let outline = Outline::new(function);
    let mut plans = Vec::new();
    function.body.walk(&mut |looping| {
        let plan =
            Plan::new(looping, &function.values).filter(|_| !finished.contains(&looping.blocks[0].parameters[0]));
        plans.extend(plan.map(|plan| (outline.place(looping).loops, looping.blocks[0].parameters[0], plan)));
    });
    plans.sort_by_key(|&(loops, ..)| Reverse(loops));
    let plans = plans.into_iter().take(MOST_LOOPS).map(|(_, index, plan)| (index, plan)).collect();

    let mut builder = Builder::new(mem::take(&mut function.values));
    function.body = vectorise_in(&mut builder, mem::take(&mut function.body), &plans);
    function.values = builder.values;
}

/// `plans` are by the index of their loop.
fn vectorise_in(builder: &mut Builder, block: Block, plans: &HashMap<Value, Plan>) -> Block {
    builder.open();
    for mut instruction in block.instructions {
        match instruction.blocks.first().and_then(|body| plans.get(body.parameters.first()?)) {
            Some(plan) => plan.split(builder, &mut instruction),
            None => {
                instruction.blocks =
                    instruction.blocks.into_iter().map(|block| vectorise_in(builder, block, plans)).collect()
            }
        }
        builder.push(instruction);
    }
    builder.close(block.parameters, block.yields)
}

pub(super) struct Plan {
    /// For each address in the body, the pointer that it is `index` cells after.
    pub(super) starts: HashMap<Value, Value>,
    /// The pairs of starts whose runs must be the same or disjoint.
    tests: Vec<[Value; 2]>,
    pub(super) reductions: Vec<Op>,
}

/// One use of a run of cells.
struct Run {
    start: Value,
    in_shadows: bool,
    op: Op,
}

impl Plan {
    pub(super) fn new(looping: &Instruction, values: &Values) -> Option<Self> {
        let (Op::For(_), [body]) = (&looping.op, &looping.blocks[..]) else { return None };
        let has_lanes =
            looping.any(&|each| each.operands.iter().chain(&each.results).any(|&value| values.ty(value).lanes() > 1));
        let largest = if looping.any(&is_fast_function) { LARGEST_FAST_BODY } else { LARGEST_BODY };
        if has_lanes || body.instructions.len() > largest {
            return None;
        }
        let reductions = reductions(looping)?;
        let (index, inside) = (body.parameters[0], body.defined());
        let mut starts = HashMap::new();
        let mut runs = Vec::new();
        for instruction @ Instruction { op, operands, results, .. } in &body.instructions {
            match op {
                Op::Offset if operands[1] == index && !inside.contains(&operands[0]) => {
                    starts.insert(results[0], operands[0]);
                }
                Op::Load | Op::Store | Op::LoadShadow | Op::TakeShadow | Op::AddShadow => {
                    let start = *starts.get(&operands[0])?;
                    matches!(values.ty(start), Type::Pointer(Bank::Float(_), _)).then_some(())?;
                    runs.push(Run { start, in_shadows: !matches!(op, Op::Load | Op::Store), op: op.clone() });
                }
                _ if operands.iter().any(|operand| starts.contains_key(operand)) => return None,
                _ if is_fast_function(instruction) => {}
                _ if effect(instruction, values) == Effect::None && is_cheap(instruction, values) => {}
                _ => return None,
            }
        }
        let mut tests = Vec::new();
        for (position, a) in runs.iter().enumerate() {
            let conflicts = runs[..position].iter().filter(|b| a.may_conflict(b, values));
            tests.extend(conflicts.map(|b| [a.start.min(b.start), a.start.max(b.start)]));
        }
        tests.sort();
        tests.dedup();
        (!runs.is_empty() && tests.len() <= MOST_TESTS).then_some(Self { starts, tests, reductions })
    }

    /// How many groups of `count` iterations may run in lanes.
    pub(super) fn groups(&self, builder: &mut Builder, count: Value) -> Value {
        let (zero, lanes) = (builder.usize(0), builder.usize(LANES));
        let mut groups = builder.binary(Binary::Div, count, lanes);
        for &[a, b] in &self.tests {
            let is_independent = builder.value(Op::Independent, &[a, b, count], Type::Bool);
            groups = builder.select(is_independent, groups, zero);
        }
        builder.values.suggest_name(groups, "groups");
        groups
    }

    /// Appends the vector loop, and turns `looping` into the loop over the rest.
    fn split(&self, builder: &mut Builder, looping: &mut Instruction) {
        let (count, body) = (looping.operands[0], mem::take(&mut looping.blocks[0]));
        let (zero, lanes, groups) = (builder.usize(0), builder.usize(LANES), self.groups(builder, count));

        let begin = |(op, &initial): (&Op, &Value)| match builder.ty(initial).in_lanes(LANES) {
            ty if *op == Op::Accumulate => builder.zero(ty),
            ty => builder.value(Op::Splat, &[initial], ty),
        };
        let initial: Vec<Value> = self.reductions.iter().zip(&looping.operands[1..]).map(begin).collect();
        let parameters: Vec<Value> =
            [zero].iter().chain(&initial).map(|&value| builder.values.fresh(builder.ty(value))).collect();
        builder.values.suggest_name(parameters[0], "group");
        let wide =
            builder.block(parameters.clone(), |builder| Widener::new(builder).body(&body, &parameters, &self.starts));
        let collected = builder.repeat(Direction::Ascending, groups, &initial, wide);
        for ((so_far, op), lanes) in looping.operands[1..].iter_mut().zip(&self.reductions).zip(collected) {
            *so_far = reduce(builder, op, *so_far, lanes);
        }

        let done = builder.wrapping(Binary::Mul, groups, lanes);
        looping.operands[0] = builder.wrapping(Binary::Sub, count, done);
        looping.blocks[0] = self.rest(builder, body, done);
    }

    pub(super) fn rest(&self, builder: &mut Builder, mut body: Block, done: Value) -> Block {
        let index = builder.values.like(body.parameters[0]);
        let shifted = mem::replace(&mut body.parameters[0], index);
        for instruction in &mut body.instructions {
            if let Some(&start) = instruction.results.first().and_then(|address| self.starts.get(address)) {
                instruction.operands = vec![builder.offset(start, done), index];
            }
        }
        body.instructions.insert(0, Instruction::new(Op::Wrapping(Binary::Add), &[done, index], &[shifted]));
        body
    }
}

impl Run {
    /// Columns of the tape are disjoint, borrowed slices are never written, and additions to shadows commute.
    fn may_conflict(&self, other: &Run, values: &Values) -> bool {
        let heap_bank = |run: &Run| match values.ty(run.start) {
            Type::Pointer(bank, root) if root.space == Space::Heap => Some(bank),
            _ => None,
        };
        let commute = self.op == other.op && matches!(self.op, Op::Load | Op::LoadShadow | Op::AddShadow);
        self.start != other.start
            && self.in_shadows == other.in_shadows
            && !commute
            && heap_bank(self).is_some_and(|bank| Some(bank) == heap_bank(other))
    }
}

/// The operation by which each carried value takes in its terms, if their order is free and nothing else reads it.
fn reductions(looping: &Instruction) -> Option<Vec<Op>> {
    let body = &looping.blocks[0];
    let reduction = |carried: Carried| {
        let (mut running, mut steps) = (HashSet::from([carried.parameter]), HashSet::new());
        for Instruction { op, operands, results, .. } in &body.instructions {
            let are_running: Vec<bool> = operands.iter().map(|operand| running.contains(operand)).collect();
            match (op, &are_running[..]) {
                _ if !are_running.contains(&true) => continue,
                (Op::Accumulate, [true, false] | [false, true]) => _ = steps.insert(op),
                (Op::Method(name), [true, false]) if methods::is_search(name) => _ = steps.insert(op),
                (Op::Select, [false, true, true]) => {}
                _ => return None,
            }
            running.insert(results[0]);
        }
        let yielded = body.yields.iter().filter(|value| running.contains(value));
        steps.iter().next().filter(|_| steps.len() == 1 && yielded.eq([&carried.next])).map(|&op| op.clone())
    };
    looping.carried().into_iter().map(reduction).collect()
}

/// Takes what the lanes of a reduction have collected into its value so far.
pub(super) fn reduce(builder: &mut Builder, op: &Op, so_far: Value, lanes: Value) -> Value {
    let ty = builder.ty(so_far);
    let parts = if *op == Op::Accumulate { vec![Op::Total] } else { (0..LANES).map(Op::Lane).collect() };
    parts.into_iter().fold(so_far, |so_far, part| {
        let part = builder.value(part, &[lanes], ty);
        builder.value(op.clone(), &[so_far, part], ty)
    })
}

/// Writes the vector body. A value that differs between lanes is held as one vector, or as a scalar for each lane.
pub(super) struct Widener<'b> {
    builder: &'b mut Builder,
    vectors: HashMap<Value, Value>,
    scalars: HashMap<Value, [Value; LANES]>,
    /// Addresses, and the values that all lanes share.
    shared: Substitution,
}

impl<'b> Widener<'b> {
    pub(super) fn new(builder: &'b mut Builder) -> Self {
        Self { builder, vectors: HashMap::new(), scalars: HashMap::new(), shared: Substitution::default() }
    }

    pub(super) fn body(mut self, body: &Block, parameters: &[Value], starts: &HashMap<Value, Value>) -> Vec<Value> {
        let lanes = self.builder.usize(LANES);
        let first = self.builder.wrapping(Binary::Mul, parameters[0], lanes);
        let indices = std::array::from_fn(|lane| {
            let lane = self.builder.usize(lane);
            self.builder.wrapping(Binary::Add, first, lane)
        });
        self.scalars.insert(body.parameters[0], indices);
        self.vectors.extend(body.parameters[1..].iter().copied().zip(parameters[1..].iter().copied()));
        for instruction in &body.instructions {
            match instruction.results.first().and_then(|result| starts.get_key_value(result)) {
                Some((&address, &start)) => self.shared.insert(address, self.builder.offset(start, first)),
                None => self.instruction(instruction),
            }
        }
        body.yields.iter().map(|&sum| self.vector(sum)).collect()
    }

    fn instruction(&mut self, instruction: &Instruction) {
        let Instruction { op, operands, results, .. } = instruction;
        let is_memory = effect(instruction, &self.builder.values) != Effect::None;
        let is_arithmetic = matches!(op, Op::Negate | Op::Binary(_) | Op::Times | Op::Accumulate | Op::MoveDown)
            && self.builder.ty(operands[0]).is_float();
        if !is_memory
            && !operands.iter().any(|value| self.vectors.contains_key(value) || self.scalars.contains_key(value))
        {
            let copy = self.shared.copy(instruction, &mut self.builder.values);
            self.builder.push(copy);
        } else if is_memory || is_arithmetic || is_fast_function(instruction) {
            let operands: Vec<Value> = operands.iter().map(|&operand| self.vector(operand)).collect();
            let wide: Vec<Value> = results.iter().map(|&result| self.builder.values.like(result)).collect();
            for (&result, &wide) in results.iter().zip(&wide) {
                self.builder.values.retype(wide, self.builder.ty(result).in_lanes(LANES));
                self.vectors.insert(result, wide);
            }
            self.builder.push(Instruction::new(op.clone(), &operands, &wide));
        } else {
            let each = std::array::from_fn(|lane| {
                let operands: Vec<Value> = operands.iter().map(|&operand| self.scalar(operand, lane)).collect();
                self.builder.value(op.clone(), &operands, self.builder.ty(results[0]))
            });
            self.scalars.insert(results[0], each);
        }
    }

    fn vector(&mut self, value: Value) -> Value {
        let ty = self.builder.ty(value);
        match (self.vectors.get(&value), self.scalars.get(&value)) {
            (Some(&vector), _) => vector,
            (None, Some(scalars)) => self.builder.value(Op::Pack, scalars, ty.in_lanes(LANES)),
            (None, None) if ty.is_pointer() => self.shared.get(value),
            (None, None) => self.builder.value(Op::Splat, &[self.shared.get(value)], ty.in_lanes(LANES)),
        }
    }

    fn scalar(&mut self, value: Value, lane: usize) -> Value {
        match (self.vectors.get(&value), self.scalars.get(&value)) {
            (Some(&vector), _) => self.builder.value(Op::Lane(lane), &[vector], self.builder.ty(value)),
            (None, Some(scalars)) => scalars[lane],
            (None, None) => self.shared.get(value),
        }
    }
}
