//! Re-slicing: a loop that walks along an array gets a slice of exactly its own length, and so needs no bounds checks.

use std::collections::HashMap;

use crate::analysis::uses_tape;
use crate::ir::{Binary, Constant, Function, Instruction, Op, Value, Values};

/// The cells from `start` that a loop visits: `step` in each iteration.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Window {
    pub start: Value,
    pub in_shadows: bool,
    pub step: usize,
    pub index: Value,
}

pub struct Windows<'f> {
    values: &'f Values,
    /// By address, whether its shadow is meant, and how many cells are moved.
    by_address: HashMap<(Value, bool, usize), Window>,
    by_index: HashMap<Value, Vec<Window>>,
    /// Their names, once they are bound.
    pub names: HashMap<Window, String>,
}

/// Whether an instruction touches cells, and if so whether it is their shadows.
pub fn in_shadows(instruction: &Instruction) -> Option<bool> {
    match instruction.op {
        Op::Load | Op::Store => Some(false),
        Op::LoadShadow | Op::TakeShadow | Op::AddShadow => Some(true),
        _ => None,
    }
}

impl<'f> Windows<'f> {
    pub fn new(function: &'f Function) -> Self {
        let (by_address, by_index, names) = Default::default();
        let mut windows = Self { values: &function.values, by_address, by_index, names };
        let mut constants = HashMap::new();
        function.body.walk(&mut |instruction| {
            if let Op::Constant(Constant::Int(number)) = instruction.op {
                constants.insert(instruction.results[0], number as usize);
            }
        });
        // A window borrows the workspace, which therefore cannot grow.
        let may_grow = |each: &Instruction| {
            uses_tape(each) || matches!(each.op, Op::Allocate | Op::Own | Op::Forget(_) | Op::Apart)
        };
        function.body.walk(&mut |looping| {
            if matches!(looping.op, Op::For(_)) && !looping.any(&may_grow) {
                windows.add(looping, &constants);
            }
        });
        windows
    }

    fn add(&mut self, looping: &Instruction, constants: &HashMap<Value, usize>) {
        let body = &looping.blocks[0];
        let (index, inside) = (body.parameters[0], body.defined());
        let mut steps = HashMap::from([(index, 1)]);
        let mut addresses = HashMap::new();
        for instruction @ Instruction { op, operands, results, .. } in &body.instructions {
            if *op == Op::Wrapping(Binary::Mul) && operands[0] == index {
                steps.extend(constants.get(&operands[1]).map(|&step| (results[0], step)));
            } else if *op == Op::Offset && !inside.contains(&operands[0]) {
                addresses.extend(steps.get(&operands[1]).map(|&step| (results[0], (operands[0], step))));
            } else if let Some(in_shadows) = in_shadows(instruction)
                && let Some(&(start, step)) = addresses.get(&operands[0])
                && self.values.ty(instruction.moved()).cells() == step
            {
                let window = Window { start, in_shadows, step, index };
                if self.by_address.insert((operands[0], in_shadows, step), window).is_none() {
                    self.by_index.entry(index).or_default().push(window);
                }
            }
        }
    }

    /// The window through which an instruction reaches its cells.
    pub fn of(&self, instruction: &Instruction) -> Option<Window> {
        let in_shadows = in_shadows(instruction)?;
        self.by_address
            .get(&(instruction.operands[0], in_shadows, self.values.ty(instruction.moved()).cells()))
            .copied()
    }

    pub fn of_loop(&self, index: Value) -> Vec<Window> {
        self.by_index.get(&index).cloned().unwrap_or_default()
    }
}
