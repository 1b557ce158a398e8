//! Whose cells each pointer in a loop's body reaches.

use std::collections::{HashMap, HashSet};

use crate::analysis::{Aliases, Class, Outline};
use crate::ir::{Bank, Block, Instruction, Op, Type, Value, Values};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// The loop never writes them.
    Nobody,
    /// Floats that each iteration allocates. In lanes they are interleaved.
    Lane,
    /// Words that each iteration allocates. A group shares them, so they must not differ between lanes.
    Group,
    /// One array, of which each iteration touches only the cell at its own index.
    Index,
    /// One iteration may touch what another writes.
    Everybody,
}

pub struct Memory {
    classes: HashMap<Value, (Class, Owner)>,
    /// For each address that is the loop's index after a fixed pointer, that pointer.
    pub starts: HashMap<Value, Value>,
}

impl Memory {
    pub fn new(body: &Block, values: &Values, outline: &Outline, aliases: &Aliases) -> Self {
        let inside = body.defined();
        let mut pointers: Vec<Value> = inside.iter().copied().collect();
        let mut shared: HashSet<Class> =
            body.parameters.iter().chain(&body.yields).flat_map(|&value| aliases.reach(value)).collect();
        body.uses(&mut |value| {
            if !inside.contains(&value) {
                pointers.push(value);
                shared.extend(aliases.reach(value));
            }
        });
        let start_of = |address: Value| match outline.definition(address)? {
            Instruction { op: Op::Offset, operands, .. } => {
                (operands[1] == body.parameters[0] && !inside.contains(&operands[0])).then_some(operands[0])
            }
            _ => None,
        };
        let starts: HashMap<Value, Value> =
            inside.iter().filter_map(|&address| Some((address, start_of(address)?))).collect();

        let (mut allocated, mut written) = (HashSet::new(), HashSet::new());
        let mut arrays: HashMap<Class, HashSet<Option<Value>>> = HashMap::new();
        body.walk(&mut |instruction| {
            let is_call = matches!(instruction.op, Op::Call(..));
            allocated.extend((instruction.op == Op::Allocate).then(|| aliases.class(instruction.results[0])));
            for touch in aliases.touches(instruction) {
                written.extend(touch.writes.then_some(touch.class));
                shared.extend(is_call.then_some(touch.class));
                let start = touch.pointer.filter(|_| !is_call).and_then(|address| starts.get(&address).copied());
                arrays.entry(touch.class).or_default().insert(start);
            }
        });
        let owner = |class: Class, bank: Bank| match bank {
            Bank::Word if allocated.contains(&class) && !shared.contains(&class) => Owner::Group,
            _ if allocated.contains(&class) && !shared.contains(&class) => Owner::Lane,
            _ if !written.contains(&class) => Owner::Nobody,
            _ if arrays[&class].len() == 1 && !arrays[&class].contains(&None) => Owner::Index,
            _ => Owner::Everybody,
        };
        let classify = |pointer: Value| match values.ty(pointer) {
            Type::Pointer(bank, _) => Some((pointer, (aliases.class(pointer), owner(aliases.class(pointer), bank)))),
            _ => None,
        };
        Memory { classes: pointers.into_iter().filter_map(classify).collect(), starts }
    }

    pub fn owner(&self, pointer: Value) -> Owner {
        self.classes[&pointer].1
    }

    /// The cells that the instruction itself loads or stores.
    pub fn touched_by(&self, instruction: &Instruction) -> Option<(Class, Owner)> {
        matches!(instruction.op, Op::Load | Op::Store).then(|| self.classes[&instruction.operands[0]])
    }

    /// The operand that counts cells of interleaved memory, if the instruction has one.
    pub fn interleaved_count(&self, instruction: &Instruction) -> Option<usize> {
        let is_interleaved =
            matches!(instruction.op, Op::Allocate | Op::Offset) && self.owner(instruction.results[0]) == Owner::Lane;
        is_interleaved.then(|| instruction.operands.len() - 1)
    }
}
