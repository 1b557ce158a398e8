//! Operations on scalars, folded where their operands are known.
//!
//! Later passes fold too. Lowering must do some itself, since what it knows decides what it makes: which branch of the
//! library is lowered at all, and whether an array can stay out of memory.

use super::Lowering;
use super::slots::VariableId;
use crate::ir::{Bank, Binary, Comparison, Constant, Op, Type, Value, Width, is_simple_well_typed};

/// One scalar of a value, as lowering holds it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Leaf {
    Value(Value),
    Known(Constant, Type),
    /// Nothing reads it.
    Undefined(Type),
    /// A pointer to a variable that is not in memory, at one of its scalars. See Note [Variables].
    Within(VariableId, usize, Bank),
    /// The frame in which the body of a `for` loop runs.
    Frame(usize),
}

impl Leaf {
    pub const TRUE: Self = Self::Known(Constant::Bool(true), Type::Bool);
    pub const FALSE: Self = Self::Known(Constant::Bool(false), Type::Bool);

    pub fn bool(truth: bool) -> Self {
        if truth { Self::TRUE } else { Self::FALSE }
    }

    pub fn usize(number: usize) -> Self {
        Self::Known(Constant::Int(number as i128), Type::USIZE)
    }

    pub fn integer(self) -> Option<i128> {
        match self {
            Self::Known(Constant::Int(number), _) => Some(number),
            Self::Known(Constant::Bool(truth), _) => Some(truth.into()),
            _ => None,
        }
    }

    /// It has no counterpart in the IR.
    pub fn is_static(self) -> bool {
        matches!(self, Self::Within(..) | Self::Frame(_))
    }
}

pub(super) fn undefined(types: &[Type]) -> Vec<Leaf> {
    types.iter().map(|&ty| Leaf::Undefined(ty)).collect()
}

/// The number as a constant of this type, if it is one on every target.
fn exactly(number: Option<i128>, ty: Type) -> Option<Leaf> {
    let Type::Int(int) = ty else { return None };
    number.filter(|&number| int.surely_holds(number)).map(|number| Leaf::Known(Constant::Int(number), ty))
}

fn fold(op: Binary, a: Leaf, b: Leaf, ty: Type) -> Option<Leaf> {
    match (op, a.integer(), b.integer()) {
        (Binary::Add, Some(0), _) | (Binary::Mul, Some(1), _) => Some(b),
        (Binary::Add | Binary::Sub, _, Some(0)) | (Binary::Mul | Binary::Div, _, Some(1)) => Some(a),
        (Binary::And | Binary::Or, Some(truth), _) if ty == Type::Bool => {
            Some(if (truth == 1) == (op == Binary::And) { b } else { a })
        }
        (Binary::And | Binary::Or, _, Some(_)) if ty == Type::Bool => fold(op, b, a, ty),
        (Binary::Add, Some(a), Some(b)) => exactly(a.checked_add(b), ty),
        (Binary::Sub, Some(a), Some(b)) => exactly(a.checked_sub(b), ty),
        (Binary::Mul, Some(a), Some(b)) => exactly(a.checked_mul(b), ty),
        (Binary::Div, Some(a), Some(b @ 1..)) => exactly(Some(a / b), ty),
        (Binary::Rem, Some(a), Some(b @ 1..)) => exactly(Some(a % b), ty),
        _ => None,
    }
}

impl Lowering<'_, '_> {
    pub(super) fn leaf_type(&self, leaf: Leaf) -> Type {
        match leaf {
            Leaf::Value(value) => self.builder.ty(value),
            Leaf::Known(_, ty) | Leaf::Undefined(ty) => ty,
            Leaf::Within(.., bank) => Type::pointer(bank),
            Leaf::Frame(_) => Type::USIZE,
        }
    }

    pub(super) fn materialise(&mut self, leaf: Leaf) -> Value {
        match leaf {
            Leaf::Value(value) => return value,
            Leaf::Known(constant, ty) => return self.builder.constant(constant, ty),
            Leaf::Within(variable, ..) => self.send_to_memory(variable),
            Leaf::Frame(_) => self.fault = Some("the body of a loop in it cannot be inlined"),
            Leaf::Undefined(_) => {}
        }
        self.builder.zero(self.leaf_type(leaf))
    }

    pub(super) fn materialise_all(&mut self, leaves: &[Leaf]) -> Vec<Value> {
        leaves.iter().map(|&leaf| self.materialise(leaf)).collect()
    }

    pub(super) fn emit(&mut self, op: Op, operands: &[Leaf], ty: Type) -> Leaf {
        let operands = self.materialise_all(operands);
        if !is_simple_well_typed(&op, &self.builder.values.types(&operands), &[ty]) {
            self.fault = Some("an operation in it does not fit the types of its operands");
        }
        Leaf::Value(self.builder.value(op, &operands, ty))
    }

    pub(super) fn effect(&mut self, op: Op, operands: &[Leaf]) {
        let operands = self.materialise_all(operands);
        self.builder.effect(op, &operands);
    }

    pub(super) fn binary(&mut self, op: Binary, a: Leaf, b: Leaf) -> Leaf {
        let ty = self.leaf_type(a);
        fold(op, a, b, ty).or_else(|| self.fast_sum(op, a, b)).unwrap_or_else(|| self.emit(Op::Binary(op), &[a, b], ty))
    }

    pub(super) fn wrapping(&mut self, op: Binary, a: Leaf, b: Leaf) -> Leaf {
        let ty = self.leaf_type(a);
        fold(op, a, b, ty).unwrap_or_else(|| self.emit(Op::Wrapping(op), &[a, b], ty))
    }

    pub(super) fn compare(&mut self, comparison: Comparison, a: Leaf, b: Leaf) -> Leaf {
        match (comparison, a.integer(), b.integer()) {
            (_, Some(a), Some(b)) => Leaf::bool([a == b, a != b, a < b, a <= b, a > b, a >= b][comparison as usize]),
            (Comparison::Le, Some(0), _) if self.leaf_type(a) == Type::USIZE => Leaf::TRUE,
            (Comparison::Eq, _, Some(truth)) if self.leaf_type(a) == Type::Bool => {
                if truth == 1 {
                    a
                } else {
                    self.not(a)
                }
            }
            _ => self.emit(Op::Compare(comparison), &[a, b], Type::Bool),
        }
    }

    pub(super) fn not(&mut self, a: Leaf) -> Leaf {
        match a {
            Leaf::Known(Constant::Bool(truth), _) => Leaf::bool(!truth),
            _ => self.emit(Op::Not, &[a], self.leaf_type(a)),
        }
    }

    pub(super) fn negate(&mut self, a: Leaf) -> Leaf {
        match a {
            Leaf::Known(Constant::Float(bits), ty) => Leaf::Known(Constant::float(-f64::from_bits(bits)), ty),
            _ => self.emit(Op::Negate, &[a], self.leaf_type(a)),
        }
    }

    pub(super) fn select(&mut self, condition: Leaf, a: Leaf, b: Leaf) -> Leaf {
        match condition {
            Leaf::TRUE => a,
            Leaf::FALSE => b,
            _ => self.emit(Op::Select, &[condition, a, b], self.leaf_type(a)),
        }
    }

    pub(super) fn cast(&mut self, a: Leaf, ty: Type) -> Leaf {
        let is_zero = matches!(a, Leaf::Known(Constant::Float(bits), _) if f64::from_bits(bits) == 0.0);
        let folded = match (a, ty) {
            _ if self.leaf_type(a) == ty => Some(a),
            (Leaf::Known(Constant::Float(bits), _), Type::Float(Width::F32)) => {
                Some(Leaf::Known(Constant::float((f64::from_bits(bits) as f32).into()), ty))
            }
            (Leaf::Known(Constant::Int(number), _), Type::Float(_)) if number.abs() < 1 << f32::MANTISSA_DIGITS => {
                Some(Leaf::Known(Constant::float(number as f64), ty))
            }
            _ => exactly(a.integer().or(is_zero.then_some(0)), ty),
        };
        folded.unwrap_or_else(|| self.emit(Op::Cast, &[a], ty))
    }

    pub(super) fn method(&mut self, name: &'static str, operands: &[Leaf], ty: Type) -> Leaf {
        let folded = match (name, operands[0].integer(), operands.get(1).and_then(|leaf| leaf.integer())) {
            ("saturating_sub" | "saturating_add", _, Some(0)) => Some(operands[0]),
            ("min", Some(a), Some(b)) => exactly(Some(a.min(b)), ty),
            ("max", Some(a), Some(b)) => exactly(Some(a.max(b)), ty),
            ("saturating_add", Some(a), Some(b)) => exactly(Some(a + b), ty),
            ("saturating_mul", Some(a), Some(b)) => exactly(a.checked_mul(b), ty),
            ("saturating_sub", Some(a), Some(b)) if ty == Type::USIZE => exactly(Some((a - b).max(0)), ty),
            ("div_ceil", Some(a @ 0..), Some(b @ 1..)) => exactly(Some((a + b - 1) / b), ty),
            _ => None,
        };
        folded.unwrap_or_else(|| self.emit(Op::Method(self.method_name(name)), operands, ty))
    }

    /// How many integers lie from `start` up to `end`.
    pub(super) fn distance(&mut self, start: Leaf, end: Leaf) -> Leaf {
        if self.leaf_type(start) == Type::USIZE {
            return self.method("saturating_sub", &[end, start], Type::USIZE);
        }
        if let Some(known) =
            exactly(start.integer().zip(end.integer()).map(|(start, end)| (end - start).max(0)), Type::USIZE)
        {
            return known;
        }
        let is_forward = self.compare(Comparison::Lt, start, end);
        let (start, end) = (self.cast(start, Type::USIZE), self.cast(end, Type::USIZE));
        let difference = self.wrapping(Binary::Sub, end, start);
        self.select(is_forward, difference, Leaf::usize(0))
    }
}
