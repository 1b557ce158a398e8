//! The text of each instruction that only gives a value.

use super::Writer;
use super::windows::Windows;
use crate::analysis::{Effect, effect, methods};
use crate::ir::{Binary, Block, Constant, Function, Instruction, Op, Type, Value, Values, Width};

/// An expression longer than this gets a name.
pub const LONGEST: usize = 60;

#[derive(Clone)]
pub struct Expression {
    pub text: String,
    /// Whether it can be an operand or a receiver without parentheses.
    is_atom: bool,
    /// For a constant float, the same as a plain one.
    plain: Option<String>,
}

impl Expression {
    pub fn atom(text: String) -> Self {
        Self { text, is_atom: true, plain: None }
    }

    fn compound(text: String) -> Self {
        Self { text, is_atom: false, plain: None }
    }

    fn tight(&self) -> String {
        if self.is_atom { self.text.clone() } else { format!("({})", self.text) }
    }
}

/// By value: whether it is a constant, or harmless and used at most once, in its own block.
pub fn inlined(function: &Function, windows: &Windows) -> Vec<bool> {
    let mut uses = Uses {
        function,
        windows,
        counts: vec![(0, 0); function.values.count()],
        inlined: vec![false; function.values.count()],
    };
    uses.count(&function.body, 1);
    uses.inlined
}

struct Uses<'a> {
    function: &'a Function,
    windows: &'a Windows<'a>,
    /// By value: the number of its uses, and the depth of the last one seen.
    counts: Vec<(usize, usize)>,
    inlined: Vec<bool>,
}

impl Uses<'_> {
    fn add(&mut self, values: &[Value], depth: usize) {
        values.iter().for_each(|value| self.counts[value.index()] = (self.counts[value.index()].0 + 1, depth));
    }

    fn count(&mut self, block: &Block, depth: usize) {
        self.add(&block.yields, depth);
        for instruction in block.instructions.iter().rev() {
            if effect(instruction, &self.function.values) == Effect::None {
                let result = instruction.results[0].index();
                let (count, used_at) = self.counts[result];
                self.inlined[result] =
                    count == 0 || (count, used_at) == (1, depth) || matches!(instruction.op, Op::Constant(_));
                if count == 0 {
                    continue;
                }
            }
            instruction.blocks.iter().for_each(|block| self.count(block, depth + 1));
            match self.windows.of(instruction) {
                Some(window) => self.add(&[&[window.start], &instruction.operands[1..]].concat(), depth),
                None => self.add(&instruction.operands, depth),
            }
            // Each of its windows repeats a loop's count, and each lane an operand.
            if let Op::For(_) = instruction.op {
                self.add(&instruction.operands[..1], depth);
            } else if is_loop_over_lanes(instruction, &self.function.values) {
                self.add(&instruction.operands, depth);
            }
        }
    }
}

/// Whether the instruction has lanes, and they have no operator for it.
pub fn is_loop_over_lanes(Instruction { op, operands, results, .. }: &Instruction, values: &Values) -> bool {
    let has_operator = match op {
        Op::Binary(op) => matches!(op, Binary::Add | Binary::Sub | Binary::Mul | Binary::Div),
        Op::Select => values.ty(operands[0]) == Type::Bool,
        Op::Method(name) | Op::Partial(name, _) => methods::takes_angle(name),
        _ => matches!(op, Op::Constant(_) | Op::Negate | Op::Times | Op::Accumulate),
    };
    op.is_lanewise() && !has_operator && values.ty(results[0]).lanes() > 1
}

/// The type of lanes or of a mask, in an expression.
pub fn lanes_name(ty: Type) -> String {
    super::type_name(ty).replace('<', "::<")
}

impl Writer<'_, '_> {
    /// Writes the scalar expression in a loop, which the compiler behind us unrolls and vectorises.
    pub(super) fn each_lane(&mut self, instruction: &Instruction) {
        let (result, ty) = (instruction.results[0], self.ty(instruction.results[0]));
        let lanes = instruction.operands.iter().filter(|&&operand| self.ty(operand).lanes() > 1);
        let whole: Vec<_> = lanes.map(|&operand| (operand, self.expressions[&operand].clone())).collect();
        for (operand, expression) in &whole {
            self.expressions.insert(*operand, Expression::atom(format!("{}.0[lane]", expression.tight())));
        }
        let scalar = self.expression_of(instruction, |ty| ty.scalar()).text;
        self.expressions.extend(whole);
        let name = self.name(result);
        self.line(&format!("let mut {name} = {}::BLANK;", lanes_name(ty)));
        self.line(&format!("for lane in 0..{} {{ {name}.0[lane] = {scalar}; }}", ty.lanes()));
    }

    pub(super) fn text(&self, value: Value) -> String {
        self.expressions[&value].text.clone()
    }

    pub(super) fn tight(&self, value: Value) -> String {
        self.expressions[&value].tight()
    }

    pub(super) fn texts(&self, values: &[Value]) -> Vec<String> {
        values.iter().map(|&value| self.text(value)).collect()
    }

    pub(super) fn expression(&mut self, instruction: &Instruction) -> Expression {
        self.expression_of(instruction, |ty| ty)
    }

    /// `seen` gives the type that each value is to be taken for.
    fn expression_of(&mut self, instruction: &Instruction, seen: fn(Type) -> Type) -> Expression {
        let Instruction { op, operands, results, .. } = instruction;
        let ty = seen(self.ty(results[0]));
        let [a, b] = [0, 1].map(|at| operands.get(at).map(|&operand| self.tight(operand)).unwrap_or_default());
        let list = |skipped: usize| self.texts(&operands[skipped..]).join(", ");
        Expression::atom(match *op {
            Op::Constant(constant) => return literal(constant, ty),
            Op::Negate => return Expression::compound(format!("-{a}")),
            Op::Not => return Expression::compound(format!("!{a}")),
            Op::Binary(op) => return self.infix(operands, op.symbol()),
            Op::Accumulate => return self.infix(operands, "+"),
            Op::Compare(comparison) => return self.infix(operands, comparison.symbol()),
            Op::Select => {
                let [condition, then, otherwise] = [0, 1, 2].map(|at| self.text(operands[at]));
                return Expression::compound(format!("if {condition} {{ {then} }} else {{ {otherwise} }}"));
            }
            Op::Cast => match (seen(self.ty(operands[0])), ty) {
                (Type::Float(_), Type::Float(width)) => format!("convert::<{}, _, M>({})", width.name(), list(0)),
                (Type::Float(_), _) => return Expression::compound(format!("value({}) as {ty}", list(0))),
                (_, Type::Float(width)) => lifted(&format!("{a} as {ty}"), width),
                _ => return Expression::compound(format!("{a} as {ty}")),
            },
            Op::External(ref text) => match (self.external(text, ty), ty) {
                (call, Type::Float(width)) => lifted(&call, width),
                (call, _) => call,
            },
            Op::Stop => match ty {
                Type::Float(width) => lifted(&format!("value({})", list(0)), width),
                _ => a,
            },
            Op::Wrapping(Binary::Add) => format!("{a}.wrapping_add({})", list(1)),
            Op::Wrapping(Binary::Sub) => format!("{a}.wrapping_sub({})", list(1)),
            Op::Wrapping(_) => format!("{a}.wrapping_mul({})", list(1)),
            Op::Method(name) | Op::Partial(name, _) if methods::takes_angle(name) => {
                let plain = methods::plain_name(name);
                let [small, any] = match op {
                    Op::Method(_) => [format!("fast::{plain}(x)"), format!("x.{plain}()")],
                    _ => [name, plain].map(|row| format!("partials::{row}(x, x)[0]")),
                };
                let function = if ty.lanes() > 1 { "Lanes" } else { "fast" };
                format!("{function}::by_angle({}, #[inline(always)] |x| {small}, |x| {any})", self.text(operands[0]))
            }
            Op::Method(name) if methods::is_fast(name) => format!("fast::{}({})", methods::plain_name(name), list(0)),
            Op::Method(name) if methods::is_special(name) => format!("special::{name}({})", list(0)),
            Op::Method(name) => format!("{a}.{name}({})", list(1)),
            Op::Partial(name, position) => format!("partials::{name}({})[{position}]", list(0)),
            Op::Times if ty.lanes() > 1 => format!("{a}.times({b})"),
            Op::Times => format!("times({})", list(0)),
            Op::Splat => format!("{}::splat({})", lanes_name(ty), list(0)),
            Op::MoveDown => format!("{a}.moved_down({})", list(1)),
            Op::InactiveProduct => format!("{a}.inactive_product({})", list(1)),
            Op::InactiveSelect => format!("{a}.inactive_select({})", list(1)),
            Op::Scale => format!("{a}.scaled({})", list(1)),
            Op::Dot => format!("{a}.dot({})", list(1)),
            Op::Total => format!("{a}.total()"),
            Op::Lane(lane) => format!("{a}.0[{lane}]"),
            Op::Pack => format!("Lanes([{}])", list(0)),
            Op::Independent => format!("independent({})", list(0)),
            Op::Offset => format!("offset({})", list(0)),
            _ => unreachable!("{op:?} is written as a statement"),
        })
    }

    /// An operator takes a plain float on one side.
    fn infix(&self, operands: &[Value], symbol: &str) -> Expression {
        let [a, b] = [0, 1].map(|at| &self.expressions[&operands[at]]);
        let (a, b) = match (&a.plain, &b.plain) {
            (_, Some(plain)) => (a.tight(), plain.clone()),
            (Some(plain), None) => (plain.clone(), b.tight()),
            (None, None) => (a.tight(), b.tight()),
        };
        Expression::compound(format!("{a} {symbol} {b}"))
    }
}

fn lifted(plain: &str, width: Width) -> String {
    format!("constant::<{}, M>({plain})", width.name())
}

fn literal(constant: Constant, ty: Type) -> Expression {
    match (constant, ty) {
        _ if ty.lanes() > 1 => {
            Expression::atom(format!("{}::splat({})", lanes_name(ty), literal(constant, ty.scalar()).text))
        }
        (Constant::Float(bits), _) => {
            let width = if ty == Type::F32 { Width::F32 } else { Width::F64 };
            let plain = plain_float(f64::from_bits(bits), width);
            Expression { text: lifted(&plain, width), is_atom: true, plain: Some(plain) }
        }
        (Constant::Int(number), _) => {
            Expression { text: format!("{number}{}", super::type_name(ty)), is_atom: number >= 0, plain: None }
        }
        (Constant::Bool(truth), _) => Expression::atom(truth.to_string()),
    }
}

fn plain_float(number: f64, width: Width) -> String {
    let (sign, name) = (if number.is_sign_negative() { "-" } else { "" }, width.name());
    match width {
        _ if number.is_nan() => format!("{sign}{name}::NAN"),
        _ if number.is_infinite() => format!("{sign}{name}::INFINITY"),
        Width::F32 => format!("{:?}{name}", number as f32),
        Width::F64 => format!("{number:?}{name}"),
    }
}
