//! Cuts a long sweep into pieces that are compiled apart, since the time that rustc and LLVM take for a function grows
//! faster than its length.

use std::collections::HashMap;
use std::mem;

use crate::ir::{Block, Function, Instruction, Op, Substitution, Value, Values};

/// A block of at most this many instructions stays whole.
const LONGEST_WHOLE: usize = 1200;

/// The most instructions in a piece. A call and the values that it passes cost little beside so many.
const LONGEST_PIECE: usize = 500;

pub fn cut_into_pieces(function: &mut Function) {
    if function.body.size() > LONGEST_WHOLE {
        let mut uses = HashMap::new();
        function.body.uses(&mut |value| *uses.entry(value).or_default() += 1);
        Cutter { values: &mut function.values, uses }.cut(&mut function.body);
    }
}

struct Cutter<'f> {
    values: &'f mut Values,
    /// How often each value is used.
    uses: HashMap<Value, usize>,
}

impl Cutter<'_> {
    fn cut(&mut self, block: &mut Block) {
        let (mut piece, mut length) = (Vec::new(), 0);
        for mut instruction in mem::take(&mut block.instructions) {
            // A constant is written where it is used, so it must not pass through a call.
            if let Op::Constant(_) = instruction.op {
                block.instructions.push(instruction);
                continue;
            }
            let size = 1 + instruction.blocks.iter().map(Block::size).sum::<usize>();
            if length + size > LONGEST_PIECE {
                block.instructions.extend(self.apart(mem::take(&mut piece)));
                length = 0;
            }
            if size > LONGEST_PIECE {
                instruction
                    .blocks
                    .iter_mut()
                    .filter(|inner| inner.size() > LONGEST_PIECE / 2)
                    .for_each(|inner| self.cut(inner));
                block.instructions.push(instruction);
            } else {
                piece.push(instruction);
                length += size;
            }
        }
        block.instructions.extend(self.apart(piece));
    }

    fn apart(&mut self, instructions: Vec<Instruction>) -> Option<Instruction> {
        let mut piece = Block { instructions, ..Block::default() };
        let mut inside: HashMap<Value, usize> = HashMap::new();
        piece.uses(&mut |value| *inside.entry(value).or_default() += 1);
        let defined = piece.instructions.iter().flat_map(|instruction| &instruction.results);
        let results: Vec<Value> = defined.copied().filter(|value| self.uses.get(value) != inside.get(value)).collect();
        piece.yields.clone_from(&results);
        let piece = Substitution::default().copy_block(&piece, self.values);
        (!piece.instructions.is_empty()).then(|| Instruction {
            op: Op::Apart,
            operands: Vec::new(),
            blocks: vec![piece],
            results,
        })
    }
}
