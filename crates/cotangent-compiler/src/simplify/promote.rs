//! Turns small allocations into scalars, where every use is a load or a store at a constant offset.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::mem;

use crate::ir::{Block, Builder, Carried, Constant, Function, Instruction, Op, Substitution, Type, Value};

const MOST_CELLS: i128 = 64;

/// An allocation, and an offset into it.
type Cell = (Value, i128);

pub fn promote(function: &mut Function) {
    let (cells, types) = promotable(function);
    if cells.is_empty() {
        return;
    }
    let builder = Builder::new(mem::take(&mut function.values));
    let mut promoter = Promoter { builder, cells, types, held: BTreeMap::new(), loaded: Substitution::default() };
    function.body = promoter.block(mem::take(&mut function.body), &[]);
    function.values = promoter.builder.values;
}

/// The cell of each pointer into an allocation that can be promoted, and the type that each cell holds.
fn promotable(function: &Function) -> (HashMap<Value, Cell>, BTreeMap<Cell, Type>) {
    let mut numbers = HashMap::new();
    let mut cells: HashMap<Value, Cell> = HashMap::new();
    let mut types = BTreeMap::new();
    let mut escaping: Vec<Value> = function.body.yields.clone();
    function.body.walk(&mut |instruction @ Instruction { op, operands, blocks, results }| {
        let cell = operands.first().and_then(|pointer| cells.get(pointer)).copied();
        match (op, cell) {
            (Op::Constant(Constant::Int(number)), _) => drop(numbers.insert(results[0], *number)),
            (Op::Allocate, _) if numbers.get(&operands[0]).is_some_and(|&count| count <= MOST_CELLS) => {
                cells.insert(results[0], (results[0], 0));
            }
            (Op::Offset, Some((allocation, offset))) if numbers.contains_key(&operands[1]) => {
                cells.insert(results[0], (allocation, offset + numbers[&operands[1]]));
            }
            (Op::Load | Op::Store, Some(cell)) => {
                let ty = function.values.ty(instruction.moved());
                let is_consistent = *types.entry(cell).or_insert(ty) == ty;
                escaping.extend(&operands[usize::from(is_consistent)..]);
            }
            _ => escaping.extend(operands.iter().chain(blocks.iter().flat_map(|block| &block.yields))),
        }
    });
    let escaped: HashSet<Value> = escaping.iter().filter_map(|pointer| Some(cells.get(pointer)?.0)).collect();
    cells.retain(|_, (allocation, _)| !escaped.contains(allocation));
    (cells, types)
}

struct Promoter {
    builder: Builder,
    cells: HashMap<Value, Cell>,
    types: BTreeMap<Cell, Type>,
    held: BTreeMap<Cell, Value>,
    loaded: Substitution,
}

impl Promoter {
    /// Rewrites a block, which then also yields the contents of `yielded`.
    fn block(&mut self, block: Block, yielded: &[Cell]) -> Block {
        self.builder.open();
        block.instructions.into_iter().for_each(|instruction| self.instruction(instruction));
        let mut yields = self.loaded.all(&block.yields);
        yields.extend(yielded.iter().map(|cell| self.held[cell]));
        self.builder.close(block.parameters, yields)
    }

    fn instruction(&mut self, mut instruction: Instruction) {
        let pointer =
            if instruction.op == Op::Allocate { instruction.results.first() } else { instruction.operands.first() };
        let cell = pointer.and_then(|pointer| self.cells.get(pointer)).copied();
        instruction.operands = self.loaded.all(&instruction.operands);
        match (&instruction.op, cell) {
            (Op::Allocate, Some((allocation, _))) => {
                for (&cell, &ty) in self.types.range((allocation, i128::MIN)..(allocation, i128::MAX)) {
                    self.held.insert(cell, self.builder.zero(ty));
                }
            }
            (Op::Load, Some(cell)) => self.loaded.insert(instruction.results[0], self.held[&cell]),
            (Op::Store, Some(cell)) => drop(self.held.insert(cell, instruction.operands[1])),
            (Op::Offset, Some(_)) => {}
            _ if instruction.blocks.is_empty() => self.builder.push(instruction),
            _ => self.thread_through(instruction),
        }
    }

    /// Makes results of the outer cells that a branch or a loop stores to.
    fn thread_through(&mut self, mut instruction: Instruction) {
        let mut stored = BTreeSet::new();
        instruction.walk(&mut |each| {
            if each.op == Op::Store {
                stored.extend(self.cells.get(&each.operands[0]).filter(|cell| self.held.contains_key(cell)));
            }
        });
        let stored: Vec<Cell> = stored.into_iter().collect();
        let initial: Vec<Value> = stored.iter().map(|cell| self.held[cell]).collect();
        let fresh = |promoter: &mut Self| -> Vec<Value> {
            stored.iter().map(|cell| promoter.builder.values.fresh(promoter.types[cell])).collect()
        };
        let results = fresh(self);
        if instruction.op == Op::If {
            for block in &mut instruction.blocks {
                self.held.extend(stored.iter().copied().zip(initial.iter().copied()));
                *block = self.block(mem::take(block), &stored);
            }
            instruction.results.extend(&results);
        } else {
            let parameters = fresh(self);
            self.held.extend(stored.iter().copied().zip(parameters.iter().copied()));
            instruction.blocks[0] = self.block(mem::take(&mut instruction.blocks[0]), &[]);
            for (at, cell) in stored.iter().enumerate() {
                let (initial, parameter, result) = (initial[at], parameters[at], results[at]);
                instruction.carry(Carried { initial, parameter, next: self.held[cell], result });
            }
        }
        self.held.extend(stored.into_iter().zip(results));
        self.builder.push(instruction);
    }
}
