//! The reverse of a loop is a counted loop that runs downwards.

use super::{Reversed, Reverser, columns};
use crate::analysis::accumulator;
use crate::ir::{Binary, Block, Carried, Constant, Direction, Function, Instruction, Op, Type, Value, Values};
use crate::lanes::is_remainder;

/// A loop with its reverse body.
pub(super) struct ReversedLoop {
    pub forward: Instruction,
    /// Takes the index, the cotangents of `carried`, and the sums so far for `outer`.
    pub body: Block,
    /// The active values that the loop carries.
    pub carried: Vec<Carried>,
    /// The values from outside the loop to whose cotangents it adds.
    pub outer: Vec<Value>,
}

/// Makes each uncounted loop count its iterations, in its last carried value.
pub(super) fn count_trips(function: &mut Function) {
    count_trips_in(&mut function.body, &mut function.values);
}

fn count_trips_in(block: &mut Block, values: &mut Values) {
    let mut starts = Vec::new();
    for instruction in &mut block.instructions {
        instruction.blocks.iter_mut().for_each(|block| count_trips_in(block, values));
        if instruction.op == Op::Loop {
            let [initial, one, parameter, next, result] = [(); 5].map(|()| values.fresh(Type::USIZE));
            [parameter, result].into_iter().for_each(|value| values.suggest_name(value, "trips"));
            starts.push(Instruction::new(Op::Constant(Constant::Int(0)), &[], &[initial]));
            instruction.blocks[0].instructions.extend([
                Instruction::new(Op::Constant(Constant::Int(1)), &[], &[one]),
                Instruction::new(Op::Wrapping(Binary::Add), &[parameter, one], &[next]),
            ]);
            instruction.carry(Carried { initial, parameter, next, result });
        }
    }
    block.instructions.splice(0..0, starts);
}

/// The number of the current iteration, and the number of iterations.
pub(super) fn index_and_count(looping: &Instruction) -> (Value, Value) {
    match looping.carried().last() {
        Some(trips) if looping.op == Op::Loop => (trips.parameter, trips.result),
        _ => (looping.blocks[0].parameters[0], looping.operands[0]),
    }
}

impl Reverser<'_> {
    pub(super) fn looping(&mut self, looping: &Instruction) -> Vec<Instruction> {
        let mut reversed = self.reverse_body(looping);
        let seeds: Vec<Value> = reversed.carried.iter().map(|carried| self.take_or_zero(carried.result)).collect();
        if reversed.body.instructions.is_empty() && reversed.body.parameters[1..] == reversed.body.yields {
            self.finish_loop(&reversed, &seeds);
            return vec![reversed.forward];
        }

        let (index, count) = index_and_count(looping);
        let in_columns = columns::fit(&reversed.forward);
        let takes_memory =
            reversed.forward.any(&|each| matches!(each.op, Op::Save | Op::Reserve | Op::Call(..) | Op::Allocate));
        if takes_memory && self.is_outermost_sum(looping) {
            self.sums_left -= 1;
            if !in_columns {
                return self.fused_sum(reversed, seeds[0]);
            }
            self.long_sums.push(index);
        }

        let mut forward = if in_columns { self.use_columns(&mut reversed) } else { Vec::new() };
        let sums: Vec<Value> = reversed.outer.iter().map(|&value| self.take_or_zero(value)).collect();
        let count = self.primal(count);
        let last = self.builder.repeat(Direction::Descending, count, &[seeds, sums].concat(), reversed.body.clone());
        self.finish_loop(&reversed, &last);
        forward.push(reversed.forward);
        forward
    }

    fn reverse_body(&mut self, looping: &Instruction) -> ReversedLoop {
        let carried: Vec<Carried> =
            looping.carried().into_iter().filter(|each| self.is_active(each.parameter)).collect();
        let seeds: Vec<(Value, Value)> =
            carried.iter().map(|each| (each.next, self.fresh_cotangent(each.parameter))).collect();
        let mut parameters = vec![self.stand_in(index_and_count(looping).0)];
        parameters.extend(seeds.iter().map(|&(_, seed)| seed));

        let Reversed { forward, reverse, mut cotangents } = self.block(&looping.blocks[0], &seeds);
        self.builder.reopen(reverse);
        let mut yields: Vec<Value> =
            carried.iter().map(|each| self.or_zero(cotangents.remove(&each.parameter), each.parameter)).collect();
        for (&value, &term) in &cotangents {
            let sum = self.fresh_cotangent(value);
            parameters.push(sum);
            yields.push(self.builder.value(Op::Accumulate, &[sum, term], self.builder.ty(term)));
        }
        let body = self.builder.close(parameters, yields);
        ReversedLoop {
            forward: looping.with_blocks(vec![forward]),
            body,
            carried,
            outer: cotangents.into_keys().collect(),
        }
    }

    /// Passes on what the reverse loop gives last.
    pub(super) fn finish_loop(&mut self, reversed: &ReversedLoop, last: &[Value]) {
        let values = reversed.carried.iter().map(|carried| carried.initial).chain(reversed.outer.iter().copied());
        values.zip(last).for_each(|(value, &term)| self.accumulate(value, term));
    }

    fn is_outermost_sum(&self, looping: &Instruction) -> bool {
        self.sums_left > 0
            && self.outline.place(looping).loops == 0
            && !is_remainder(looping, self.outline)
            && accumulator(looping, &self.builder.values, self.outline, self.aliases, self.activity).is_some()
    }
}
