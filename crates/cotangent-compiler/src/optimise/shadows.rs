//! The reverse of `a[i] += x` takes a cotangent out of a shadow and puts it straight back. This pass leaves it there.

use std::collections::HashMap;

use crate::ir::{Block, Function, Op, Value};

pub fn keep_shadows(function: &mut Function) {
    function.body.each_block_mut(&mut keep_in);
}

fn keep_in(block: &mut Block) {
    // The pointer and the result of a take that nothing since could have noticed, with its position.
    let mut taken: HashMap<[Value; 2], usize> = HashMap::new();
    let mut put_back = vec![false; block.instructions.len()];
    for (position, put_back) in put_back.iter_mut().enumerate() {
        let instruction = &block.instructions[position];
        if instruction.any(&|each| matches!(each.op, Op::TakeShadow | Op::LoadShadow | Op::Call(..) | Op::Workspace(_)))
        {
            taken.clear();
        }
        match instruction.op {
            Op::TakeShadow => drop(taken.insert([instruction.operands[0], instruction.results[0]], position)),
            Op::AddShadow => {
                if let Some(take) = taken.remove(&instruction.operands[..]) {
                    block.instructions[take].op = Op::LoadShadow;
                    *put_back = true;
                }
            }
            _ => {}
        }
    }
    let mut put_back = put_back.into_iter();
    block.instructions.retain(|_| put_back.next() == Some(false));
}
