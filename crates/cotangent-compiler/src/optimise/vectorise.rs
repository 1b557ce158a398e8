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

use super::widen::vector_loop;
use crate::analysis::{Effect, Outline, effect, is_cheap, is_fast_function, methods};
use crate::ir::{
    Bank, Binary, Block, Builder, Carried, Direction, Function, Instruction, LANES, Op, Space, Type, Value, Values,
};

/// Larger bodies run out of registers, and cost users' build time twice over.
const LARGEST_BODY: usize = 120;

/// The same for a body with a fast function, which gains far more than its spills cost.
const LARGEST_FAST_BODY: usize = 360;

/// More tests for overlap would cost a short loop more than it gains.
const MOST_TESTS: usize = 12;

/// The most loops of one sweep that get a vector copy.
const MOST_LOOPS: usize = 24;

/// Leaves alone the loops whose indices are `finished`.
pub fn vectorise(function: &mut Function, finished: &[Value]) {
    let plans = deepest(function, MOST_LOOPS, |looping, _| {
        looping.index().filter(|index| !finished.contains(index)).and_then(|_| Plan::new(looping, &function.values))
    });
    function.rewrite(|builder, mut instruction| {
        if let Some(plan) = instruction.index().and_then(|index| plans.get(&index)) {
            plan.split(builder, &mut instruction);
        }
        builder.push(instruction);
    });
}

/// The plans for at most so many counted loops, by their indices. The most deeply nested loops go first.
pub(super) fn deepest<P>(
    function: &Function,
    most: usize,
    plan: impl Fn(&Instruction, &Outline) -> Option<P>,
) -> HashMap<Value, P> {
    let (outline, mut plans) = (Outline::new(function), Vec::new());
    function.body.walk(&mut |looping| {
        if let Some(index) = looping.index() {
            plans.extend(plan(looping, &outline).map(|plan| (outline.place(looping).loops, index, plan)));
        }
    });
    plans.sort_by_key(|&(loops, ..)| Reverse(loops));
    plans.into_iter().take(most).map(|(_, index, plan)| (index, plan)).collect()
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
        let (lanes, groups) = (builder.usize(LANES), self.groups(builder, count));

        let begin = |(op, &initial): (&Op, &Value)| match builder.ty(initial).in_lanes(LANES) {
            ty if *op == Op::Accumulate => builder.zero(ty),
            ty => builder.value(Op::Splat, &[initial], ty),
        };
        let initial: Vec<Value> = self.reductions.iter().zip(&looping.operands[1..]).map(begin).collect();
        let collected = vector_loop(builder, Direction::Ascending, groups, &initial, &body, &self.starts);
        for ((so_far, op), lanes) in looping.operands[1..].iter_mut().zip(&self.reductions).zip(collected) {
            *so_far = reduce(builder, op, *so_far, lanes);
        }

        let done = builder.wrapping(Binary::Mul, groups, lanes);
        looping.operands[0] = builder.wrapping(Binary::Sub, count, done);
        looping.blocks[0] = self.rest(builder, body, done);
    }

    /// The body for the iterations from `done` on, with each address still its index after a start.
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
