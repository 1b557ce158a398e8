//! Guards a product of lanes by one test, where its scalar factor or its sum can tell that no zero has to absorb.

use std::collections::HashMap;

use crate::ir::{Function, Op, Value};

pub fn fuse_products(function: &mut Function) {
    let (mut splats, mut products): (HashMap<Value, Value>, HashMap<Value, Vec<Value>>) = Default::default();
    function.body.walk_mut(&mut |instruction| match instruction.op {
        Op::Splat => drop(splats.insert(instruction.results[0], instruction.operands[0])),
        Op::Times => {
            products.insert(instruction.results[0], instruction.operands.clone());
            if let Some(at) = instruction.operands.iter().position(|operand| splats.contains_key(operand)) {
                instruction.operands = vec![instruction.operands[1 - at], splats[&instruction.operands[at]]];
                instruction.op = Op::Scale;
            }
        }
        Op::Total if let Some(factors) = products.get(&instruction.operands[0]) => {
            (instruction.op, instruction.operands) = (Op::Dot, factors.clone());
        }
        _ => {}
    });
}
