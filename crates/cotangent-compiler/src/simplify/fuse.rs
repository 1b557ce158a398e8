//! Joins neighbouring flat loops of one count, so that what the first stores reaches the second in a register.
//!
//! Iteration `i` of the second loop then runs before the later iterations of the first. That is sound if the second
//! uses no result of the first, and if wherever the two may touch one cell and either writes it, both reach it as their
//! own index after the same pointer. What stands between them must be free to move before the first.

use std::collections::HashSet;
use std::mem;

use crate::analysis::{Effect, Pointers, Visit, effect, is_cheap, visits};
use crate::ir::{Block, Direction, Function, Instruction, Module, Op, Substitution, Value, Values};

/// A larger body, or one with more arrays, might no longer be vectorised.
const LARGEST: usize = 48;
const MOST_ARRAYS: usize = 5;

/// Tells whether it joined any.
pub fn fuse_loops(module: &Module, function: &mut Function) -> bool {
    let mut fuser = Fuser { pointers: Pointers::new(module, function), values: &function.values, is_changed: false };
    function.body.each_block_mut(&mut |block| fuser.block(block));
    fuser.is_changed
}

/// Whether an instruction is an ascending loop with no loop, call or allocation in it.
pub(super) fn is_flat(looping: &Instruction) -> bool {
    looping.op == Op::For(Direction::Ascending)
        && !looping.blocks[0].any(&|each| each.op.is_loop() || matches!(each.op, Op::Call(..) | Op::Allocate))
}

/// Whether an instruction of a flat loop lets it be vectorised: it is cheap, or walks along an array.
pub(super) fn is_plain(instruction: &Instruction, looping: &Instruction, pointers: &Pointers, values: &Values) -> bool {
    match instruction.op {
        Op::Load | Op::Store => pointers.start(looping, instruction.operands[0]).is_some(),
        _ => is_cheap(instruction, values),
    }
}

struct Fuser<'f> {
    pointers: Pointers,
    values: &'f Values,
    is_changed: bool,
}

/// What a cell holds in the current iteration, and the store that put it there if nothing may have read it since.
struct Held {
    start: Value,
    value: Value,
    unread: Option<usize>,
}

impl Fuser<'_> {
    fn block(&mut self, block: &mut Block) {
        // The position of the last flat loop, while all that follows it could go before it.
        let mut open: Option<usize> = None;
        for instruction in mem::take(&mut block.instructions) {
            match open.map(|at| (at, &block.instructions[at])) {
                Some((at, first)) if self.may_join(first, &instruction) && self.pays(first, &instruction) => {
                    let first = block.instructions.remove(at);
                    open = Some(block.instructions.len());
                    block.instructions.push(self.join(first, instruction));
                    continue;
                }
                Some((_, first)) if self.may_precede(&instruction, first) => {}
                _ => open = is_flat(&instruction).then_some(block.instructions.len()),
            }
            block.instructions.push(instruction);
        }
    }

    fn may_precede(&self, instruction: &Instruction, looping: &Instruction) -> bool {
        let is_written = |address| {
            visits(looping).iter().any(|visit| visit.writes && self.pointers.may_meet(visit.address, address))
        };
        !instruction.operands.iter().any(|operand| looping.results.contains(operand))
            && match instruction.op {
                Op::Allocate => true,
                Op::Load => !is_written(instruction.operands[0]),
                _ => matches!(effect(instruction, self.values), Effect::None | Effect::Panics),
            }
    }

    fn may_join(&self, first: &Instruction, second: &Instruction) -> bool {
        if !is_flat(second) || first.operands[0] != second.operands[0] {
            return false;
        }
        let mut uses_result = second.operands.iter().any(|operand| first.results.contains(operand));
        second.blocks[0].uses(&mut |value| uses_result |= first.results.contains(&value));
        let keep_order = |a: &Visit, b: &Visit| {
            let start = self.pointers.start(first, a.address);
            !(a.writes || b.writes)
                || !self.pointers.may_meet(a.address, b.address)
                || start.is_some() && start == self.pointers.start(second, b.address)
        };
        !uses_result
            && first.blocks[0].size() + second.blocks[0].size() <= LARGEST
            && visits(first).iter().all(|a| visits(second).iter().all(|b| keep_order(a, b)))
    }

    /// The second must use what the first stores. A loop that can be vectorised gives that up only to spare a buffer.
    fn pays(&self, first: &Instruction, second: &Instruction) -> bool {
        let starts = |looping: &Instruction, only_written: bool| -> HashSet<Value> {
            let visits = visits(looping).into_iter().filter(|visit| visit.writes || !only_written);
            visits.filter_map(|visit| self.pointers.start(looping, visit.address)).collect()
        };
        let (written, used) = (starts(first, true), starts(second, false));
        let is_spared = |&start: &Value| self.pointers.is_read_only_in(start, std::slice::from_ref(second));
        !written.is_disjoint(&used)
            && starts(first, false).union(&used).count() <= MOST_ARRAYS
            && (self.is_plain(first) == self.is_plain(second) || self.is_plain(first) && written.iter().all(is_spared))
    }

    fn is_plain(&self, looping: &Instruction) -> bool {
        let is_plain = |each| is_plain(each, looping, &self.pointers, self.values);
        looping.results.is_empty() && looping.blocks[0].instructions.iter().all(is_plain)
    }

    fn join(&mut self, mut first: Instruction, mut second: Instruction) -> Instruction {
        let mut index = Substitution::default();
        index.insert(second.blocks[0].parameters[0], first.blocks[0].parameters[0]);
        index.apply(&mut second.blocks[0]);
        second.carried().into_iter().for_each(|carried| first.carry(carried));
        first.blocks[0].instructions.append(&mut second.blocks[0].instructions);
        self.forward_stores(&mut first);
        self.is_changed = true;
        first
    }

    /// Gives loads what the iteration has stored, and drops a store that it overwrites unread.
    fn forward_stores(&self, looping: &mut Instruction) {
        let (mut cells, mut loaded, mut dropped) = (Vec::<Held>::new(), Substitution::default(), HashSet::new());
        for (position, each) in looping.blocks[0].instructions.iter().enumerate() {
            let is_visit = matches!(each.op, Op::Load | Op::Store);
            let start = is_visit.then(|| self.pointers.start(looping, each.operands[0])).flatten();
            match cells.iter().find(|held| Some(held.start) == start) {
                Some(held) if each.op == Op::Store => dropped.extend(held.unread),
                Some(held) if self.values.ty(held.value) == self.values.ty(each.results[0]) => {
                    loaded.insert(each.results[0], held.value);
                    dropped.insert(position);
                    continue;
                }
                _ => {}
            }
            for visit in visits(each) {
                let is_met = |held: &Held| self.pointers.may_meet(held.start, visit.address);
                cells.retain(|held| !(visit.writes && is_met(held)));
                cells.iter_mut().filter(|held| is_met(held)).for_each(|held| held.unread = None);
            }
            if let (Op::Store, Some(start)) = (&each.op, start) {
                cells.push(Held { start, value: loaded.get(each.operands[1]), unread: Some(position) });
            }
        }
        let mut positions = 0..;
        looping.blocks[0].instructions.retain(|_| positions.next().is_some_and(|at| !dropped.contains(&at)));
        loaded.apply(&mut looping.blocks[0]);
    }
}
