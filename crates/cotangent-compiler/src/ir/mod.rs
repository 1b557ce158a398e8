//! The intermediate representation: typed, structured SSA over scalars and pointers.
//!
//! Aggregates do not exist here. Lowering splits them into scalars, or lays them out in memory: three
//! [banks](Bank) of cells that are allocated and never freed. Control flow nests, and every block runs to its end.

mod builder;
mod op;
mod print;
mod types;
mod verify;
mod walk;

use std::collections::BTreeSet;

pub use builder::Builder;
pub use op::{Binary, Callee, Comparison, Constant, Direction, Op, Sweep};
pub use types::{Bank, Int, LANES, Root, Space, Type, WIDE_LANES, Width};
pub(crate) use verify::is_simple_well_typed;
pub use verify::verify;
pub use walk::{Carried, Substitution};

/// The functions of one unit of compilation.
#[derive(Clone, Debug, Default)]
pub struct Module {
    pub functions: Vec<Function>,
    pub foreign: Vec<Foreign>,
    /// The functions whose bodies run again in the reverse sweep. They are never inlined.
    pub checkpoints: BTreeSet<usize>,
    /// The functions that are run on pieces of their first parameter's iterations at once, and whose `Vec`s are joined.
    /// They are never inlined either. See Note [Parallel loops] in the run-time crate.
    pub parallel: BTreeSet<usize>,
}

/// A function of another unit, of which only the signature is known.
#[derive(Clone, Debug)]
pub struct Foreign {
    pub name: String,
    pub key: u64,
    pub signature: Signature,
    /// For each parameter, whether it is part of a `#[no_derivative]` one, whose shadows the function leaves alone.
    pub cuts: Vec<bool>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Signature {
    pub parameters: Vec<(Type, Access)>,
    pub results: Vec<Type>,
}

/// What a function may do through a parameter. It follows from the Rust signature alone, so that a caller in
/// another unit arrives at the same answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Not a pointer.
    Value,
    /// Floats that are only read, and may therefore be the caller's own slice and not a copy in the heap.
    Borrowed,
    /// Reads what the pointer reaches, through further pointers too.
    Shared,
    /// Reads and writes what the pointer reaches.
    Mutable,
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: String,
    /// One for each of the body's parameters.
    pub access: Vec<Access>,
    pub body: Block,
    pub values: Values,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Block {
    pub parameters: Vec<Value>,
    pub instructions: Vec<Instruction>,
    pub yields: Vec<Value>,
}

/// See [`Op`] for the operands, blocks and results that each operation has.
#[derive(Clone, Debug, PartialEq)]
pub struct Instruction {
    pub op: Op,
    pub operands: Vec<Value>,
    pub blocks: Vec<Block>,
    pub results: Vec<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(u32);

/// The type of each value of a function, and the variable that it came from.
#[derive(Clone, Debug, Default)]
pub struct Values(Vec<(Type, Option<String>)>);

impl Module {
    pub fn signature(&self, callee: Callee) -> Signature {
        match callee {
            Callee::Local(index) => self.functions[index].signature(),
            Callee::Foreign(index) => self.foreign[index].signature.clone(),
        }
    }

    pub fn is_parallel(&self, callee: Callee) -> bool {
        matches!(callee, Callee::Local(index) if self.parallel.contains(&index))
    }

    /// Whether `link` writes sweeps around this function's own, through which every call must go.
    pub fn is_wrapped(&self, index: usize) -> bool {
        self.checkpoints.contains(&index) || self.parallel.contains(&index)
    }

    pub fn name(&self, callee: Callee) -> &str {
        match callee {
            Callee::Local(index) => &self.functions[index].name,
            Callee::Foreign(index) => &self.foreign[index].name,
        }
    }
}

impl Signature {
    pub fn parameter_types(&self) -> Vec<Type> {
        self.parameters.iter().map(|&(ty, _)| ty).collect()
    }

    /// The signature of the [reverse sweep](Sweep::Reverse).
    pub fn reversed(&self) -> Self {
        let borrowed = self.parameters.iter().copied().filter(|&(_, access)| access == Access::Borrowed);
        let cotangents = self.results.iter().filter(|ty| ty.is_float()).map(|&ty| (ty, Access::Value));
        Self {
            parameters: borrowed.chain(cotangents).collect(),
            results: self.parameters.iter().map(|&(ty, _)| ty).filter(|ty| ty.is_float()).collect(),
        }
    }
}

impl Function {
    pub fn signature(&self) -> Signature {
        Signature {
            parameters: self.values.types(&self.body.parameters).into_iter().zip(self.access.clone()).collect(),
            results: self.values.types(&self.body.yields),
        }
    }
}

impl Instruction {
    pub fn new(op: Op, operands: &[Value], results: &[Value]) -> Self {
        Self { op, operands: operands.to_vec(), blocks: Vec::new(), results: results.to_vec() }
    }

    pub fn with_blocks(&self, blocks: Vec<Block>) -> Self {
        Self { blocks, ..Self::new(self.op.clone(), &self.operands, &self.results) }
    }
}

impl Value {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Values {
    pub fn fresh(&mut self, ty: Type) -> Value {
        self.0.push((ty, None));
        Value(self.0.len() as u32 - 1)
    }

    /// A new value with the type and the name of `value`.
    pub fn like(&mut self, value: Value) -> Value {
        self.0.push(self.0[value.index()].clone());
        Value(self.0.len() as u32 - 1)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn ty(&self, value: Value) -> Type {
        self.0[value.index()].0
    }

    pub fn types(&self, values: &[Value]) -> Vec<Type> {
        values.iter().map(|&value| self.ty(value)).collect()
    }

    pub fn retype(&mut self, value: Value, ty: Type) {
        self.0[value.index()].0 = ty;
    }

    pub fn name(&self, value: Value) -> Option<&str> {
        self.0[value.index()].1.as_deref()
    }

    /// Names a value for those who read the output. The first name stays, and names need not be unique.
    pub fn suggest_name(&mut self, value: Value, name: &str) {
        self.0[value.index()].1.get_or_insert_with(|| name.to_owned());
    }
}
