//! Whether lanes pay. The unit is one scalar operation, with its share of the reverse sweep.

use super::plan::{Form, Plan};
use crate::analysis::{Effect, Outline, effect, is_cheap, is_fast_function};
use crate::ir::{Binary, Block, Constant, Instruction, Op, Value, Values, WIDE_LANES};

/// What a loop of unknown length is taken to run.
const TRIPS: f64 = 12.0;

/// How many floats one machine instruction is taken to work on.
const VECTOR: f64 = 4.0;

const DIVISION: f64 = 4.0;
const FAST_FUNCTION: f64 = 8.0;
const LIBRARY_CALL: f64 = 16.0;

/// For a value on its way into a serial run, or out of one.
const EXCHANGE: f64 = 3.0;

/// The loops inside may be vectorised without us, and a copy costs build time, so a small gain is not enough.
const MOST_OF_SCALAR: f64 = 0.55;

/// A body with less work than this is bound by memory, and its reverse is vectorised as a flat loop.
const LEAST_WORK: f64 = 16.0;

pub fn constant_count(looping: &Instruction, outline: &Outline) -> Option<usize> {
    match (&looping.op, &outline.definition(*looping.operands.first()?)?.op) {
        (Op::For(_), &Op::Constant(Constant::Int(count))) => count.try_into().ok(),
        _ => None,
    }
}

/// How much time lanes save in one call of the function, if they are worth having.
pub fn saving(plan: &Plan, looping: &Instruction, values: &Values, outline: &Outline) -> Option<f64> {
    let (costs, body) = (Costs { plan, values, outline }, &looping.blocks[0]);
    let scalar = costs.scalar_block(body);
    let ordered: f64 = plan.ordered(body).map(|each| costs.serial(each)).sum();
    let wide = ordered + plan.free(body).map(|each| costs.wide(each)).sum::<f64>();
    let runs = TRIPS.powi(outline.place(looping).loops as i32);
    let is_trivial = scalar < LEAST_WORK;
    (!is_trivial && wide < MOST_OF_SCALAR * scalar).then_some((scalar - wide) * runs)
}

struct Costs<'a> {
    plan: &'a Plan,
    values: &'a Values,
    outline: &'a Outline<'a>,
}

impl Costs<'_> {
    fn trips(&self, instruction: &Instruction) -> f64 {
        match instruction.op {
            Op::If => 0.5,
            _ => constant_count(instruction, self.outline).map_or(TRIPS, |count| count as f64),
        }
    }

    fn scalar_block(&self, block: &Block) -> f64 {
        block.instructions.iter().map(|each| self.scalar(each)).sum()
    }

    fn scalar(&self, instruction: &Instruction) -> f64 {
        let Instruction { op, operands, blocks, .. } = instruction;
        let is_on_floats = operands.iter().any(|&operand| self.values.ty(operand).is_float());
        match op {
            _ if !blocks.is_empty() => {
                self.trips(instruction) * blocks.iter().map(|block| self.scalar_block(block)).sum::<f64>()
            }
            Op::Load | Op::Store => 1.0,
            Op::Call(..) => LIBRARY_CALL * TRIPS,
            _ if !is_on_floats => 0.0,
            Op::Binary(Binary::Div) | Op::Method("sqrt" | "recip") => DIVISION,
            _ if is_cheap(instruction, self.values) => 1.0,
            _ if is_fast_function(instruction) => FAST_FUNCTION,
            _ => LIBRARY_CALL,
        }
    }

    fn serial(&self, instruction: &Instruction) -> f64 {
        let is_lanes = |value: &&Value| self.plan.varies(**value) && !self.plan.is_scattered(**value);
        let mut exchanged = instruction.results.iter().filter(|&&result| self.plan.varies(result)).count();
        instruction.walk(&mut |each| exchanged += each.operands.iter().filter(is_lanes).count());
        self.scalar(instruction) + EXCHANGE * exchanged as f64
    }

    fn wide(&self, instruction: &Instruction) -> f64 {
        let inner =
            || instruction.blocks.iter().flat_map(|block| &block.instructions).map(|each| self.wide(each)).sum::<f64>();
        match self.plan.form(instruction, self.values) {
            Form::Uniform if !instruction.blocks.is_empty() => self.trips(instruction) * inner(),
            // Its reverse sums the lanes.
            Form::Uniform if instruction.op == Op::Load => 1.0 / VECTOR,
            Form::Uniform => self.scalar(instruction) / WIDE_LANES as f64,
            Form::Masked => inner() + instruction.results.len() as f64 / VECTOR,
            Form::Wide if is_fast_function(instruction) => FAST_FUNCTION / VECTOR,
            Form::Wide if effect(instruction, self.values) == Effect::None && !is_cheap(instruction, self.values) => {
                self.scalar(instruction)
            }
            Form::Wide => self.scalar(instruction) / VECTOR,
            Form::Lazy => 0.0,
            Form::Serial => self.serial(instruction),
        }
    }
}
