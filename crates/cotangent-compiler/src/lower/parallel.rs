//! Makes a parallel loop a call of a function for one piece of it. See Note [Parallel loops] in the run-time crate.

use proc_macro2::Span;

use super::flow::Flow;
use super::scalars::Leaf;
use super::{Instance, Lowering};
use crate::ir::{Access, Bank, Callee, Function, Type};

impl Lowering<'_, '_> {
    pub(super) fn in_pieces(&mut self, intrinsic: &Instance, arguments: Vec<Vec<Leaf>>, span: Span) -> Flow {
        let id = self.types.library_function(if self.frame().is_fast_math { "fast_piece" } else { "piece" })?;
        let piece = self.shared.exact_instance(id, &intrinsic.arguments, span)?;
        let interface = self.shared.local_interface(&piece, span)?;
        self.shared.pieces.insert(piece.index);
        self.callees.entry(piece.index).or_insert(span);
        self.emit_call(Callee::Local(piece.index), &interface, arguments)
    }
}

/// A piece works on copies, and needs none of a constant slice.
pub(super) fn only_read_arguments(piece: &mut Function) {
    let access = |ty| match ty {
        Type::Pointer(Bank::Word, _) => Access::Shared,
        Type::Pointer(..) => Access::Borrowed,
        _ => Access::Value,
    };
    piece.access = piece.values.types(&piece.body.parameters).into_iter().map(access).collect();
}
