//! Evaluates operations on constants, exactly as the target would. What would panic or wrap is left for run time.

use std::cmp::Ordering;

use crate::ir::{Binary, Comparison, Constant, Op, Type, Width};

pub fn evaluate(op: &Op, operands: &[Constant], ty: Type) -> Option<Constant> {
    use Constant::{Bool, Float, Int};
    let number = f64::from_bits;
    let result = match (op, operands) {
        (Op::Not, &[Bool(a)]) => Bool(!a),
        (Op::Negate, &[Int(a)]) => Int(-a),
        (Op::Negate, &[Float(a)]) => Constant::float(-number(a)),
        (Op::Stop, &[a]) if !ty.is_pointer() => a,
        (&(Op::Binary(op) | Op::Wrapping(op)), &[Int(a), Int(b)]) => Int(integer(op, a, b)?),
        (&Op::Binary(op), &[Float(a), Float(b)]) => Constant::float(float(op, number(a), number(b))?),
        (Op::Binary(Binary::Xor), &[Bool(a), Bool(b)]) => Bool(a ^ b),
        (&Op::Compare(comparison), &[a, b]) => Bool(holds(comparison, order(a, b)?)),
        (Op::Method("min"), &[Int(a), Int(b)]) => Int(a.min(b)),
        (Op::Method("max"), &[Int(a), Int(b)]) => Int(a.max(b)),
        (Op::Method("saturating_sub"), &[Int(a), Int(b)]) if a >= b => Int(a - b),
        (Op::Cast, &[Int(a)]) if ty == Type::F32 => Constant::float(f64::from(a as f32)),
        (Op::Cast, &[Int(a)]) if ty == Type::F64 => Constant::float(a as f64),
        (Op::Cast, &[Bool(a)]) => Int(a.into()),
        (Op::Cast, &[a]) => a,
        _ => return None,
    };
    match (result, ty.scalar()) {
        (Int(integer), Type::Int(int)) => int.surely_holds(integer).then_some(result),
        // One operation in `f64` and then rounding gives what `f32` gives.
        (Float(bits), Type::Float(Width::F32)) => Some(Constant::float(f64::from(number(bits) as f32))),
        (Float(_), Type::Float(Width::F64)) | (Bool(_), Type::Bool) => Some(result),
        _ => None,
    }
}

fn integer(op: Binary, a: i128, b: i128) -> Option<i128> {
    match op {
        Binary::Add => a.checked_add(b),
        Binary::Sub => a.checked_sub(b),
        Binary::Mul => a.checked_mul(b),
        Binary::Div if b > 0 => Some(a / b),
        Binary::Rem if b > 0 => Some(a % b),
        Binary::And => Some(a & b),
        Binary::Or => Some(a | b),
        Binary::Xor => Some(a ^ b),
        _ => None,
    }
}

/// The sign and payload of a NaN are the target's to choose.
fn float(op: Binary, a: f64, b: f64) -> Option<f64> {
    let result = match op {
        Binary::Add => a + b,
        Binary::Sub => a - b,
        Binary::Mul => a * b,
        Binary::Div => a / b,
        _ => return None,
    };
    (!result.is_nan()).then_some(result)
}

fn order(a: Constant, b: Constant) -> Option<Ordering> {
    match (a, b) {
        (Constant::Int(a), Constant::Int(b)) => Some(a.cmp(&b)),
        (Constant::Bool(a), Constant::Bool(b)) => Some(a.cmp(&b)),
        (Constant::Float(a), Constant::Float(b)) => f64::from_bits(a).partial_cmp(&f64::from_bits(b)),
        _ => None,
    }
}

fn holds(comparison: Comparison, order: Ordering) -> bool {
    match comparison {
        Comparison::Eq => order.is_eq(),
        Comparison::Ne => order.is_ne(),
        Comparison::Lt => order.is_lt(),
        Comparison::Le => order.is_le(),
        Comparison::Gt => order.is_gt(),
        Comparison::Ge => order.is_ge(),
    }
}
