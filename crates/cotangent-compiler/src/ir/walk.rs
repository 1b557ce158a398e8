//! Visiting, renaming and copying blocks. See Note [One copy of a walk].

use std::collections::{BTreeSet, HashMap};
use std::mem;

use super::{Block, Builder, Function, Instruction, Op, Value, Values};

/// A value that a loop carries, at each of the four places where it appears.
#[derive(Clone, Copy, Debug)]
pub struct Carried {
    pub initial: Value,
    pub parameter: Value,
    pub next: Value,
    pub result: Value,
}

#[derive(Clone, Debug, Default)]
pub struct Substitution(HashMap<Value, Value>);

impl Function {
    /// Replaces each instruction by what `replace` appends, after those nested in it.
    pub fn rewrite(&mut self, mut replace: impl FnMut(&mut Builder, Instruction)) {
        let mut builder = Builder::new(mem::take(&mut self.values));
        self.body.rewrite(&mut builder, &mut replace);
        self.values = builder.values;
    }
}

impl Block {
    fn rewrite(&mut self, builder: &mut Builder, replace: &mut dyn FnMut(&mut Builder, Instruction)) {
        builder.open();
        for mut instruction in mem::take(&mut self.instructions) {
            instruction.blocks.iter_mut().for_each(|block| block.rewrite(builder, replace));
            replace(builder, instruction);
        }
        self.instructions = builder.close(Vec::new(), Vec::new()).instructions;
    }

    /// Visits every instruction, each before those nested in it.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Instruction)) {
        self.instructions.iter().for_each(|instruction| instruction.walk(visit));
    }

    pub fn walk_mut(&mut self, visit: &mut dyn FnMut(&mut Instruction)) {
        for instruction in &mut self.instructions {
            visit(instruction);
            instruction.blocks.iter_mut().for_each(|block| block.walk_mut(visit));
        }
    }

    /// Visits every block, each after those nested in it.
    pub fn each_block_mut(&mut self, visit: &mut dyn FnMut(&mut Block)) {
        self.instructions.iter_mut().flat_map(|each| &mut each.blocks).for_each(|block| block.each_block_mut(visit));
        visit(self);
    }

    pub fn any(&self, test: &dyn Fn(&Instruction) -> bool) -> bool {
        self.instructions.iter().any(|instruction| instruction.any(test))
    }

    /// The number of instructions, nested ones included.
    pub fn size(&self) -> usize {
        let mut size = 0;
        self.walk(&mut |_| size += 1);
        size
    }

    /// The values that this block or a nested one defines.
    pub fn defined(&self) -> BTreeSet<Value> {
        let mut defined: BTreeSet<Value> = self.parameters.iter().copied().collect();
        self.walk(&mut |instruction| {
            defined.extend(&instruction.results);
            defined.extend(instruction.blocks.iter().flat_map(|block| &block.parameters));
        });
        defined
    }

    /// Visits each use of a value, as an operand or a yield.
    pub fn uses(&self, visit: &mut dyn FnMut(Value)) {
        self.walk(&mut |instruction| {
            instruction.operands.iter().copied().for_each(&mut *visit);
            instruction.blocks.iter().flat_map(|block| &block.yields).copied().for_each(&mut *visit);
        });
        self.yields.iter().copied().for_each(visit);
    }
}

impl Instruction {
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Instruction)) {
        visit(self);
        self.blocks.iter().for_each(|block| block.walk(visit));
    }

    /// Whether this instruction or a nested one passes the test.
    pub fn any(&self, test: &dyn Fn(&Instruction) -> bool) -> bool {
        test(self) || self.blocks.iter().any(|block| block.any(test))
    }

    /// The index of a counted loop. Passes know the loop by it, since it stays when the loop moves.
    pub fn index(&self) -> Option<Value> {
        matches!(self.op, Op::For(_)).then(|| self.blocks[0].parameters[0])
    }

    /// What a load or a store moves, of a cell or of its shadow.
    pub fn moved(&self) -> Value {
        self.results.first().copied().unwrap_or_else(|| self.operands[1])
    }

    /// What a loop carries; nothing for other instructions. Carried values stand last in each of their lists.
    pub fn carried(&self) -> Vec<Carried> {
        let count = if self.op.is_loop() { self.results.len() } else { 0 };
        let at = |values: &[Value], position: usize| values[values.len() - count + position];
        (0..count)
            .map(|position| Carried {
                initial: at(&self.operands, position),
                parameter: at(&self.blocks[0].parameters, position),
                next: at(&self.blocks[0].yields, position),
                result: self.results[position],
            })
            .collect()
    }

    /// Makes a loop carry one more value.
    pub fn carry(&mut self, carried: Carried) {
        self.operands.push(carried.initial);
        self.blocks[0].parameters.push(carried.parameter);
        self.blocks[0].yields.push(carried.next);
        self.results.push(carried.result);
    }

    /// Keeps only some results of a branch or a loop, and what feeds them.
    pub fn retain_results(&mut self, keep: &[bool]) {
        let retain = |values: &mut Vec<Value>| {
            let tail = values.split_off(values.len() - keep.len());
            values.extend(tail.into_iter().zip(keep).filter_map(|(value, &keep)| keep.then_some(value)));
        };
        retain(&mut self.results);
        self.blocks.iter_mut().for_each(|block| retain(&mut block.yields));
        if self.op != Op::If {
            retain(&mut self.operands);
            retain(&mut self.blocks[0].parameters);
        }
    }
}

impl Substitution {
    pub fn insert(&mut self, from: Value, to: Value) {
        self.0.insert(from, to);
    }

    pub fn bind(&mut self, from: &[Value], to: &[Value]) {
        self.0.extend(from.iter().copied().zip(to.iter().copied()));
    }

    pub fn get(&self, value: Value) -> Value {
        self.0.get(&value).copied().unwrap_or(value)
    }

    pub fn all(&self, values: &[Value]) -> Vec<Value> {
        values.iter().map(|&value| self.get(value)).collect()
    }

    /// Replaces the uses in a block.
    pub fn apply(&self, block: &mut Block) {
        block.yields = self.all(&block.yields);
        for instruction in &mut block.instructions {
            instruction.operands = self.all(&instruction.operands);
            instruction.blocks.iter_mut().for_each(|block| self.apply(block));
        }
    }

    /// A copy that defines new values, each made by `fresh` from the one that it stands for.
    pub fn copy_with(&mut self, original: &Instruction, fresh: &mut dyn FnMut(Value) -> Value) -> Instruction {
        let operands = self.all(&original.operands);
        let blocks = original.blocks.iter().map(|block| self.copy_block_with(block, fresh)).collect();
        Instruction { op: original.op.clone(), operands, blocks, results: self.define(&original.results, fresh) }
    }

    pub fn copy(&mut self, original: &Instruction, values: &mut Values) -> Instruction {
        self.copy_with(original, &mut |value| values.like(value))
    }

    pub fn copy_block(&mut self, original: &Block, values: &mut Values) -> Block {
        self.copy_block_with(original, &mut |value| values.like(value))
    }

    fn copy_block_with(&mut self, original: &Block, fresh: &mut dyn FnMut(Value) -> Value) -> Block {
        let parameters = self.define(&original.parameters, fresh);
        let instructions = original.instructions.iter().map(|each| self.copy_with(each, fresh)).collect();
        Block { parameters, instructions, yields: self.all(&original.yields) }
    }

    fn define(&mut self, originals: &[Value], fresh: &mut dyn FnMut(Value) -> Value) -> Vec<Value> {
        let copies: Vec<Value> = originals.iter().map(|&value| fresh(value)).collect();
        self.bind(originals, &copies);
        copies
    }
}
