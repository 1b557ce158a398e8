//! The reverse transformation: one function becomes a forward sweep that records, and a reverse sweep that replays.
//!
//! The reverse sweep is built backwards and on demand. It asks for the values of the forward sweep that it needs
//! (`primals`), and each request is met by recomputing, reloading or saving. So nothing is kept that is not needed.
//!
//! Note [Undoing writes]
//! When the reverse sweep reloads a cell, the cell must hold what it held then. So a later store first saves the old
//! contents, and its reverse puts them back. A function does this for all its stores into its caller's memory, since it
//! cannot know what the caller reloads; in return, the caller restores all that the function could reach.

mod branches;
mod calls;
mod columns;
mod companions;
mod loops;
mod memory;
mod primals;
mod rules;
mod sums;

use std::collections::{BTreeMap, HashMap};

use crate::analysis::{Activity, Aliases, Outline};
use crate::ir::{Access, Block, Builder, Function, Instruction, Module, Op, Value};
use crate::pipeline::Passes;
use crate::simplify::{clean, hoist};
use companions::Companions;
use memory::{Memory, Sites};

/// The two halves of a gradient. [`Sweep`](crate::ir::Sweep) gives their signatures.
#[derive(Clone, Debug)]
pub struct Sweeps {
    pub forward: Function,
    pub reverse: Function,
}

/// The function's pointers must have their roots.
pub fn reverse(module: &Module, mut function: Function, passes: Passes) -> Sweeps {
    loops::count_trips(&mut function);
    let (sweeps, long_sums) = transform(module, &function, passes);
    if long_sums.is_empty() {
        return sweeps;
    }
    sums::cut_into_strips(&mut function, &long_sums);
    hoist(module, &mut function);
    clean(&mut function);
    loops::count_trips(&mut function);
    transform(module, &function, passes).0
}

/// Also gives the indices of the sums that should be cut into strips.
fn transform(module: &Module, function: &Function, passes: Passes) -> (Sweeps, Vec<Value>) {
    let (outline, aliases) = (Outline::new(function), Aliases::new(module, function));
    let activity = Activity::new(function, &aliases);
    let mut memory = Memory::new(function, &outline, &aliases);
    let companions = if passes.companions { companions::find(function) } else { Companions::new() };
    // A store is reversed before the loads that precede it, so what they reload is known only on the next attempt.
    loop {
        let mut reverser = Reverser {
            module,
            outline: &outline,
            aliases: &aliases,
            activity: &activity,
            memory: &memory,
            companions: &companions,
            sums_left: if passes.fuse_sums { sums::MOST_FUSED } else { 0 },
            builder: Builder::new(function.values.clone()),
            frames: Vec::new(),
            primals: HashMap::new(),
            originals: HashMap::new(),
            reloads: Sites::default(),
            long_sums: Vec::new(),
        };
        let sweeps = reverser.function(function);
        let Reverser { reloads, long_sums, .. } = reverser;
        if !memory.protect(reloads) {
            return (sweeps, long_sums);
        }
    }
}

/// A block saves what it needs after every so many instructions, so that a long one keeps few values alive.
const SEGMENT: usize = 64;

struct Reverser<'a> {
    module: &'a Module,
    outline: &'a Outline<'a>,
    aliases: &'a Aliases<'a>,
    activity: &'a Activity<'a>,
    memory: &'a Memory<'a>,
    companions: &'a Companions,
    /// How many more sums may be fused.
    sums_left: usize,
    /// Builds the reverse sweep. It has one open block for each frame, above its first.
    builder: Builder,
    frames: Vec<Frame>,
    /// What stands for each value of the forward sweep in the reverse sweep, and the other way round.
    primals: HashMap<Value, Value>,
    originals: HashMap<Value, Value>,
    reloads: Sites,
    long_sums: Vec<Value>,
}

/// A block that is being reversed.
#[derive(Default)]
struct Frame {
    /// The end of the instruction that is being reversed. Memory is as it was there.
    position: usize,
    /// What this block has added to each value's cotangent. A missing one is zero.
    cotangents: BTreeMap<Value, Value>,
    /// What the current segment saves, each with the value that restores it.
    saved: Vec<(Value, Value)>,
}

struct Reversed {
    forward: Block,
    reverse: Vec<Instruction>,
    /// For the block's parameters, and for values from outside it.
    cotangents: BTreeMap<Value, Value>,
}

impl Reverser<'_> {
    fn function(&mut self, function: &Function) -> Sweeps {
        let signature = function.signature().reversed();
        let borrowed = function.body.parameters.iter().zip(&function.access).filter(|(_, a)| **a == Access::Borrowed);
        let mut parameters: Vec<Value> = borrowed.map(|(&pointer, _)| self.builder.values.like(pointer)).collect();
        let outputs = self.floats(&function.body.yields);
        let seeds: Vec<(Value, Value)> =
            outputs.into_iter().map(|output| (output, self.fresh_cotangent(output))).collect();
        parameters.extend(seeds.iter().map(|&(_, seed)| seed));

        let Reversed { forward, reverse, cotangents } = self.block(&function.body, &seeds);
        let inputs = self.floats(&function.body.parameters);
        let reverse = self.finish(reverse, parameters, &inputs, &cotangents);
        let sweep =
            |body, access| Function { name: function.name.clone(), access, body, values: self.builder.values.clone() };
        Sweeps {
            forward: sweep(forward, function.access.clone()),
            reverse: sweep(reverse, signature.parameters.iter().map(|&(_, access)| access).collect()),
        }
    }

    fn block(&mut self, block: &Block, seeds: &[(Value, Value)]) -> Reversed {
        self.frames.push(Frame::default());
        self.builder.open();
        seeds.iter().for_each(|&(value, seed)| self.accumulate(value, seed));
        let mut backwards = Vec::new();
        for segment in block.instructions.rchunks(SEGMENT) {
            let (end, start) = (backwards.len(), self.builder.block_at(self.builder.depth()).len());
            for instruction in segment.iter().rev() {
                self.frame().position = self.outline.place(instruction).end;
                backwards.extend(self.instruction(instruction).into_iter().rev());
            }
            let (saves, restores) = self.close_segment();
            backwards.splice(end..end, saves);
            self.builder.block_at(self.builder.depth()).splice(start..start, restores);
        }
        backwards.reverse();
        Reversed {
            forward: Block {
                parameters: block.parameters.clone(),
                instructions: backwards,
                yields: block.yields.clone(),
            },
            reverse: self.builder.close(Vec::new(), Vec::new()).instructions,
            cotangents: self.frames.pop().unwrap_or_default().cotangents,
        }
    }

    /// Appends an instruction's reverse, and gives what stands for it in the forward sweep.
    fn instruction(&mut self, instruction: &Instruction) -> Vec<Instruction> {
        match instruction.op {
            Op::If => self.branch(instruction),
            Op::For(_) | Op::Loop => self.looping(instruction),
            Op::Call(callee, _) => self.call(instruction, callee),
            Op::Store => self.store(instruction),
            _ if let Some(op) = self.inactive_form(instruction) => vec![Instruction { op, ..instruction.clone() }],
            _ => {
                if let Some(cotangent) = instruction.results.first().and_then(|&result| self.take(result)) {
                    self.pull_back(instruction, cotangent);
                }
                vec![instruction.clone()]
            }
        }
    }

    /// Makes a block of reverse instructions that yields the cotangents of `values`.
    fn finish(
        &mut self,
        instructions: Vec<Instruction>,
        parameters: Vec<Value>,
        values: &[Value],
        cotangents: &BTreeMap<Value, Value>,
    ) -> Block {
        self.builder.reopen(instructions);
        let yields = values.iter().map(|&value| self.or_zero(cotangents.get(&value).copied(), value)).collect();
        self.builder.close(parameters, yields)
    }

    fn frame(&mut self) -> &mut Frame {
        let innermost = self.frames.len() - 1;
        &mut self.frames[innermost]
    }

    fn floats(&self, values: &[Value]) -> Vec<Value> {
        values.iter().copied().filter(|&value| self.builder.ty(value).is_float()).collect()
    }

    fn is_active(&self, value: Value) -> bool {
        self.activity.float(value)
    }

    fn accumulate(&mut self, value: Value, term: Value) {
        if self.is_active(value) {
            let sum = match self.take(value) {
                Some(earlier) => self.builder.value(Op::Accumulate, &[earlier, term], self.builder.ty(term)),
                None => term,
            };
            self.name_cotangent(sum, value);
            self.frame().cotangents.insert(value, sum);
        }
    }

    fn take(&mut self, value: Value) -> Option<Value> {
        self.frame().cotangents.remove(&value)
    }

    fn take_or_zero(&mut self, value: Value) -> Value {
        let cotangent = self.take(value);
        self.or_zero(cotangent, value)
    }

    fn or_zero(&mut self, cotangent: Option<Value>, value: Value) -> Value {
        cotangent.unwrap_or_else(|| self.builder.zero(self.builder.ty(value)))
    }

    fn fresh_cotangent(&mut self, value: Value) -> Value {
        let cotangent = self.builder.values.fresh(self.builder.ty(value));
        self.name_cotangent(cotangent, value);
        self.builder.values.suggest_name(cotangent, "d");
        cotangent
    }

    fn name_cotangent(&mut self, cotangent: Value, value: Value) {
        if let Some(name) = self.builder.values.name(value).map(|name| format!("d_{name}")) {
            self.builder.values.suggest_name(cotangent, &name);
        }
    }

    /// Builds instructions for the forward sweep.
    fn forward(&mut self, build: impl FnOnce(&mut Builder)) -> Vec<Instruction> {
        self.builder.open();
        build(&mut self.builder);
        self.builder.close(Vec::new(), Vec::new()).instructions
    }
}
