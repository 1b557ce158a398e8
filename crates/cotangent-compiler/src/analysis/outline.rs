//! Where each instruction stands, and where each value is defined.

use std::collections::HashMap;

use crate::ir::{Block, Function, Instruction, Op, Value};

/// A point in a function. Positions count instructions in the order of the text, from 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    pub position: usize,
    /// The position of the last nested instruction, or else this one.
    pub end: usize,
    /// How many blocks enclose the point, the body included.
    pub depth: usize,
    /// How many of those are loops.
    pub loops: usize,
    innermost_loop: Option<usize>,
}

pub struct Outline<'f> {
    /// By position.
    places: Vec<Place>,
    positions: HashMap<*const Instruction, usize>,
    /// By value. A block's parameter has the position of the block's owner, and no instruction.
    definitions: Vec<(Place, Option<&'f Instruction>)>,
}

impl<'f> Outline<'f> {
    pub fn new(function: &'f Function) -> Self {
        let definitions = vec![Default::default(); function.values.count()];
        let mut outline = Self { places: vec![Place::default()], positions: HashMap::new(), definitions };
        outline.add(&function.body, Place { depth: 1, ..Place::default() });
        outline
    }

    fn add(&mut self, block: &'f Block, entry: Place) {
        block.parameters.iter().for_each(|parameter| self.definitions[parameter.index()] = (entry, None));
        for instruction in &block.instructions {
            let position = self.places.len();
            let place = Place { position, ..entry };
            self.places.push(place);
            self.positions.insert(instruction, position);
            let mut inside = Place { depth: place.depth + 1, ..place };
            if instruction.op.is_loop() {
                (inside.loops, inside.innermost_loop) = (place.loops + 1, Some(position));
            }
            instruction.blocks.iter().for_each(|block| self.add(block, inside));
            self.places[position].end = self.places.len() - 1;
            for result in &instruction.results {
                self.definitions[result.index()] = (self.places[position], Some(instruction));
            }
        }
    }

    pub fn place(&self, instruction: &Instruction) -> Place {
        self.places[self.positions[&std::ptr::from_ref(instruction)]]
    }

    pub fn place_of(&self, value: Value) -> Place {
        self.definitions[value.index()].0
    }

    pub fn definition(&self, value: Value) -> Option<&'f Instruction> {
        self.definitions[value.index()].1
    }

    /// The pointer that `pointer` is an offset from.
    pub fn base(&self, mut pointer: Value) -> Value {
        while let Some(Instruction { op: Op::Offset | Op::Stop, operands, .. }) = self.definition(pointer) {
            pointer = operands[0];
        }
        pointer
    }

    /// The last position that can run between the instruction at `start` and a later run of the one at `place`.
    pub fn horizon(&self, start: usize, mut place: Place) -> usize {
        while let Some(position) = place.innermost_loop.filter(|&position| position > start) {
            place = self.places[position];
        }
        place.end
    }
}
