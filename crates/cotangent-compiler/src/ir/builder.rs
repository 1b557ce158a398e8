//! Appends instructions to the innermost of a stack of open blocks.

use super::{Binary, Block, Comparison, Constant, Direction, Instruction, Op, Substitution, Type, Value, Values};

#[derive(Debug)]
pub struct Builder {
    pub values: Values,
    open: Vec<Vec<Instruction>>,
}

impl Builder {
    /// Starts with one open block.
    pub fn new(values: Values) -> Self {
        Self { values, open: vec![Vec::new()] }
    }

    pub fn open(&mut self) {
        self.open.push(Vec::new());
    }

    /// Opens a closed block again, to append to it.
    pub fn reopen(&mut self, instructions: Vec<Instruction>) {
        self.open.push(instructions);
    }

    pub fn close(&mut self, parameters: Vec<Value>, yields: Vec<Value>) -> Block {
        Block { parameters, instructions: self.open.pop().unwrap_or_default(), yields }
    }

    /// How many blocks are open.
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// The instructions so far of the open block at this depth, the outermost being 1.
    pub fn block_at(&mut self, depth: usize) -> &mut Vec<Instruction> {
        &mut self.open[depth - 1]
    }

    pub fn push(&mut self, instruction: Instruction) {
        self.block_at(self.depth()).push(instruction);
    }

    pub fn ty(&self, value: Value) -> Type {
        self.values.ty(value)
    }

    pub fn instruction(&mut self, op: Op, operands: &[Value], blocks: Vec<Block>, types: &[Type]) -> Vec<Value> {
        let results: Vec<Value> = types.iter().map(|&ty| self.values.fresh(ty)).collect();
        self.push(Instruction { op, operands: operands.to_vec(), blocks, results: results.clone() });
        results
    }

    pub fn value(&mut self, op: Op, operands: &[Value], ty: Type) -> Value {
        self.instruction(op, operands, Vec::new(), &[ty])[0]
    }

    pub fn effect(&mut self, op: Op, operands: &[Value]) {
        self.push(Instruction::new(op, operands, &[]));
    }

    pub fn constant(&mut self, constant: Constant, ty: Type) -> Value {
        self.value(Op::Constant(constant), &[], ty)
    }

    pub fn usize(&mut self, number: usize) -> Value {
        self.constant(Constant::Int(number as i128), Type::USIZE)
    }

    pub fn bool(&mut self, truth: bool) -> Value {
        self.constant(Constant::Bool(truth), Type::Bool)
    }

    /// Zero, false or null. It also stands for a value that is never read.
    pub fn zero(&mut self, ty: Type) -> Value {
        let constant = match ty {
            Type::Float(_) | Type::Lanes(..) => Constant::float(0.0),
            Type::Int(_) | Type::Pointer(..) => Constant::Int(0),
            Type::Bool | Type::Mask => Constant::Bool(false),
        };
        self.constant(constant, ty)
    }

    pub fn float(&mut self, number: f64, ty: Type) -> Value {
        self.constant(Constant::float(number), ty)
    }

    pub fn binary(&mut self, op: Binary, a: Value, b: Value) -> Value {
        self.value(Op::Binary(op), &[a, b], self.ty(a))
    }

    pub fn wrapping(&mut self, op: Binary, a: Value, b: Value) -> Value {
        self.value(Op::Wrapping(op), &[a, b], self.ty(a))
    }

    pub fn compare(&mut self, comparison: Comparison, a: Value, b: Value) -> Value {
        self.value(Op::Compare(comparison), &[a, b], Type::Bool)
    }

    pub fn select(&mut self, condition: Value, a: Value, b: Value) -> Value {
        self.value(Op::Select, &[condition, a, b], self.ty(a))
    }

    pub fn offset(&mut self, pointer: Value, cells: Value) -> Value {
        self.value(Op::Offset, &[pointer, cells], self.ty(pointer))
    }

    pub fn branch(&mut self, condition: Value, then: Block, otherwise: Block) -> Vec<Value> {
        let types = self.values.types(&then.yields);
        self.instruction(Op::If, &[condition], vec![then, otherwise], &types)
    }

    /// An [`Op::If`] whose blocks are built by the two closures.
    pub fn if_else(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self) -> Vec<Value>,
        otherwise: impl FnOnce(&mut Self) -> Vec<Value>,
    ) -> Vec<Value> {
        let (then, otherwise) = (self.block(Vec::new(), then), self.block(Vec::new(), otherwise));
        self.branch(condition, then, otherwise)
    }

    pub fn repeat(&mut self, direction: Direction, count: Value, initial: &[Value], body: Block) -> Vec<Value> {
        let types = self.values.types(initial);
        self.instruction(Op::For(direction), &[&[count], initial].concat(), vec![body], &types)
    }

    /// An ascending [`Op::For`] whose block is built from the index and the carried values.
    pub fn for_each(
        &mut self,
        count: Value,
        initial: &[Value],
        body: impl FnOnce(&mut Self, Value, &[Value]) -> Vec<Value>,
    ) -> Vec<Value> {
        let index = self.values.fresh(Type::USIZE);
        let carried: Vec<Value> = initial.iter().map(|&value| self.values.like(value)).collect();
        let body = self.block([&[index], &carried[..]].concat(), |builder| body(builder, index, &carried));
        self.repeat(Direction::Ascending, count, initial, body)
    }

    /// Appends a copy of a block's instructions, run on these arguments, and gives what the copy yields.
    pub fn splice(&mut self, block: &Block, arguments: &[Value], mut outer: Substitution) -> Vec<Value> {
        outer.bind(&block.parameters, arguments);
        for original in &block.instructions {
            let copy = outer.copy(original, &mut self.values);
            self.push(copy);
        }
        outer.all(&block.yields)
    }

    /// A copy of a counted loop's body, whose index 0 is the original's `start`.
    pub fn shifted(&mut self, body: &Block, start: Value, outer: Substitution) -> Block {
        let mut arguments: Vec<Value> = body.parameters.iter().map(|&parameter| self.values.like(parameter)).collect();
        self.block(arguments.clone(), |builder| {
            arguments[0] = builder.wrapping(Binary::Add, start, arguments[0]);
            builder.splice(body, &arguments, outer)
        })
    }

    pub fn block(&mut self, parameters: Vec<Value>, build: impl FnOnce(&mut Self) -> Vec<Value>) -> Block {
        self.open();
        let yields = build(self);
        self.close(parameters, yields)
    }
}
