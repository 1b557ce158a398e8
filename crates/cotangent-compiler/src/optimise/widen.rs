//! Writes the loop that runs [`LANES`] iterations of a flat loop at once.

use std::collections::HashMap;

use crate::analysis::{Effect, effect, is_fast_function};
use crate::ir::{Binary, Block, Builder, Direction, Instruction, LANES, Op, Substitution, Type, Value};

/// Appends a loop over so many groups of iterations of `body`, which carries the vectors `initial`. `starts` gives the
/// pointer that each address is the index after.
pub(super) fn vector_loop(
    builder: &mut Builder,
    direction: Direction,
    groups: Value,
    initial: &[Value],
    body: &Block,
    starts: &HashMap<Value, Value>,
) -> Vec<Value> {
    let mut parameters = vec![builder.values.fresh(Type::USIZE)];
    builder.values.suggest_name(parameters[0], "group");
    parameters.extend(initial.iter().map(|&vector| builder.values.fresh(builder.ty(vector))));
    let wide = builder.block(parameters.clone(), |builder| {
        let (vectors, scalars, shared) = Default::default();
        Widener { builder, vectors, scalars, shared }.body(body, &parameters, starts)
    });
    builder.repeat(direction, groups, initial, wide)
}

/// A value that differs between lanes is held as one vector, or as a scalar for each lane.
struct Widener<'b> {
    builder: &'b mut Builder,
    vectors: HashMap<Value, Value>,
    scalars: HashMap<Value, [Value; LANES]>,
    /// Addresses, and the values that all lanes share.
    shared: Substitution,
}

impl Widener<'_> {
    fn body(mut self, body: &Block, parameters: &[Value], starts: &HashMap<Value, Value>) -> Vec<Value> {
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
