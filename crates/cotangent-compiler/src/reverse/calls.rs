//! The reverse of a call is a call of the callee's reverse sweep.

use super::Reverser;
use crate::ir::{Access, Bank, Callee, Instruction, Op, Sweep, Type, Value};

impl Reverser<'_> {
    pub(super) fn call(&mut self, call: &Instruction, callee: Callee) -> Vec<Instruction> {
        let written = self.aliases.touches(call).into_iter().filter(|touch| touch.writes).map(|touch| touch.class);
        let mut changed = written.chain(call.results.iter().flat_map(|&result| self.aliases.reach(result)));
        let is_active = call.results.iter().any(|&result| self.is_active(result))
            || changed.any(|class| self.activity.class(class));
        if !is_active && !self.memory.must_undo(call) {
            return self.forward(|builder| {
                let heights = Bank::ALL.map(|bank| (bank, builder.value(Op::TapeHeight(bank), &[], Type::USIZE)));
                builder.push(call.clone());
                heights.into_iter().for_each(|(bank, height)| builder.effect(Op::Forget(bank), &[height]));
            });
        }
        self.memory.note_reload(call, &mut self.reloads);

        let access = self.module.signature(callee).parameters.into_iter().map(|(_, access)| access);
        let borrowed = call.operands.iter().zip(access).filter(|&(_, access)| access == Access::Borrowed);
        let mut arguments: Vec<Value> =
            borrowed.map(|(&pointer, _)| self.builder.zero(self.builder.ty(pointer))).collect();
        arguments.extend(self.floats(&call.results).into_iter().map(|result| self.take_or_zero(result)));

        let inputs = self.floats(&call.operands);
        let types = self.builder.values.types(&inputs);
        let terms = self.builder.instruction(Op::Call(callee, Sweep::Reverse), &arguments, Vec::new(), &types);
        inputs.into_iter().zip(terms).for_each(|(input, term)| self.accumulate(input, term));
        vec![call.clone()]
    }
}
