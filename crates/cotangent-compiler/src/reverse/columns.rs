//! A counted loop that saves the same values in each iteration reserves a column of the tape for each of them.
//! Both sweeps then index the tape like any array, which lets them vectorise.

use std::collections::HashMap;
use std::mem;

use super::Reverser;
use super::loops::ReversedLoop;
use crate::analysis::uses_tape;
use crate::ir::{Bank, Binary, Builder, Instruction, Op, Root, Type, Value};

/// Whether this forward loop uses the tape only for saves that are directly in its body.
pub(super) fn fit(looping: &Instruction) -> bool {
    let is_irregular = |each: &Instruction| uses_tape(each) || each.op == Op::Allocate;
    matches!(looping.op, Op::For(_))
        && looping.blocks[0].instructions.iter().all(|each| each.op == Op::Save || !each.any(&is_irregular))
}

impl Reverser<'_> {
    /// Rewrites both bodies and appends the releases. Gives the reservations, which go before the forward loop.
    pub(super) fn use_columns(&mut self, reversed: &mut ReversedLoop) -> Vec<Instruction> {
        let (count, forward) = (reversed.forward.operands[0], &mut reversed.forward.blocks[0]);
        let saves = forward.instructions.iter().filter(|each| each.op == Op::Save);
        let saved: Vec<Value> = saves.flat_map(|save| save.operands.clone()).collect();
        if saved.is_empty() {
            return Vec::new();
        }

        let restored: Vec<Value> = saved.iter().map(|value| self.primals[value]).collect();
        let reverse_count = self.primal(count);
        let mut columns = lay_out(&mut self.builder, Op::Release, reverse_count, &restored);
        let reservations = self.forward(|builder| columns.extend(lay_out(builder, Op::Reserve, count, &saved)));

        for body in [forward, &mut reversed.body] {
            let index = body.parameters[0];
            self.builder.open();
            for instruction in mem::take(&mut body.instructions) {
                if !matches!(instruction.op, Op::Save | Op::Restore) {
                    self.builder.push(instruction);
                    continue;
                }
                for &value in instruction.operands.iter().chain(&instruction.results) {
                    let cells = self.builder.usize(self.builder.ty(value).cells());
                    let distance = self.builder.wrapping(Binary::Mul, index, cells);
                    let cell = self.builder.offset(columns[&value], distance);
                    self.builder.push(match instruction.op {
                        Op::Save => Instruction::new(Op::Store, &[cell, value], &[]),
                        _ => Instruction::new(Op::Load, &[cell], &[value]),
                    });
                }
            }
            body.instructions = self.builder.close(Vec::new(), Vec::new()).instructions;
        }
        reservations
    }
}

/// Reserves or releases room for `count` of each value, and gives the start of each one's column.
fn lay_out(builder: &mut Builder, op: Op, count: Value, values: &[Value]) -> HashMap<Value, Value> {
    let mut columns = HashMap::new();
    for bank in Bank::ALL {
        let mut values: Vec<Value> = values.iter().copied().filter(|&value| builder.ty(value).bank() == bank).collect();
        if values.is_empty() {
            continue;
        }
        // Lanes go first, where the run is aligned.
        values.sort_by_key(|&value| builder.ty(value).cells() == 1);
        let width = builder.usize(values.iter().map(|&value| builder.ty(value).cells()).sum());
        let cells = builder.value(Op::Method("saturating_mul"), &[count, width], Type::USIZE);
        let first = builder.value(op.clone(), &[cells], Type::Pointer(bank, Root::TAPE));
        let mut taken = 0;
        for value in values {
            let position = builder.usize(taken);
            taken += builder.ty(value).cells();
            let distance = builder.wrapping(Binary::Mul, count, position);
            let column = builder.offset(first, distance);
            builder.values.suggest_name(column, "column");
            columns.insert(value, column);
        }
    }
    columns
}
