//! What an instruction does besides giving its results, and what it costs.

use super::methods;
use crate::ir::{Binary, Instruction, Op, Type, Values};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// May run anywhere, or not at all.
    None,
    /// Depends on its operands alone, but may panic.
    Panics,
    /// May be left out, but not moved.
    Reads,
    /// Stays as it is.
    Writes,
}

/// The effect of the instruction itself, whatever its blocks hold.
pub fn effect(instruction: &Instruction, values: &Values) -> Effect {
    let on_integers = || matches!(values.ty(instruction.operands[0]), Type::Int(_));
    match instruction.op {
        Op::Binary(Binary::And | Binary::Or | Binary::Xor) => Effect::None,
        Op::Binary(_) | Op::Negate if on_integers() => Effect::Panics,
        Op::Method(name) if methods::may_panic(name, !on_integers()) => Effect::Panics,
        Op::CheckIndex | Op::Assert(_) => Effect::Panics,
        Op::Load | Op::LoadShadow | Op::Allocate | Op::Own | Op::TapeHeight(_) => Effect::Reads,
        Op::If | Op::For(_) | Op::Loop | Op::Apart => Effect::Reads,
        Op::Store | Op::TakeShadow | Op::AddShadow | Op::Call(..) | Op::Workspace(_) => Effect::Writes,
        Op::Save | Op::Restore | Op::Reserve | Op::Release | Op::Forget(_) => Effect::Writes,
        _ => Effect::None,
    }
}

/// Whether running the instruction once more costs about as little as keeping its result.
pub fn is_cheap(instruction: &Instruction, values: &Values) -> bool {
    let on_integers = || matches!(values.ty(instruction.operands[0]), Type::Int(_));
    match instruction.op {
        Op::Method(name) => on_integers() || methods::is_cheap(name),
        Op::Partial(name, _) => methods::has_cheap_partials(name),
        Op::Binary(Binary::Rem) => on_integers(),
        _ => matches!(effect(instruction, values), Effect::None | Effect::Panics),
    }
}

/// Whether the instruction is a function of `fast_math`, or a partial of one.
pub fn is_fast_function(instruction: &Instruction) -> bool {
    matches!(instruction.op, Op::Method(name) | Op::Partial(name, _) if methods::is_fast(name))
}

/// Whether the instruction itself may push on the tape or pop from it.
pub fn uses_tape(instruction: &Instruction) -> bool {
    matches!(instruction.op, Op::Save | Op::Restore | Op::Reserve | Op::Release | Op::Call(..) | Op::Workspace(_))
}
