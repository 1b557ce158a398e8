//! Runs lowered IR. It is strict where the IR is lax: reading a cell that nothing wrote, or out of its allocation, fails.

use std::collections::HashMap;

use crate::ir::{Binary, Block, Callee, Comparison, Constant, Instruction, Int, Module, Op, Type, Value};

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Scalar {
    Float(f64),
    Int(i128),
    Bool(bool),
    /// An allocation, and a cell of it.
    Pointer(usize, usize),
    Unspecified,
}

use Scalar::{Bool, Float, Int as Integer, Pointer};

/// Calls a `fn(&[f64]) -> f64`. A panic of the program is an `Err` with its message.
pub fn run(module: &Module, function: usize, x: &[f64]) -> Result<f64, String> {
    let mut machine = Machine { module, heap: vec![x.iter().copied().map(Float).collect()] };
    match machine.call(function, vec![Pointer(0, 0), Integer(x.len() as i128)])?[..] {
        [Float(result)] => Ok(result),
        ref other => panic!("the result is {other:?}"),
    }
}

struct Machine<'a> {
    module: &'a Module,
    heap: Vec<Vec<Scalar>>,
}

struct Frame {
    function: usize,
    values: HashMap<Value, Scalar>,
}

type Outcome = Result<Vec<Scalar>, String>;

impl Machine<'_> {
    fn call(&mut self, function: usize, arguments: Vec<Scalar>) -> Outcome {
        self.block(&mut Frame { function, values: HashMap::new() }, &self.module.functions[function].body, arguments)
    }

    fn block(&mut self, frame: &mut Frame, block: &Block, arguments: Vec<Scalar>) -> Outcome {
        frame.values.extend(block.parameters.iter().copied().zip(arguments));
        for instruction in &block.instructions {
            let results = self.instruction(frame, instruction)?;
            frame.values.extend(instruction.results.iter().copied().zip(results));
        }
        Ok(block.yields.iter().map(|value| frame.values[value]).collect())
    }

    fn instruction(&mut self, frame: &mut Frame, instruction: &Instruction) -> Outcome {
        let operands: Vec<Scalar> = instruction.operands.iter().map(|value| frame.values[value]).collect();
        let blocks = &instruction.blocks;
        Ok(match (&instruction.op, &operands[..]) {
            (Op::If, [Bool(condition)]) => self.block(frame, &blocks[usize::from(!condition)], Vec::new())?,
            (Op::For(_), [Integer(count), initial @ ..]) => (0..*count)
                .try_fold(initial.to_vec(), |carried, index| {
                    self.block(frame, &blocks[0], [vec![Integer(index)], carried].concat())
                })?,
            (Op::Loop, _) => {
                let mut state = [vec![Bool(true)], operands].concat();
                while state.remove(0) == Bool(true) {
                    state = self.block(frame, &blocks[0], state)?;
                }
                state
            }
            (Op::Call(Callee::Local(function), _), _) => self.call(*function, operands)?,
            (Op::Allocate, [Integer(count)]) => {
                self.heap.push(vec![Scalar::Unspecified; *count as usize]);
                vec![Pointer(self.heap.len() - 1, 0)]
            }
            (Op::Offset, [Pointer(allocation, cell), Integer(cells)]) => {
                vec![Pointer(*allocation, cell + *cells as usize)]
            }
            (Op::Load, [Pointer(allocation, cell)]) => vec![self.heap[*allocation][*cell]],
            (Op::Store, [Pointer(allocation, cell), value]) => {
                self.heap[*allocation][*cell] = *value;
                Vec::new()
            }
            (Op::CheckIndex, [Integer(index), Integer(length)]) if index >= length => {
                return Err(format!("index out of bounds: the len is {length} but the index is {index}"));
            }
            (Op::Assert(format), [Bool(false), arguments @ ..]) => return Err(message(format, arguments)),
            (Op::CheckIndex, [Integer(_), Integer(_)]) | (Op::Assert(_), [Bool(true), ..]) => Vec::new(),
            (op, _) => {
                let ty = self.module.functions[frame.function].values.ty(instruction.results[0]);
                vec![fit(
                    scalar(op, &operands, ty),
                    ty,
                    matches!(op, Op::Binary(Binary::Add | Binary::Sub | Binary::Mul)),
                )?]
            }
        })
    }
}

fn message(format: &str, arguments: &[Scalar]) -> String {
    arguments.iter().fold(format.replace("{:?}", "{}"), |text, argument| match argument {
        Integer(number) => text.replacen("{}", &number.to_string(), 1),
        Float(number) => text.replacen("{}", &number.to_string(), 1),
        other => panic!("cannot show {other:?}"),
    })
}

fn range(int: Int) -> (i128, i128) {
    let bits = [8, 16, 32, 64, 64][int as usize % 5];
    if int.is_signed() { (-(1 << (bits - 1)), (1 << (bits - 1)) - 1) } else { (0, (1 << bits) - 1) }
}

/// Rounds or wraps an exact result.
fn fit(value: Scalar, ty: Type, is_checked: bool) -> Result<Scalar, String> {
    Ok(match (value, ty) {
        (Float(number), Type::F32) => Float((number as f32).into()),
        (Integer(number), Type::Int(int)) => {
            let (low, high) = range(int);
            if is_checked && !(low..=high).contains(&number) {
                return Err("overflow".to_owned());
            }
            Integer(number.wrapping_sub(low).rem_euclid(high - low + 1) + low)
        }
        _ => value,
    })
}

fn scalar(op: &Op, operands: &[Scalar], ty: Type) -> Scalar {
    let saturated = |number: i128| {
        if let Type::Int(int) = ty { Integer(number.clamp(range(int).0, range(int).1)) } else { unreachable!() }
    };
    match (op, operands) {
        (Op::Constant(Constant::Float(bits)), []) => Float(f64::from_bits(*bits)),
        (Op::Constant(Constant::Int(_)), []) if ty.is_pointer() => Pointer(usize::MAX, 0),
        (Op::Constant(Constant::Int(number)), []) => Integer(*number),
        (Op::Constant(Constant::Bool(truth)), []) => Bool(*truth),
        (Op::External(text), []) => match text.rsplit("::").next().unwrap() {
            "cfg!(debug_assertions)" => Bool(cfg!(debug_assertions)),
            "PI" => Float(std::f64::consts::PI),
            "NEG_INFINITY" => Float(f64::NEG_INFINITY),
            other => panic!("no value for {other}"),
        },
        (Op::Stop, &[a]) => a,
        (Op::Select, &[Bool(condition), a, b]) => {
            if condition {
                a
            } else {
                b
            }
        }
        (Op::Negate, [Float(a)]) => Float(-a),
        (Op::Negate, [Integer(a)]) => Integer(-a),
        (Op::Not, [Bool(a)]) => Bool(!a),
        (Op::Not, [Integer(a)]) => Integer(!a),
        (Op::Cast, &[Float(a)]) => {
            if ty.is_float() {
                Float(a)
            } else {
                saturated(a as i128)
            }
        }
        (Op::Cast, &[Integer(a)]) => {
            if ty.is_float() {
                Float(a as f64)
            } else {
                Integer(a)
            }
        }
        (Op::Cast, &[Bool(a)]) => Integer(a.into()),
        (Op::Compare(comparison), [a, b]) if !operands.contains(&Scalar::Unspecified) => Bool(match comparison {
            Comparison::Eq => a == b,
            Comparison::Ne => a != b,
            Comparison::Lt => a < b,
            Comparison::Le => a <= b,
            Comparison::Gt => a > b,
            Comparison::Ge => a >= b,
        }),
        (Op::Binary(op), &[Float(a), Float(b)]) => Float([a + b, a - b, a * b, a / b, a % b][*op as usize]),
        (Op::Binary(op), &[Bool(a), Bool(b)]) => Bool([a & b, a | b, a ^ b][*op as usize - Binary::And as usize]),
        (Op::Binary(op) | Op::Wrapping(op), &[Integer(a), Integer(b)]) => Integer(match op {
            Binary::Add => a + b,
            Binary::Sub => a - b,
            Binary::Mul => a.wrapping_mul(b),
            Binary::Div => a / b,
            Binary::Rem => a % b,
            Binary::And => a & b,
            Binary::Or => a | b,
            Binary::Xor => a ^ b,
            Binary::Shl => a << b,
            Binary::Shr => a >> b,
        }),
        (Op::Method("min"), &[a, b]) => {
            if b < a {
                b
            } else {
                a
            }
        }
        (Op::Method("max"), &[a, b]) => {
            if b > a {
                b
            } else {
                a
            }
        }
        (Op::Method("saturating_add"), [Integer(a), Integer(b)]) => saturated(a + b),
        (Op::Method("saturating_sub"), [Integer(a), Integer(b)]) => saturated(a - b),
        (Op::Method("saturating_mul"), [Integer(a), Integer(b)]) => saturated(a * b),
        (Op::Method("div_ceil"), [Integer(a), Integer(b)]) => Integer((a + b - 1) / b),
        (Op::Method("pow"), [Integer(a), Integer(b)]) => Integer(a.pow(*b as u32)),
        (Op::Method("abs"), [Float(a)]) => Float(a.abs()),
        (Op::Method("sqrt"), [Float(a)]) => Float(a.sqrt()),
        (Op::Method("floor"), [Float(a)]) => Float(a.floor()),
        (Op::Method("is_nan"), [Float(a)]) => Bool(a.is_nan()),
        (Op::Method("is_sign_negative"), [Float(a)]) => Bool(a.is_sign_negative()),
        _ => panic!("cannot run {op:?} on {operands:?}"),
    }
}
