//! Which pointers may reach the same cells, by Steensgaard's unification.
//!
//! Each parameter starts in a class of its own. That is sound for reads and writes because Rust lets no other
//! parameter reach what one of them may write.

use std::collections::HashMap;

use crate::ir::{Access, Bank, Function, Instruction, Module, Op, Type, Value};

/// A set of cells of one bank. Pointers of different classes never meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Class(usize);

/// A read or a write of a class by one instruction.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub class: Class,
    /// The pointer that is used, unless the cells lie behind further pointers.
    pub pointer: Option<Value>,
    pub writes: bool,
}

pub struct Aliases<'f> {
    module: &'f Module,
    function: &'f Function,
    /// A forest over one node for each value, and further nodes for what words point to.
    parents: Vec<usize>,
    /// For each tree's root, what the pointers in its cells point to, by bank.
    contents: HashMap<usize, [Option<usize>; 3]>,
}

impl Class {
    pub fn index(self) -> usize {
        self.0
    }
}

impl<'f> Aliases<'f> {
    pub fn new(module: &'f Module, function: &'f Function) -> Self {
        let parents = (0..function.values.count()).collect();
        let mut aliases = Self { module, function, parents, contents: HashMap::new() };
        function.body.walk(&mut |instruction| aliases.constrain(instruction));
        for node in 0..aliases.parents.len() {
            aliases.parents[node] = aliases.find(node);
        }
        aliases
    }

    /// A bound on [`Class::index`].
    pub fn count(&self) -> usize {
        self.parents.len()
    }

    pub fn class(&self, pointer: Value) -> Class {
        Class(self.parents[pointer.index()])
    }

    /// The class of `value`, if it is a pointer, and then every class behind it.
    pub fn reach(&self, value: Value) -> Vec<Class> {
        let mut classes = Vec::from_iter(self.bank(value).map(|_| self.class(value)));
        let mut next = 0;
        while let Some(class) = classes.get(next) {
            for &node in self.contents.get(&class.0).into_iter().flatten().flatten() {
                if !classes.contains(&Class(self.parents[node])) {
                    classes.push(Class(self.parents[node]));
                }
            }
            next += 1;
        }
        classes
    }

    /// The classes behind the parameters with an access that passes the test.
    pub fn behind_parameters(&self, test: impl Fn(Access) -> bool) -> Vec<Class> {
        let parameters = self.function.body.parameters.iter().zip(&self.function.access);
        parameters.filter(|&(_, &access)| test(access)).flat_map(|(&parameter, _)| self.reach(parameter)).collect()
    }

    /// What the instruction itself reads and writes. A call also counts as reading what it returns, since its reverse
    /// sweep may.
    pub fn touches(&self, instruction: &Instruction) -> Vec<Touch> {
        let direct = |writes| {
            let pointer = instruction.operands[0];
            vec![Touch { class: self.class(pointer), pointer: Some(pointer), writes }]
        };
        match instruction.op {
            Op::Load => direct(false),
            Op::Store => direct(true),
            Op::Call(callee, _) => {
                let writes = self.module.signature(callee).parameters.into_iter().map(|(_, a)| a == Access::Mutable);
                let results = instruction.results.iter().map(|result| (result, false));
                let mut touches = Vec::new();
                for (&value, writes) in instruction.operands.iter().zip(writes).chain(results) {
                    let pointer = matches!(self.bank(value), Some(Bank::Float(_))).then_some(value);
                    touches.extend(self.reach(value).into_iter().map(|class| Touch { class, pointer, writes }));
                }
                touches
            }
            _ => Vec::new(),
        }
    }

    fn bank(&self, value: Value) -> Option<Bank> {
        match self.function.values.ty(value) {
            Type::Pointer(bank, _) => Some(bank),
            _ => None,
        }
    }

    fn constrain(&mut self, instruction: &Instruction) {
        let Instruction { op, operands, blocks, results } = instruction;
        match *op {
            Op::Offset | Op::Stop | Op::Own => self.merge(results[0], operands[0]),
            Op::Select => operands[1..].iter().for_each(|&operand| self.merge(results[0], operand)),
            Op::Load => self.hold(operands[0], results[0]),
            Op::Store => self.hold(operands[0], operands[1]),
            Op::If => {
                for block in blocks {
                    results.iter().zip(&block.yields).for_each(|(&result, &value)| self.merge(result, value));
                }
            }
            Op::For(_) | Op::Loop => {
                for carried in instruction.carried() {
                    for value in [carried.initial, carried.parameter, carried.next] {
                        self.merge(carried.result, value);
                    }
                }
            }
            Op::Call(callee, _) => {
                let holds_pointers = (Type::pointer(Bank::Word), Access::Mutable);
                if results.iter().any(|&result| self.bank(result).is_some())
                    || self.module.signature(callee).parameters.contains(&holds_pointers)
                {
                    self.entangle(&[&operands[..], results].concat());
                } else {
                    // Gives a class to whatever the callee reaches, even if this function never loads a pointer to it.
                    operands.iter().for_each(|&operand| self.entangle_alone(operand));
                }
            }
            _ => {}
        }
    }

    fn merge(&mut self, a: Value, b: Value) {
        if self.bank(a).is_some() {
            self.unify(a.index(), b.index());
        }
    }

    /// Records that the cells of `cell` may hold `value`.
    fn hold(&mut self, cell: Value, value: Value) {
        if let Some(bank) = self.bank(value) {
            let target = self.target(cell.index(), bank);
            self.unify(target, value.index());
        }
    }

    /// A callee that can hand back pointers may put any that it reaches anywhere.
    fn entangle(&mut self, values: &[Value]) {
        let words = self.fresh();
        let inner = self.target(words, Bank::Word);
        self.unify(words, inner);
        for bank in Bank::ALL {
            let target = self.target(words, bank);
            for &value in values {
                if self.bank(value) == Some(bank) {
                    self.unify(target, value.index());
                }
            }
        }
    }

    fn entangle_alone(&mut self, value: Value) {
        if self.bank(value) == Some(Bank::Word) {
            self.entangle(&[value]);
        }
    }

    fn fresh(&mut self) -> usize {
        self.parents.push(self.parents.len());
        self.parents.len() - 1
    }

    fn target(&mut self, node: usize, bank: Bank) -> usize {
        let (root, fresh) = (self.find(node), self.fresh());
        *self.contents.entry(root).or_default()[bank.index()].get_or_insert(fresh)
    }

    fn find(&mut self, mut node: usize) -> usize {
        while self.parents[node] != node {
            self.parents[node] = self.parents[self.parents[node]];
            node = self.parents[node];
        }
        node
    }

    fn unify(&mut self, a: usize, b: usize) {
        let mut pending = vec![(a, b)];
        while let Some((a, b)) = pending.pop() {
            let (kept, merged) = (self.find(a), self.find(b));
            if kept == merged {
                continue;
            }
            self.parents[merged] = kept;
            let Some(moved) = self.contents.remove(&merged) else { continue };
            for (slot, moved) in self.contents.entry(kept).or_default().iter_mut().zip(moved) {
                match (*slot, moved) {
                    (Some(a), Some(b)) => pending.push((a, b)),
                    _ => *slot = slot.or(moved),
                }
            }
        }
    }
}
