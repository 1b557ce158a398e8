//! The operations, each with its operands and results. One on floats and booleans also works on lanes and masks.

use super::Bank;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// `-> value`
    Constant(Constant),
    /// `-> value`: a scalar constant from outside the unit, as the text of an expression in the unit's scope.
    External(String),
    /// `a -> -a`
    Negate,
    /// `a -> !a`
    Not,
    /// `a, b -> a ∘ b`, as Rust's operator, with its panics. Only a shift has operands of two types.
    Binary(Binary),
    /// `a, b -> a ∘ b`, for sums, differences and products of integers that lowering itself needs. Never panics.
    Wrapping(Binary),
    /// `a, b -> bool`
    Compare(Comparison),
    /// `a -> a as T`, between floats, integers and booleans.
    Cast,
    /// `condition, a, b -> a or b`
    Select,
    /// `receiver, arguments.. -> value`: the method of this name of a float or an integer, such as `powi`,
    /// `is_nan` or `wrapping_mul`. Arguments and result are scalars. For `fast_exp` and its kin, see Note [Fast math].
    Method(&'static str),
    /// `a -> a`, with no derivative. On a pointer to floats, that holds for everything that is loaded through it.
    Stop,
    /// `a, b -> a + b`, in a sum whose order is free: one of cotangents, or one under `fast_math`.
    Accumulate,

    /// `count -> pointer` to new cells, whose contents are unspecified.
    Allocate,
    /// `pointer, cells: usize -> pointer`
    Offset,
    /// `pointer -> value`. Lowering checks indices; a load or a store never fails.
    Load,
    /// `pointer, value ->`
    Store,

    /// `index, length ->`: panics as indexing does.
    CheckIndex,
    /// `condition, arguments.. ->`: panics with this format string, all of whose arguments are positional.
    Assert(String),

    /// `condition -> results..`, with two blocks that take nothing and yield the results.
    If,
    /// `count: usize, initial.. -> last..`, with a block `index, carried.. -> carried..` for each index in `0..count`.
    For(Direction),
    /// `initial.. -> last..`, with a block `carried.. -> again: bool, carried..` that runs at least once.
    Loop,
    /// `arguments.. -> results..`
    Call(Callee, Sweep),

    // Lowering makes none of the operations below.
    /// `pointer -> pointer`: the same cells in the heap, where borrowed ones are first copied.
    Own,
    /// `operands.., result -> partial`: the derivative of this method by its operand at this position.
    Partial(&'static str, usize),
    /// `a, b -> a * b`, where a zero absorbs an infinite or NaN factor.
    Times,
    /// `pointer -> cotangent`
    LoadShadow,
    /// `pointer -> cotangent`: reads a shadow and clears it.
    TakeShadow,
    /// `pointer, cotangent ->`
    AddShadow,
    /// `values.. ->`: pushes values of one bank on the tape.
    Save,
    /// `-> values..`: pops what [`Op::Save`] pushed.
    Restore,
    /// `count -> pointer`: pushes cells on the tape, to be stored to.
    Reserve,
    /// `count -> pointer`: pops what [`Op::Reserve`] pushed.
    Release,
    /// `arguments.. -> results..`: the workspace's method of this name, which may touch any memory.
    Workspace(&'static str),
    /// `-> usize`: the height of a bank's tape.
    TapeHeight(Bank),
    /// `height ->`: forgets what has been pushed since [`Op::TapeHeight`].
    Forget(Bank),
    /// `-> results..`, with a block that takes nothing, yields the results, and becomes a function of its own.
    Apart,
    /// `scalar -> lanes`, all equal.
    Splat,
    /// `lanes -> float`: their sum, in any order.
    Total,
    /// `lanes, float -> lanes`: [`Op::Times`] by a float.
    Scale,
    /// `lanes, lanes -> float`: the [`Op::Total`] of their [`Op::Times`].
    Dot,
    /// `lanes -> float`: the one at this position.
    Lane(usize),
    /// `floats.. -> lanes`
    Pack,
    /// `low, high -> lanes`: all but the first lane of `low`, and then the first of `high`.
    MoveDown,
    /// `lanes, lanes -> lanes`: a product that no derivative passes through, and so needs no tangents on duals.
    InactiveProduct,
    /// `mask, lanes, lanes -> lanes`: the same for a selection.
    InactiveSelect,
    /// `a, b, cells -> bool`: whether the runs of cells from two pointers are the same or disjoint.
    Independent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    /// The bits of an `f64`, which holds every `f32` too.
    Float(u64),
    /// An integer, or a pointer that is never followed.
    Int(i128),
    Bool(bool),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

/// The order in which a loop visits its indices. Lowering makes only ascending loops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Ascending,
    Descending,
}

/// A position in [`Module::functions`](super::Module) or [`Module::foreign`](super::Module).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Callee {
    Local(usize),
    Foreign(usize),
}

/// Which half of a callee is meant. Lowering makes only forward calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sweep {
    /// Takes the arguments and gives the results.
    Forward,
    /// Takes the borrowed pointers, of which only the roots matter, and then the cotangents of the float results.
    /// Gives the cotangents of the float arguments.
    Reverse,
}

impl Constant {
    pub fn float(number: f64) -> Self {
        Self::Float(number.to_bits())
    }
}

impl Op {
    pub fn is_loop(&self) -> bool {
        matches!(self, Self::For(_) | Self::Loop)
    }

    /// Whether on lanes it is the same operation in each of them.
    pub fn is_lanewise(&self) -> bool {
        use Op::*;
        matches!(self, Constant(_) | Negate | Not | Binary(_) | Compare(_) | Cast | Select | Method(_) | Stop)
            || matches!(self, Partial(..) | Times | Accumulate)
    }
}

impl Binary {
    pub fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"][self as usize]
    }
}

impl Comparison {
    pub fn symbol(self) -> &'static str {
        ["==", "!=", "<", "<=", ">", ">="][self as usize]
    }
}
