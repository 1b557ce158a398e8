//! What is known of single pointers, for the passes that rearrange loops and buffers.
//!
//! Unlike the other analyses it borrows nothing, so a pass may move instructions while it asks.

use std::collections::{HashMap, HashSet};

use super::{Aliases, Class, Outline};
use crate::ir::{Function, Instruction, Module, Op, Value};

pub struct Pointers {
    /// The class of each pointer, and what it is an offset from.
    origins: HashMap<Value, (Class, Value)>,
    /// For each address that is a loop's index after a pointer from outside that loop, that pointer.
    starts: HashMap<Value, Value>,
    /// The count of each allocation.
    counts: HashMap<Value, Value>,
    /// The allocations that are used for more than loads and stores.
    escaped: HashSet<Value>,
    /// How many loads and how many stores go through each base.
    traffic: HashMap<Value, [usize; 2]>,
}

/// A load or a store.
#[derive(Clone, Copy)]
pub struct Visit {
    pub address: Value,
    pub writes: bool,
}

/// The loads and stores in an instruction, in the order of the text.
pub fn visits(instruction: &Instruction) -> Vec<Visit> {
    let mut visits = Vec::new();
    instruction.walk(&mut |each| {
        if let Op::Load | Op::Store = each.op {
            visits.push(Visit { address: each.operands[0], writes: each.op == Op::Store });
        }
    });
    visits
}

/// Whether an instruction touches cells that [`visits`] does not list.
pub fn has_call(instruction: &Instruction) -> bool {
    instruction.any(&|each| matches!(each.op, Op::Call(..)))
}

impl Pointers {
    pub fn new(module: &Module, function: &Function) -> Self {
        let (outline, aliases) = (Outline::new(function), Aliases::new(module, function));
        let pointers = function.body.defined().into_iter().filter(|&value| function.values.ty(value).is_pointer());
        let origins = pointers.map(|pointer| (pointer, (aliases.class(pointer), outline.base(pointer)))).collect();
        let (starts, counts, traffic) = Default::default();
        let escaped = function.body.yields.iter().map(|&value| outline.base(value)).collect();
        let mut pointers = Self { origins, starts, counts, escaped, traffic };
        function.body.walk(&mut |instruction| pointers.add(instruction, &outline));
        pointers
    }

    fn add(&mut self, instruction: &Instruction, outline: &Outline) {
        let Instruction { op, operands, blocks, results } = instruction;
        let followed = usize::from(matches!(op, Op::Load | Op::Store | Op::Offset | Op::Stop));
        let given = operands[followed..].iter().chain(blocks.iter().flat_map(|block| &block.yields));
        self.escaped.extend(given.map(|&value| outline.base(value)));
        match op {
            Op::Allocate => drop(self.counts.insert(results[0], operands[0])),
            Op::Load | Op::Store => {
                self.traffic.entry(outline.base(operands[0])).or_default()[usize::from(*op == Op::Store)] += 1;
            }
            Op::For(_) => {
                let (index, position) = (blocks[0].parameters[0], outline.place(instruction).position);
                for each in blocks[0].instructions.iter().filter(|each| each.op == Op::Offset) {
                    if each.operands[1] == index && outline.place_of(each.operands[0]).position < position {
                        self.starts.insert(each.results[0], each.operands[0]);
                    }
                }
            }
            _ => {}
        }
    }

    pub fn base(&self, pointer: Value) -> Value {
        self.origins.get(&pointer).map_or(pointer, |&(_, base)| base)
    }

    /// Whether offsets from two pointers may be the same cell.
    pub fn may_meet(&self, a: Value, b: Value) -> bool {
        let (Some((class, a)), Some((other, b))) = (self.origins.get(&a), self.origins.get(&b)) else { return true };
        let are_allocations = self.counts.contains_key(a) && self.counts.contains_key(b);
        class == other && (a == b || !are_allocations)
    }

    /// The pointer that `address` is the index of this very loop after.
    pub fn start(&self, looping: &Instruction, address: Value) -> Option<Value> {
        let start = *self.starts.get(&address)?;
        looping.blocks[0].instructions.iter().any(|each| each.results == [address]).then_some(start)
    }

    /// How many cells `pointer` has, if it is an allocation.
    pub fn count(&self, pointer: Value) -> Option<Value> {
        self.counts.get(&pointer).copied()
    }

    /// Whether `pointer` is an allocation that only its own offsets reach.
    pub fn is_confined(&self, pointer: Value) -> bool {
        self.counts.contains_key(&pointer) && !self.escaped.contains(&pointer)
    }

    pub fn stores(&self, base: Value) -> usize {
        self.traffic.get(&base).map_or(0, |traffic| traffic[1])
    }

    /// Whether `base` is confined, and every load from it is among these instructions.
    pub fn is_read_only_in(&self, base: Value, instructions: &[Instruction]) -> bool {
        let loads = instructions.iter().flat_map(visits).filter(|visit| !visit.writes);
        self.is_confined(base)
            && loads.filter(|load| self.base(load.address) == base).count()
                == self.traffic.get(&base).map_or(0, |traffic| traffic[0])
    }

    /// The runs of which a counted loop stores every cell, without reading what was there. Each has its store's position.
    pub fn overwritten(&self, looping: &Instruction) -> Vec<(usize, Value)> {
        let (Op::For(_), [body]) = (&looping.op, &looping.blocks[..]) else { return Vec::new() };
        let stores = body.instructions.iter().enumerate().filter(|(_, each)| each.op == Op::Store);
        let covered = |(position, store): (usize, &Instruction)| {
            let start = self.start(looping, store.operands[0])?;
            let reads_old = body.instructions.iter().enumerate().any(|(at, each)| {
                let is_new = |visit: &Visit| at > position && visit.address == store.operands[0];
                visits(each).iter().any(|visit| !visit.writes && self.may_meet(visit.address, start) && !is_new(visit))
            });
            (!reads_old && !has_call(looping)).then_some((position, start))
        };
        stores.filter_map(covered).collect()
    }
}
