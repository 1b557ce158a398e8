//! Gives the reverse sweep the values of the forward sweep that it needs: by repeating an instruction where that takes
//! less tape, and otherwise by saving.
//!
//! Either happens in the reverse of the block that defines the value, so once however deep the loops that ask for it.

use std::mem;

use super::Reverser;
use crate::analysis::{Effect, effect, is_cheap};
use crate::ir::{Bank, Binary, Instruction, Op, Value};

/// The most instructions that are repeated to spare one save.
const MOST_REPEATED: usize = 24;

impl<'a> Reverser<'a> {
    pub(super) fn primal(&mut self, value: Value) -> Value {
        if let Some(&known) = self.primals.get(&value) {
            return known;
        }
        let depth = self.outline.place_of(value).depth;
        let Some(original) =
            self.repeatable(value).filter(|_| self.saves_to_repeat(value).is_some_and(|saves| saves <= 1))
        else {
            return self.save_at(value, depth);
        };
        let operands: Vec<Value> = original.operands.iter().map(|&operand| self.primal(operand)).collect();
        let op = match original.op {
            // The forward sweep has shown that it does not overflow.
            Op::Binary(op @ (Binary::Add | Binary::Sub | Binary::Mul)) if !self.builder.ty(value).is_float() => {
                Op::Wrapping(op)
            }
            ref op => op.clone(),
        };
        self.memory.note_reload(original, &mut self.reloads);
        let repeated = self.stand_in(value);
        self.builder.block_at(depth + 1).push(Instruction::new(op, &operands, &[repeated]));
        repeated
    }

    /// Saves a value that the current block's forward sweep has gained.
    pub(super) fn save(&mut self, value: Value) -> Value {
        self.save_at(value, self.frames.len())
    }

    pub(super) fn stand_in(&mut self, value: Value) -> Value {
        let primal = self.builder.values.like(value);
        self.primals.insert(value, primal);
        self.originals.insert(primal, value);
        primal
    }

    /// The saves that end the current segment, last first, and the restores that begin its reverse. Lanes go singly.
    pub(super) fn close_segment(&mut self) -> (Vec<Instruction>, Vec<Instruction>) {
        let saved = mem::take(&mut self.frame().saved);
        let (lanes, scalars): (Vec<_>, Vec<_>) =
            saved.into_iter().partition(|&(value, _)| self.builder.ty(value).cells() > 1);
        let by_bank = Bank::ALL
            .map(|bank| scalars.iter().copied().filter(|&(value, _)| self.builder.ty(value).bank() == bank).collect());
        let groups = lanes.into_iter().map(|pair| vec![pair]).chain(by_bank).filter(|group| !group.is_empty());
        let save_and_restore = |group: Vec<(Value, Value)>| {
            let (values, restored): (Vec<Value>, Vec<Value>) = group.into_iter().unzip();
            (Instruction::new(Op::Save, &values, &[]), Instruction::new(Op::Restore, &[], &restored))
        };
        groups.map(save_and_restore).unzip()
    }

    fn save_at(&mut self, value: Value, depth: usize) -> Value {
        let restored = self.stand_in(value);
        self.frames[depth - 1].saved.push((value, restored));
        restored
    }

    fn repeatable(&self, value: Value) -> Option<&'a Instruction> {
        self.outline.definition(value).filter(|instruction| match effect(instruction, &self.builder.values) {
            Effect::None | Effect::Panics => is_cheap(instruction, &self.builder.values),
            _ if instruction.op == Op::Load => {
                self.memory.may_reload(instruction, self.frames[self.outline.place_of(value).depth - 1].position)
            }
            _ => false,
        })
    }

    /// How many values would have to be saved to recompute this one, unless that takes too many instructions.
    /// Those from outside its loop cost next to nothing.
    fn saves_to_repeat(&self, value: Value) -> Option<usize> {
        let loops = self.outline.place_of(value).loops;
        let mut needed = vec![value];
        let (mut next, mut saves) = (0, 0);
        while let Some(&value) = needed.get(next) {
            match self.repeatable(value) {
                None => saves += 1,
                Some(instruction) => {
                    for &operand in &instruction.operands {
                        let is_free =
                            self.primals.contains_key(&operand) || self.outline.place_of(operand).loops < loops;
                        if !is_free && !needed.contains(&operand) {
                            needed.push(operand);
                        }
                    }
                }
            }
            next += 1;
            if next > MOST_REPEATED {
                return None;
            }
        }
        Some(saves)
    }
}
