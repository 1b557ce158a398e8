//! Checks that a function is well formed: each value is defined once and in scope where it is used, and each
//! operation has the operands, blocks and results that [`Op`] lists.

use super::{Access, Bank, Binary, Block, Constant, Function, Instruction, Module, Op, Sweep, Type, Value};

/// Verifies a function whose callees are those of `module`.
pub fn verify(module: &Module, function: &Function) -> Result<(), String> {
    let mut verifier = Verifier { module, function, states: vec![State::Unseen; function.values.count()] };
    let signature = function.signature();
    let fits = |&(ty, access): &(Type, Access)| match access {
        Access::Value => !ty.is_pointer(),
        Access::Borrowed => matches!(ty, Type::Pointer(Bank::Float(_), _)),
        Access::Shared | Access::Mutable => ty.is_pointer(),
    };
    let outcome = if function.access.len() == function.body.parameters.len() && signature.parameters.iter().all(fits) {
        verifier.block(&function.body)
    } else {
        Err("the parameters do not fit their access".to_owned())
    };
    outcome.map_err(|fault| format!("in `{}`: {fault}", function.name))
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unseen,
    InScope,
    OutOfScope,
}

struct Verifier<'a> {
    module: &'a Module,
    function: &'a Function,
    states: Vec<State>,
}

impl Verifier<'_> {
    fn block(&mut self, block: &Block) -> Result<(), String> {
        self.define(&block.parameters)?;
        for instruction in &block.instructions {
            self.require_in_scope(&instruction.operands, &instruction.op)?;
            instruction.blocks.iter().try_for_each(|block| self.block(block))?;
            self.define(&instruction.results)?;
            if !self.is_well_typed(instruction) {
                let (operands, results) = (self.types(&instruction.operands), self.types(&instruction.results));
                return Err(format!("{:?} cannot take {operands:?} and give {results:?}", instruction.op));
            }
        }
        self.require_in_scope(&block.yields, &"a yield")?;
        for value in block.parameters.iter().chain(block.instructions.iter().flat_map(|each| &each.results)) {
            self.states[value.index()] = State::OutOfScope;
        }
        Ok(())
    }

    fn define(&mut self, values: &[Value]) -> Result<(), String> {
        values.iter().try_for_each(|value| match std::mem::replace(&mut self.states[value.index()], State::InScope) {
            State::Unseen => Ok(()),
            _ => Err(format!("{value:?} is defined twice")),
        })
    }

    fn require_in_scope(&self, values: &[Value], user: &impl std::fmt::Debug) -> Result<(), String> {
        match values.iter().find(|value| self.states[value.index()] != State::InScope) {
            Some(value) => Err(format!("{user:?} uses {value:?}, which is not in scope")),
            None => Ok(()),
        }
    }

    fn types(&self, values: &[Value]) -> Vec<Type> {
        values.iter().map(|&value| self.function.values.ty(value).unrooted()).collect()
    }

    fn is_well_typed(&self, instruction: &Instruction) -> bool {
        let (operands, results) = (self.types(&instruction.operands), self.types(&instruction.results));
        let blocks: Vec<(Vec<Type>, Vec<Type>)> =
            instruction.blocks.iter().map(|block| (self.types(&block.parameters), self.types(&block.yields))).collect();
        let after = |first: Type| [&[first], &results[..]].concat();
        match instruction.op {
            Op::If => operands == [Type::Bool] && blocks == [(vec![], results.clone()), (vec![], results.clone())],
            Op::For(_) => operands == after(Type::USIZE) && blocks == [(after(Type::USIZE), results.clone())],
            Op::Loop => operands == results && blocks == [(results.clone(), after(Type::Bool))],
            Op::Apart => operands.is_empty() && blocks == [(vec![], results.clone())],
            _ if !blocks.is_empty() => false,
            Op::Call(callee, sweep) => {
                let signature = self.module.signature(callee);
                let signature = if sweep == Sweep::Forward { signature } else { signature.reversed() };
                signature.parameters.iter().map(|(ty, _)| ty.unrooted()).eq(operands)
                    && signature.results.iter().map(|ty| ty.unrooted()).eq(results)
            }
            ref op => is_simple_well_typed(op, &operands, &results),
        }
    }
}

/// For an operation that has no blocks and is not a call.
pub(crate) fn is_simple_well_typed(op: &Op, operands: &[Type], results: &[Type]) -> bool {
    use Type::{Bool, Float, Int, Lanes, Mask, Pointer};
    const USIZE: Type = Type::USIZE;
    if let Op::InactiveSelect = op {
        return matches!(*results, [result @ Lanes(..)] if operands == [Mask, result, result]);
    }
    if let Op::MoveDown | Op::InactiveProduct = op {
        return matches!(*results, [result @ Lanes(..)] if operands == [result; 2]);
    }
    if let [result @ (Lanes(..) | Mask)] = results
        && op.is_lanewise()
    {
        // A condition or an exponent may be the same in every lane.
        let fits = |ty: &Type| ty.lanes() == result.lanes() || !ty.is_float();
        let scalars: Vec<Type> = operands.iter().map(|ty| ty.scalar()).collect();
        return operands.iter().all(fits) && is_simple_well_typed(op, &scalars, &[result.scalar()]);
    }
    let one_bank = |types: &[Type]| types.first().is_some_and(|first| types.iter().all(|ty| ty.bank() == first.bank()));
    match (op, operands, results) {
        (Op::Constant(Constant::Float(_)), [], [Float(_)])
        | (Op::Constant(Constant::Int(_)), [], [Int(_) | Pointer(..)])
        | (Op::Constant(Constant::Bool(_)), [], [Bool])
        | (Op::External(_), [], [Float(_) | Int(_) | Bool])
        | (Op::Cast, [Float(_) | Int(_)], [Float(_) | Int(_)])
        | (Op::Cast, [Bool], [Int(_)])
        | (Op::Allocate | Op::Reserve | Op::Release, [USIZE], [Pointer(..)])
        | (Op::CheckIndex, [USIZE, USIZE], [])
        | (Op::Assert(_), [Bool, ..], [])
        | (Op::Method(_), [Float(_) | Int(_), ..], [_])
        | (Op::Partial(..), [_, _, ..], [Float(_)])
        | (Op::TapeHeight(_), [], [USIZE])
        | (Op::Forget(_), [USIZE], [])
        | (Op::Independent, [Pointer(..), Pointer(..), USIZE], [Bool])
        | (Op::Workspace(_), _, _) => true,
        (Op::Negate, [a @ (Float(_) | Int(_))], [result])
        | (Op::Not, [a @ (Int(_) | Bool)], [result])
        | (Op::Binary(Binary::Shl | Binary::Shr), [a @ Int(_), Int(_)], [result])
        | (Op::Stop | Op::Own, [a], [result])
        | (Op::Offset, [a @ Pointer(..), USIZE], [result]) => a == result,
        (Op::Binary(Binary::And | Binary::Or | Binary::Xor), [a @ (Int(_) | Bool), b], [result])
        | (Op::Wrapping(Binary::Add | Binary::Sub | Binary::Mul), [a @ Int(_), b], [result])
        | (
            Op::Binary(Binary::Add | Binary::Sub | Binary::Mul | Binary::Div | Binary::Rem)
            | Op::Times
            | Op::Accumulate,
            [a @ (Float(_) | Int(_)), b],
            [result],
        )
        | (Op::Select, [Bool, a, b], [result]) => a == b && a == result,
        (Op::Compare(_), [a @ (Float(_) | Int(_) | Bool), b], [Bool]) => a == b,
        (Op::Load | Op::LoadShadow | Op::TakeShadow, [Pointer(bank, _)], [cell])
        | (Op::Store | Op::AddShadow, [Pointer(bank, _), cell], []) => cell.bank() == *bank,
        (Op::Save, saved, []) | (Op::Restore, [], saved) => one_bank(saved),
        (Op::Splat, [a], [b @ (Lanes(..) | Mask)]) | (Op::Lane(_) | Op::Total, [b @ Lanes(..)], [a]) => {
            *a == b.scalar()
        }
        (Op::Scale, [a @ Lanes(..), float], [b]) | (Op::Dot, [a @ Lanes(..), b], [float]) => {
            a == b && *float == a.scalar()
        }
        (Op::Pack, floats, [lanes @ Lanes(..)]) => floats == vec![lanes.scalar(); lanes.lanes()],
        _ => false,
    }
}
