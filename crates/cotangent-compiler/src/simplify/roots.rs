//! Gives each pointer its root, so that a borrowed slice is read where it lies.
//!
//! A pointer that meets one of another root, or that is stored, returned or given away, moves to the heap through
//! [`Op::Own`].

use std::mem;

use crate::ir::{Access, Block, Builder, Callee, Function, Instruction, Module, Op, Root, Space, Type, Value};

/// A pointer that passes no derivative would have to move to the heap, where it would pass one.
#[derive(Debug)]
pub struct FrozenEscapes;

pub fn assign_roots(module: &Module, function: &mut Function) -> Result<(), FrozenEscapes> {
    let mut roots = Roots { roots: vec![None; function.values.count()], changed: true };
    for (position, (parameter, &access)) in function.body.parameters.iter().zip(&function.access).enumerate() {
        let space = if access == Access::Borrowed { Space::Parameter(position as u16) } else { Space::Heap };
        roots.roots[parameter.index()] = Some(Root { space, frozen: false });
    }
    while mem::take(&mut roots.changed) {
        function.body.walk(&mut |instruction| roots.flow(instruction, function));
    }
    let mut mover = Mover { module, builder: Builder::new(mem::take(&mut function.values)), roots: roots.roots };
    let results = vec![None; function.body.yields.len()];
    let body = mover.block(mem::take(&mut function.body), &results);
    function.values = mover.builder.values;
    function.body = body?;
    Ok(())
}

struct Roots {
    /// By value. A null has none, and fits any.
    roots: Vec<Option<Root>>,
    changed: bool,
}

impl Roots {
    fn meet(&mut self, value: Value, incoming: Option<Root>) {
        let old = self.roots[value.index()];
        let new = if old.zip(incoming).is_some_and(|(a, b)| a != b) { Some(Root::HEAP) } else { old.or(incoming) };
        self.set(value, new);
    }

    fn set(&mut self, value: Value, root: Option<Root>) {
        self.changed |= mem::replace(&mut self.roots[value.index()], root) != root;
    }

    fn flow(&mut self, instruction: &Instruction, function: &Function) {
        let carried = instruction.carried();
        for (at, &result) in instruction.results.iter().enumerate() {
            if !function.values.ty(result).is_pointer() {
                continue;
            }
            let root = |roots: &Self, value: Value| roots.roots[value.index()];
            let sources = match instruction.op {
                Op::Constant(_) => continue,
                Op::Offset | Op::Stop => {
                    let frozen = instruction.op == Op::Stop;
                    let source = root(self, instruction.operands[0]);
                    self.set(result, source.map(|root| Root { frozen: root.frozen || frozen, ..root }));
                    continue;
                }
                Op::Select => [instruction.operands[1], instruction.operands[2]],
                Op::If => [0, 1].map(|branch| instruction.blocks[branch].yields[at]),
                Op::For(_) | Op::Loop => [carried[at].initial, carried[at].next],
                _ => {
                    self.set(result, Some(Root::HEAP));
                    continue;
                }
            };
            sources.into_iter().for_each(|source| self.meet(result, root(self, source)));
            carried.get(at).inspect(|carried| self.set(carried.parameter, root(self, result)));
        }
    }
}

struct Mover<'m> {
    module: &'m Module,
    builder: Builder,
    roots: Vec<Option<Root>>,
}

impl Mover<'_> {
    /// Each of the block's last yields flows into a value of `targets`, or where that is `None`, out of the function.
    fn block(&mut self, mut block: Block, targets: &[Option<Value>]) -> Result<Block, FrozenEscapes> {
        self.builder.open();
        block.parameters.iter().for_each(|&parameter| self.retype(parameter));
        for mut instruction in block.instructions {
            let results: Vec<Option<Value>> = instruction.results.iter().copied().map(Some).collect();
            match instruction.op {
                Op::For(_) | Op::Loop => self.convert(&mut instruction.operands, &results)?,
                Op::Select => self.convert(&mut instruction.operands, &[results[0]; 2])?,
                Op::Store => self.convert(&mut instruction.operands, &[None])?,
                Op::Call(callee, _) => self.pass(&mut instruction.operands, callee)?,
                _ => {}
            }
            let blocks = instruction.blocks.into_iter().map(|block| self.block(block, &results));
            instruction.blocks = blocks.collect::<Result<_, _>>()?;
            instruction.results.iter().for_each(|&result| self.retype(result));
            self.push(instruction);
        }
        self.convert(&mut block.yields, targets)?;
        Ok(self.builder.close(block.parameters, block.yields))
    }

    /// A load through a frozen pointer gets a stop of its own, so that later passes need not look at roots for that.
    fn push(&mut self, mut instruction: Instruction) {
        if instruction.op != Op::Load || !self.is_frozen(instruction.operands[0]) {
            return self.builder.push(instruction);
        }
        let loaded = self.builder.values.like(instruction.results[0]);
        let stopped = mem::replace(&mut instruction.results[0], loaded);
        self.builder.push(instruction);
        self.builder.push(Instruction::new(Op::Stop, &[loaded], &[stopped]));
    }

    fn is_frozen(&self, value: Value) -> bool {
        self.builder.ty(value).root().is_some_and(|root| root.frozen)
    }

    fn retype(&mut self, value: Value) {
        if let (Type::Pointer(bank, _), Some(root)) = (self.builder.ty(value), self.roots[value.index()]) {
            self.builder.values.retype(value, Type::Pointer(bank, root));
        }
    }

    fn pass(&mut self, arguments: &mut [Value], callee: Callee) -> Result<(), FrozenEscapes> {
        let parameters = self.module.signature(callee).parameters;
        for (at, (argument, (_, access))) in arguments.iter_mut().zip(parameters).enumerate() {
            // A callee may move a borrowed pointer too, so it can be trusted with a frozen one only if it cuts that itself.
            // A parallel loop does, as it copies the cells.
            let is_cut = self.module.is_parallel(callee)
                || matches!(callee, Callee::Foreign(index) if self.module.foreign[index].cuts[at]);
            if access != Access::Borrowed || self.is_frozen(*argument) && !is_cut {
                self.convert(std::slice::from_mut(argument), &[None])?;
            }
        }
        Ok(())
    }

    fn convert(&mut self, sources: &mut [Value], targets: &[Option<Value>]) -> Result<(), FrozenEscapes> {
        for (source, target) in sources.iter_mut().rev().zip(targets.iter().rev()) {
            let ty = self.builder.ty(*source);
            let wanted = target.and_then(|target| self.roots[target.index()]).unwrap_or(Root::HEAP);
            match ty.root() {
                Some(root) if wanted != Root::HEAP || root == wanted => {}
                Some(Root { frozen: true, .. }) => return Err(FrozenEscapes),
                Some(_) => *source = self.builder.value(Op::Own, &[*source], ty.unrooted()),
                None => {}
            }
        }
        Ok(())
    }
}
