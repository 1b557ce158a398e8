//! One walk that folds constants and identities, shares equal computations, forwards stores to loads, and flattens
//! branches that are decided or small.

use std::collections::HashMap;
use std::mem;

use super::constants::evaluate;
use crate::analysis::{Effect, effect, is_cheap};
use crate::ir::{Binary, Block, Builder, Carried, Constant, Function, Instruction, Op, Substitution, Type, Value};

/// A branch with at most this many instructions, all cheap and harmless, becomes selections.
const MOST_SPECULATED: usize = 10;

pub fn fold(function: &mut Function) {
    let mut folder = Folder {
        constants: vec![None; function.values.count()],
        builder: Builder::new(mem::take(&mut function.values)),
        replaced: Substitution::default(),
        available: HashMap::new(),
        scope: Vec::new(),
        cells: HashMap::new(),
    };
    function.body = folder.block(mem::take(&mut function.body), None);
    function.values = folder.builder.values;
}

/// A computation: its operation, operands and result type.
type Key = (Op, Vec<Value>, Option<Type>);

struct Folder {
    builder: Builder,
    replaced: Substitution,
    /// By value. A condition is a constant inside its own branches.
    constants: Vec<Option<Constant>>,
    available: HashMap<Key, Vec<Value>>,
    /// The keys of `available` in the order of their arrival.
    scope: Vec<Key>,
    /// What each pointer's cell is known to hold.
    cells: HashMap<Value, Value>,
}

enum Rewrite {
    To(Value),
    Constant(Constant),
    Op(Op),
    Nothing,
}

impl Folder {
    fn constant(&self, value: Value) -> Option<Constant> {
        self.constants.get(value.index()).copied().flatten()
    }

    fn assume(&mut self, value: Value, constant: Option<Constant>) {
        self.constants.resize(self.builder.values.count(), None);
        self.constants[value.index()] = constant;
    }

    fn block(&mut self, block: Block, condition: Option<(Value, bool)>) -> Block {
        let (scope, cells) = (self.scope.len(), mem::take(&mut self.cells));
        condition.inspect(|&(value, truth)| self.assume(value, Some(Constant::Bool(truth))));
        self.builder.open();
        let yields = self.splice(block.instructions, &block.yields);
        condition.inspect(|&(value, _)| self.assume(value, None));
        self.cells = cells;
        for key in self.scope.split_off(scope) {
            self.available.remove(&key);
        }
        self.builder.close(block.parameters, yields)
    }

    fn splice(&mut self, instructions: Vec<Instruction>, yields: &[Value]) -> Vec<Value> {
        for mut instruction in instructions {
            instruction.operands = self.replaced.all(&instruction.operands);
            match instruction.op {
                Op::If => self.branch(instruction),
                Op::For(_) | Op::Loop => self.looping(instruction),
                _ => self.simple(instruction),
            }
        }
        self.replaced.all(yields)
    }

    fn replace(&mut self, old: &[Value], new: &[Value]) {
        for (&old, &new) in old.iter().zip(new) {
            if let Some(name) = self.builder.values.name(old).map(str::to_owned) {
                self.builder.values.suggest_name(new, &name);
            }
            self.replaced.insert(old, new);
        }
    }

    fn keep(&mut self, instruction: Instruction) {
        let values = &self.builder.values;
        if let Op::Store = instruction.op {
            let bank = values.ty(instruction.operands[1]).bank();
            self.cells.retain(|_, held| values.ty(*held).bank() != bank);
            self.cells.insert(instruction.operands[0], instruction.operands[1]);
        } else if instruction.any(&|each| matches!(each.op, Op::Store | Op::Call(..) | Op::Workspace(_))) {
            self.cells.clear();
        } else if let Op::Load = instruction.op {
            self.cells.insert(instruction.operands[0], instruction.results[0]);
        }
        self.builder.push(instruction);
    }

    fn simple(&mut self, mut instruction: Instruction) {
        let ty = instruction.results.first().map(|&result| self.builder.ty(result));
        match self.rewrite(&instruction, ty) {
            Some(Rewrite::To(value)) => return self.replace(&instruction.results, &[value]),
            Some(Rewrite::Nothing) => return,
            Some(Rewrite::Constant(constant)) => {
                (instruction.op, instruction.operands) = (Op::Constant(constant), vec![])
            }
            Some(Rewrite::Op(op)) => instruction.op = op,
            None => {}
        }
        if matches!(effect(&instruction, &self.builder.values), Effect::None | Effect::Panics) {
            let key = (instruction.op.clone(), instruction.operands.clone(), ty);
            // Sharing a null would tell alias analysis that unrelated pointers meet.
            let is_null = instruction.operands.is_empty() && ty.is_some_and(Type::is_pointer);
            if let Some(earlier) = self.available.get(&key).filter(|_| !is_null) {
                return self.replace(&instruction.results, &earlier.clone());
            }
            self.available.insert(key.clone(), instruction.results.clone());
            self.scope.push(key);
        }
        if let Op::Constant(constant) = instruction.op {
            self.assume(instruction.results[0], Some(constant));
        }
        self.keep(instruction);
    }

    fn rewrite(&self, instruction: &Instruction, ty: Option<Type>) -> Option<Rewrite> {
        use Constant::{Bool, Float, Int};
        let Instruction { op, operands, .. } = instruction;
        let known: Vec<Option<Constant>> = operands.iter().map(|&operand| self.constant(operand)).collect();
        if let (Some(constants), Some(ty)) = (known.iter().copied().collect::<Option<Vec<_>>>(), ty)
            && let Some(constant) = evaluate(op, &constants, ty)
        {
            return Some(Rewrite::Constant(constant));
        }
        let operand = |position: usize| Some(Rewrite::To(operands[position]));
        // For commutative operations: a constant operand, and the other operand.
        let lone = (0..known.len().min(2)).find_map(|at| Some((known[at]?, 1 - at)));
        match (op, &known[..], lone) {
            (Op::Binary(Binary::Add) | Op::Wrapping(Binary::Add), _, Some((Int(0), other)))
            | (
                Op::Binary(Binary::Mul) | Op::Wrapping(Binary::Mul) | Op::Method("saturating_mul"),
                _,
                Some((Int(1), other)),
            )
            | (Op::Binary(Binary::And), _, Some((Bool(true), other)))
            | (Op::Binary(Binary::Or), _, Some((Bool(false), other))) => operand(other),
            (Op::Binary(Binary::Mul) | Op::Wrapping(Binary::Mul), _, Some((absorbing @ Int(0), _)))
            | (Op::Binary(Binary::And), _, Some((absorbing @ Bool(false), _)))
            | (Op::Binary(Binary::Or), _, Some((absorbing @ Bool(true), _))) => Some(Rewrite::Constant(absorbing)),
            (Op::Binary(Binary::Sub) | Op::Wrapping(Binary::Sub) | Op::Offset, [_, Some(Int(0))], _)
            | (Op::Binary(Binary::Div), [_, Some(Int(1))], _) => operand(0),
            (Op::Binary(Binary::Mul) | Op::Times, _, Some((Float(bits), other))) if f64::from_bits(bits) == 1.0 => {
                operand(other)
            }
            (Op::Accumulate, _, Some((Float(0), other))) => operand(other),
            (Op::Times, _, Some((Float(0), _))) => Some(Rewrite::Constant(Float(0))),
            (Op::Times, _, Some((Float(bits), _))) if f64::from_bits(bits).is_normal() => {
                Some(Rewrite::Op(Op::Binary(Binary::Mul)))
            }
            (Op::Method("min" | "max"), ..) if operands[0] == operands[1] && !ty?.is_float() => operand(0),
            (Op::Splat, [Some(constant)], _) => Some(Rewrite::Constant(*constant)),
            (Op::Cast, ..) if ty == Some(self.builder.ty(operands[0])) => operand(0),
            (Op::Select, [Some(Bool(truth)), ..], _) => operand(if *truth { 1 } else { 2 }),
            (Op::Select, [_, Some(Bool(true)), Some(Bool(false))], _) => operand(0),
            (Op::Select, ..) if operands[1] == operands[2] => operand(1),
            (Op::Assert(_), [Some(Bool(true)), ..], _) => Some(Rewrite::Nothing),
            (Op::CheckIndex, [Some(Int(index)), Some(Int(length))], _) if index < length => Some(Rewrite::Nothing),
            (Op::Load, ..) => self
                .cells
                .get(&operands[0])
                .filter(|&&held| Some(self.builder.ty(held)) == ty)
                .map(|&held| Rewrite::To(held)),
            _ => None,
        }
    }

    fn branch(&mut self, mut instruction: Instruction) {
        let condition = instruction.operands[0];
        if let Some(Constant::Bool(truth)) = self.constant(condition) {
            let taken = instruction.blocks.swap_remove(usize::from(!truth));
            let yields = self.splice(taken.instructions, &taken.yields);
            return self.replace(&instruction.results, &yields);
        }
        let blocks = mem::take(&mut instruction.blocks).into_iter().zip([true, false]);
        instruction.blocks = blocks.map(|(block, truth)| self.block(block, Some((condition, truth)))).collect();
        if self.is_worth_speculating(&instruction) {
            let [then, otherwise] = [0, 1].map(|at| {
                let block = mem::take(&mut instruction.blocks[at]);
                block.instructions.into_iter().for_each(|speculated| self.builder.push(speculated));
                block.yields
            });
            for ((result, then), otherwise) in instruction.results.into_iter().zip(then).zip(otherwise) {
                self.simple(Instruction::new(Op::Select, &[condition, then, otherwise], &[result]));
            }
            return;
        }
        let yields = instruction.blocks[0].yields.iter().zip(&instruction.blocks[1].yields);
        let settled: Vec<Option<Value>> = yields
            .map(|(&then, &otherwise)| match (self.constant(then), self.constant(otherwise)) {
                (Some(Constant::Bool(true)), Some(Constant::Bool(false))) => Some(condition),
                _ => (then == otherwise).then_some(then),
            })
            .collect();
        self.settle(instruction, &settled);
    }

    fn is_worth_speculating(&self, branch: &Instruction) -> bool {
        let values = &self.builder.values;
        let instructions = || branch.blocks.iter().flat_map(|block| &block.instructions);
        instructions().all(|each| effect(each, values) == Effect::None && is_cheap(each, values))
            && instructions().filter(|each| !each.operands.is_empty()).count() <= MOST_SPECULATED
    }

    fn looping(&mut self, mut instruction: Instruction) {
        if matches!(instruction.op, Op::For(_)) && self.constant(instruction.operands[0]) == Some(Constant::Int(0)) {
            return self.replace(&instruction.results, &instruction.operands[1..]);
        }
        instruction.blocks[0] = self.block(mem::take(&mut instruction.blocks[0]), None);
        let mut unchanging = Substitution::default();
        let mut settled: Vec<Option<Value>> = (instruction.carried().into_iter())
            .map(|carried| {
                let initial =
                    [carried.parameter, carried.initial].contains(&carried.next).then_some(carried.initial)?;
                unchanging.insert(carried.parameter, initial);
                Some(initial)
            })
            .collect();
        let carried = instruction.carried();
        for (at, first) in first_equals(&carried).into_iter().enumerate() {
            if first != at && settled[at].is_none() {
                unchanging.insert(carried[at].parameter, unchanging.get(carried[first].parameter));
                settled[at] = settled[first].or(Some(carried[first].result));
            }
        }
        if settled.iter().any(Option::is_some) {
            unchanging.apply(&mut instruction.blocks[0]);
        }
        self.settle(instruction, &settled);
    }

    /// Keeps a branch or a loop, less the results whose values are known without it.
    fn settle(&mut self, mut instruction: Instruction, settled: &[Option<Value>]) {
        for (&result, value) in instruction.results.iter().zip(settled) {
            self.replace(&[result], value.as_slice());
        }
        instruction.retain_results(&settled.iter().map(Option::is_none).collect::<Vec<_>>());
        self.keep(instruction);
    }
}

/// For each carried value, the position of the first that equals it in every iteration, as the lengths of two swapped
/// buffers do. Those that start equal are taken to stay so, until what they become tells them apart.
fn first_equals(carried: &[Carried]) -> Vec<usize> {
    let mut firsts = vec![0; carried.len()];
    loop {
        let (mut merged, mut seen) = (Substitution::default(), HashMap::new());
        carried.iter().zip(&firsts).for_each(|(each, &first)| merged.insert(each.parameter, carried[first].parameter));
        let keys = carried.iter().zip(&firsts).map(|(each, &first)| (first, each.initial, merged.get(each.next)));
        let refined: Vec<usize> = keys.enumerate().map(|(at, key)| *seen.entry(key).or_insert(at)).collect();
        if refined == firsts {
            return firsts;
        }
        firsts = refined;
    }
}
