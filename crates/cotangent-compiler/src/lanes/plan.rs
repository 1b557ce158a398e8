//! Decides how each instruction of a loop's body runs for a group of iterations. See Note [Lanes].

use std::collections::{HashMap, HashSet};

use super::memory::{Memory, Owner};
use crate::analysis::{Aliases, Effect, Outline, effect};
use crate::ir::{Block, Instruction, Op, Type, Value, Values};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Once for the group. A branch or a loop of this form may still hold instructions of any other.
    Uniform,
    Wide,
    /// A harmless branch on a mask. Both sides run, and the mask selects.
    Masked,
    /// A harmless integer or address that differs between lanes. Each serial run that needs it computes it.
    Lazy,
    /// Once for each lane, with all that is in it.
    Serial,
}

pub struct Plan {
    pub memory: Memory,
    /// For each instruction at the top of the body, whether it must keep its order among the iterations.
    is_ordered: Vec<bool>,
    varying: HashSet<Value>,
    /// The varying values that are neither lanes nor a mask.
    scattered: HashSet<Value>,
    pub lazy: HashMap<Value, Instruction>,
}

impl Plan {
    pub fn new(looping: &Instruction, values: &Values, outline: &Outline, aliases: &Aliases) -> Option<Self> {
        let body = &looping.blocks[0];
        let (memory, index) = (Memory::new(body, values, outline, aliases), HashSet::from([body.parameters[0]]));
        let is_ordered = ordered(body, &memory);
        let mut plan = Plan { memory, is_ordered, varying: index.clone(), scattered: index, lazy: HashMap::new() };
        let free: Vec<&Instruction> = plan.free(body).collect();
        loop {
            let known = (plan.varying.len(), plan.scattered.len());
            free.iter().for_each(|instruction| plan.spread(instruction, values));
            if known == (plan.varying.len(), plan.scattered.len()) {
                break;
            }
        }
        let is_possible = free.iter().all(|instruction| plan.admit(instruction, values))
            && plan.ordered(body).all(|instruction| plan.may_be_serial(instruction));
        is_possible.then_some(plan)
    }

    /// The instructions at the top of the body that keep their order among the iterations.
    pub fn ordered<'b>(&self, body: &'b Block) -> impl Iterator<Item = &'b Instruction> {
        body.instructions.iter().zip(&self.is_ordered).filter_map(|(each, &is_ordered)| is_ordered.then_some(each))
    }

    /// The others.
    pub fn free<'b>(&self, body: &'b Block) -> impl Iterator<Item = &'b Instruction> {
        body.instructions.iter().zip(&self.is_ordered).filter_map(|(each, &is_ordered)| (!is_ordered).then_some(each))
    }

    pub fn varies(&self, value: Value) -> bool {
        self.varying.contains(&value)
    }

    pub fn is_scattered(&self, value: Value) -> bool {
        self.scattered.contains(&value)
    }

    pub fn form(&self, instruction: &Instruction, values: &Values) -> Form {
        let Instruction { op, operands, blocks, results } = instruction;
        let are_wide = |some: &[Value]| !some.iter().any(|&value| self.is_scattered(value));
        let has_wide_form = |value: &Value| matches!(values.ty(*value), Type::Float(_) | Type::Bool);
        let joins_widely = are_wide(operands) && blocks.iter().all(|block| are_wide(&block.yields));
        let control = if *op == Op::Loop { blocks[0].yields.first() } else { operands.first() };
        match op {
            Op::If | Op::For(_) | Op::Loop if !joins_widely => Form::Serial,
            Op::If | Op::For(_) | Op::Loop if !control.is_some_and(|&control| self.varies(control)) => Form::Uniform,
            Op::If if results.iter().all(has_wide_form) && self.is_harmless(instruction, values) => Form::Masked,
            Op::If | Op::For(_) | Op::Loop => Form::Serial,
            Op::Load | Op::Store => {
                let (address, cell) = (operands[0], instruction.moved());
                let is_consecutive = self.memory.starts.contains_key(&address) && values.ty(cell).is_float();
                match self.memory.owner(address) {
                    Owner::Lane if !self.varies(address) => Form::Wide,
                    _ if is_consecutive => Form::Wide,
                    _ if self.varies(address) || self.varies(cell) => Form::Serial,
                    _ => Form::Uniform,
                }
            }
            _ if !operands.iter().any(|&operand| self.varies(operand)) => Form::Uniform,
            _ if are_wide(operands) && results.first().is_some_and(has_wide_form) => Form::Wide,
            _ if effect(instruction, values) == Effect::None && !values.ty(results[0]).is_float() => Form::Lazy,
            _ => Form::Serial,
        }
    }

    fn is_harmless(&self, branch: &Instruction, values: &Values) -> bool {
        let may_always_run = |each: &Instruction| match self.form(each, values) {
            Form::Masked => true,
            Form::Uniform if each.op == Op::If => self.is_harmless(each, values),
            form => form != Form::Serial && effect(each, values) == Effect::None,
        };
        branch.blocks.iter().all(|block| block.instructions.iter().all(may_always_run))
    }

    /// Marks what varies because of what is known to.
    fn spread(&mut self, instruction: &Instruction, values: &Values) {
        let form = self.form(instruction, values);
        if matches!(form, Form::Uniform | Form::Masked) {
            instruction.blocks.iter().flat_map(|block| &block.instructions).for_each(|each| self.spread(each, values));
        }
        if form != Form::Uniform {
            self.varying.extend(&instruction.results);
            let is_scattered =
                |result: &&Value| matches!(form, Form::Lazy | Form::Serial) && !values.ty(**result).is_float();
            return self.scattered.extend(instruction.results.iter().filter(is_scattered));
        }
        for (at, &result) in instruction.results.iter().enumerate().filter(|_| instruction.op == Op::If) {
            if instruction.blocks.iter().any(|block| self.varies(block.yields[at])) {
                self.varying.insert(result);
            }
        }
        for carried in instruction.carried() {
            if self.varies(carried.initial) || self.varies(carried.next) {
                self.varying.extend([carried.parameter, carried.result]);
            }
        }
    }

    /// Whether the instruction can run in its form. Notes the lazy ones.
    fn admit(&mut self, instruction: &Instruction, values: &Values) -> bool {
        match self.form(instruction, values) {
            Form::Uniform | Form::Masked => {
                instruction.blocks.iter().flat_map(|block| &block.instructions).all(|each| self.admit(each, values))
            }
            Form::Wide => true,
            Form::Lazy => {
                self.lazy.insert(instruction.results[0], instruction.clone());
                true
            }
            // Only a pointer that has been in a cell is sure to be fit for a buffer.
            Form::Serial => {
                let gives_pointer = instruction.results.iter().any(|&result| values.ty(result).is_pointer());
                self.may_be_serial(instruction) && (instruction.op == Op::Load || !gives_pointer)
            }
        }
    }

    fn may_be_serial(&self, instruction: &Instruction) -> bool {
        !instruction.any(&|each| each.op == Op::Store && self.memory.owner(each.operands[0]) == Owner::Group)
    }
}

/// What depends on an earlier iteration or may affect a later one, and what depends on that.
fn ordered(body: &Block, memory: &Memory) -> Vec<bool> {
    let (mut values, mut classes): (HashSet<Value>, _) =
        (body.parameters[1..].iter().copied().collect(), HashSet::new());
    let is_ordered = |instruction: &Instruction| {
        let is_ordered = instruction.any(&|each| {
            let mut used = each.operands.iter().chain(each.blocks.iter().flat_map(|block| &block.yields));
            matches!(each.op, Op::Call(..))
                || each.op == Op::Allocate && !matches!(memory.owner(each.results[0]), Owner::Lane | Owner::Group)
                || used.any(|value| values.contains(value))
                || memory
                    .touched_by(each)
                    .is_some_and(|(class, owner)| owner == Owner::Everybody || classes.contains(&class))
        });
        if is_ordered {
            values.extend(&instruction.results);
            instruction.walk(&mut |each| {
                classes.extend(
                    memory.touched_by(each).filter(|&(_, owner)| owner != Owner::Nobody).map(|(class, _)| class),
                );
            });
        }
        is_ordered
    };
    body.instructions.iter().map(is_ordered).collect()
}
