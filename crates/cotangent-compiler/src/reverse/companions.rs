//! The slope of `sin` is `cos`. Where a block computes both of one operand, the reverse sweep calls neither again.

use std::collections::HashMap;

use super::Reverser;
use crate::ir::{Block, Function, Instruction, Op, Value};

/// A method, the method that gives its slope, and whether that is negated.
const SLOPES: &[(&str, &str, bool)] = &[
    ("sin", "cos", false),
    ("cos", "sin", true),
    ("sinh", "cosh", false),
    ("cosh", "sinh", false),
    ("exp_m1", "exp", false),
];

/// By the result of a method: the value of its block that is its slope, and whether that is negated.
pub(super) type Companions = HashMap<Value, (Value, bool)>;

pub(super) fn find(function: &Function) -> Companions {
    let mut companions = Companions::new();
    find_in(&function.body, &mut companions);
    function.body.walk(&mut |each| each.blocks.iter().for_each(|block| find_in(block, &mut companions)));
    companions
}

fn find_in(block: &Block, companions: &mut Companions) {
    let call = |each: &Instruction| match each.op {
        Op::Method(name) => Some(((name, each.operands[0]), each.results[0])),
        _ => None,
    };
    let calls: HashMap<(&str, Value), Value> = block.instructions.iter().filter_map(call).collect();
    for (&(name, operand), &result) in &calls {
        for &(_, slope, is_negated) in SLOPES.iter().filter(|row| row.0 == name) {
            companions.extend(calls.get(&(slope, operand)).map(|&slope| (result, (slope, is_negated))));
        }
    }
}

impl Reverser<'_> {
    /// The slope of the method that gave `result`, if the forward sweep has it. A value cannot be saved before it is
    /// computed, so the later of a pair, which is reversed first, saves itself for the earlier.
    pub(super) fn companion(&mut self, result: Value) -> Option<Value> {
        let &(slope, is_negated) = self.companions.get(&result)?;
        if self.outline.place_of(slope).position > self.outline.place_of(result).position {
            self.primals.get(&slope)?;
        } else if self.is_active(slope) && self.companions.contains_key(&slope) {
            self.primal(result);
        }
        let slope = self.primal(slope);
        Some(if is_negated { self.builder.value(Op::Negate, &[slope], self.builder.ty(slope)) } else { slope })
    }
}
