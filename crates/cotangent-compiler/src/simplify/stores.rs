//! Removes the stores to cells that nothing reads: not this function, not a callee, and not the caller.

use std::collections::HashSet;

use crate::analysis::{Aliases, Class};
use crate::ir::{Function, Module, Op, Value};

pub fn remove_dead_stores(module: &Module, function: &mut Function) {
    let (aliases, body) = (Aliases::new(module, function), &function.body);
    let mut read: HashSet<Class> =
        body.parameters.iter().chain(&body.yields).flat_map(|&value| aliases.reach(value)).collect();
    let mut addresses = Vec::new();
    body.walk(&mut |instruction| match instruction.op {
        Op::Store => addresses.push(instruction.operands[0]),
        _ => read.extend(aliases.touches(instruction).iter().map(|touch| touch.class)),
    });
    let dead: HashSet<Value> =
        addresses.into_iter().filter(|&address| !read.contains(&aliases.class(address))).collect();
    function.body.each_block_mut(&mut |block| {
        block.instructions.retain(|each| each.op != Op::Store || !dead.contains(&each.operands[0]));
    });
}
