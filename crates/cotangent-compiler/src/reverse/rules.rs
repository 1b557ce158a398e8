//! The reverse of each instruction that has no block.

use super::Reverser;
use crate::analysis::methods;
use crate::ir::{Binary, Instruction, Int, Op, Type, Value};

impl Reverser<'_> {
    /// Carries the cotangent of an instruction's one result to its operands.
    pub(super) fn pull_back(&mut self, instruction: &Instruction, cotangent: Value) {
        if instruction.op == Op::Load {
            let pointer = self.primal(instruction.operands[0]);
            return self.builder.effect(Op::AddShadow, &[pointer, cotangent]);
        }
        for (position, &operand) in instruction.operands.iter().enumerate() {
            if self.is_active(operand) {
                let term = self.term(instruction, position, cotangent);
                self.accumulate(operand, term);
            }
        }
    }

    /// On duals, LLVM cannot tell that the tangents of these operations on lanes are dead, so it is told.
    pub(super) fn inactive_form(&self, Instruction { op, operands, results, .. }: &Instruction) -> Option<Op> {
        let form = match op {
            Op::Binary(Binary::Mul) => Op::InactiveProduct,
            Op::Select if self.builder.ty(operands[0]) == Type::Mask => Op::InactiveSelect,
            _ => return None,
        };
        (matches!(self.builder.ty(results[0]), Type::Lanes(..)) && !self.is_active(results[0])).then_some(form)
    }

    fn term(&mut self, instruction: &Instruction, position: usize, cotangent: Value) -> Value {
        let Instruction { op, operands, .. } = instruction;
        let ty = self.builder.ty(operands[position]);
        let partial = match (op, position) {
            (Op::Negate, _) | (Op::Binary(Binary::Sub), 1) => return self.builder.value(Op::Negate, &[cotangent], ty),
            (Op::Cast, _) => return self.builder.value(Op::Cast, &[cotangent], ty),
            (Op::Splat, _) => return self.builder.value(Op::Total, &[cotangent], ty),
            (Op::Select, _) => {
                let (condition, zero) = (self.primal(operands[0]), self.builder.zero(ty));
                let (then, otherwise) = if position == 1 { (cotangent, zero) } else { (zero, cotangent) };
                return self.builder.select(condition, then, otherwise);
            }
            (Op::Binary(Binary::Mul), _) => self.primal(operands[1 - position]),
            (Op::Binary(Binary::Div), _) => self.partial(instruction, "div", position),
            (Op::Binary(Binary::Rem), _) => self.partial(instruction, "rem", position),
            (Op::Method(_), _) if let Some(slope) = self.companion(instruction.results[0]) => slope,
            (Op::Method(name), _) => self.partial(instruction, name, position),
            // What remains is a term of a sum.
            _ => return cotangent,
        };
        self.builder.value(Op::Times, &[partial, cotangent], ty)
    }

    /// An argument that the partial does not read is NaN, so that a mistake about that cannot pass for a number.
    fn partial(&mut self, instruction: &Instruction, name: &'static str, position: usize) -> Value {
        let result = instruction.results[0];
        let ty = self.builder.ty(result);
        let operands = instruction.operands.iter().enumerate();
        let arguments: Vec<Value> = operands
            .map(|(at, &operand)| (operand, methods::partials_read_operand(name, at)))
            .chain([(result, methods::partial_reads_result(name, position))])
            .map(|(value, is_read)| if is_read { self.primal(value) } else { self.builder.float(f64::NAN, ty) })
            .collect();
        self.builder.value(Op::Partial(name, position), &arguments, ty)
    }

    pub(super) fn store(&mut self, store: &Instruction) -> Vec<Instruction> {
        let [pointer, value] = [store.operands[0], store.operands[1]];
        let ty = self.builder.ty(value);
        let mut forward = Vec::new();
        if self.memory.must_undo(store) {
            let old = self.builder.values.fresh(if ty.is_float() { ty } else { Type::Int(Int::U64) });
            self.builder.values.suggest_name(old, "overwritten");
            forward.push(Instruction::new(Op::Load, &[pointer], &[old]));
            let operands = [self.primal(pointer), self.save(old)];
            self.builder.effect(Op::Store, &operands);
        }
        let has_shadow = ty.is_float() && self.activity.class(self.aliases.class(pointer));
        if has_shadow && (self.is_active(value) || self.memory.overwrites_another(store)) {
            let pointer = self.primal(pointer);
            let cotangent = self.builder.value(Op::TakeShadow, &[pointer], ty);
            self.accumulate(value, cotangent);
        }
        forward.push(store.clone());
        forward
    }
}
