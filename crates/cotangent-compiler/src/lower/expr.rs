//! Expressions.

use std::rc::Rc;

use proc_macro2::Span;

use super::flow::{Flow, Halt};
use super::layout::Shape;
use super::place::Place;
use super::scalars::Leaf;
use super::{Binding, Layout, Lowering};
use crate::ir::{Binary, Comparison, Constant, Int, Op, Type, Width};
use crate::types::tree::{Expr, Kind, Piece, TypeId};
use crate::types::{Head, Ty, operator};
use crate::unit::Decline;

/// How deep lowering may go, through the functions and closures that it inlines.
const DEPTH_LIMIT: usize = 600;
/// How many expressions it may lower for one function.
const WORK_LIMIT: usize = 2_000_000;

pub(super) fn refuse<T>(span: Span, reason: impl Into<String>) -> Flow<T> {
    Err(Decline::new(span, reason).into())
}

fn behind_shared(ty: &Ty) -> &Ty {
    if ty.head() == Head::Ref { behind_shared(ty.inner()) } else { ty }
}

/// A shared reference to a scalar is held as that scalar.
fn is_scalar(ty: &Ty) -> bool {
    behind_shared(ty).as_scalar().is_some()
}

fn fits(number: i128, int: Int) -> bool {
    let widest = if int.is_signed() { Int::I64 } else { Int::U64 };
    let int = if matches!(int, Int::Isize | Int::Usize) { widest } else { int };
    int.surely_holds(number)
}

impl Lowering<'_, '_> {
    pub(super) fn value(&mut self, expr: &Expr) -> Flow {
        self.work += 1;
        if self.depth == DEPTH_LIMIT || self.work > WORK_LIMIT {
            return refuse(
                expr.span,
                "inlining its closures and generic functions nests too deep or makes too much code",
            );
        }
        self.depth += 1;
        let mut value = self.dispatch(expr);
        self.depth -= 1;
        // A decline in the library belongs at the innermost of the user's expressions around it.
        if let Err(Halt::Declined(decline)) = &mut value
            && self.frame().instance.is_written
            && !std::mem::replace(&mut self.has_blamed, true)
        {
            decline.span = expr.span;
        }
        value
    }

    pub(super) fn scalar(&mut self, expr: &Expr) -> Flow<Leaf> {
        self.value(expr)?.first().copied().map_or_else(|| refuse(expr.span, "this is not a number"), Ok)
    }

    fn dispatch(&mut self, expr: &Expr) -> Flow {
        match &expr.kind {
            Kind::Local(_)
            | Kind::Field(..)
            | Kind::Deref(_)
            | Kind::Elements(_)
            | Kind::Index(..)
            | Kind::Constant(_) => self.copy_of(expr),
            Kind::Integer(_) | Kind::Float(_) | Kind::Bool(_) | Kind::External(_) | Kind::Count(_) => {
                self.literal(expr)
            }
            Kind::Function => Ok(Vec::new()),
            Kind::Closure(index) => self.closure(*index, expr),
            Kind::Borrow { is_mutable, place } => self.reference(place, *is_mutable, expr),
            Kind::Negate(operand) => self.unary("neg", Self::negate, operand, expr.span),
            Kind::Not(operand) => self.unary("not", Self::not, operand, expr.span),
            Kind::Binary(op, left, right) => self.arithmetic(*op, left, right, expr.span),
            Kind::Compare(comparison, left, right) => self.comparison(*comparison, left, right, expr.span),
            Kind::Cast(operand) => self.conversion(operand, expr),
            Kind::Assign(place, value) => self.assign(place, value),
            Kind::Update(op, place, value) => self.update(*op, place, value, expr.span),
            Kind::Construct { variant, fields, base } => self.construct(*variant, fields, base.as_deref(), expr),
            Kind::Repeat(element) => self.repeated(element, expr),
            Kind::Call(callee, arguments) => self.call(callee, arguments, expr),
            Kind::Block(statements) => self.in_sequence(statements, Self::value),
            Kind::Let(pattern, value, otherwise) => {
                self.declaration(pattern, value.as_deref(), otherwise.as_deref(), expr.span)
            }
            Kind::If(conditions, then, otherwise) => self.conditional(conditions, then, otherwise, expr),
            Kind::Match(value, arms) => self.choice(value, arms, expr),
            Kind::Loop(body) => self.forever(|this| this.value(body)),
            Kind::Labelled(label, body) => {
                let layout = self.layout(expr.ty, expr.span)?;
                self.with_target(&layout.scalars, |this, target| {
                    this.frame_mut().targets.insert(*label, target);
                    this.value(body)
                })
            }
            Kind::Exit(label, value) => {
                self.value(value).and_then(|value| self.exit(self.frame().targets[label], value))
            }
            Kind::Panic(pieces, arguments) => self.panic(pieces, arguments),
        }
    }

    fn copy_of(&mut self, expr: &Expr) -> Flow {
        let place = self.place(expr, false)?;
        if place.length.is_some() { Ok(Vec::new()) } else { self.read(&place, expr.span) }
    }

    /// With `is_mutable`, the place is about to be written to or borrowed mutably.
    pub(super) fn place(&mut self, expr: &Expr, is_mutable: bool) -> Flow<Place> {
        match &expr.kind {
            Kind::Local(local) => match self.frame().locals.get(local).cloned() {
                Some(Binding::Variable(variable)) => Ok(self.variable(variable)),
                Some(Binding::Captured(place)) => Ok(place),
                None => refuse(expr.span, "this variable is not in scope"),
            },
            Kind::Field(owner, position) => self.place(owner, is_mutable).map(|owner| self.part(&owner, 0, *position)),
            Kind::Deref(owner) => {
                // Nothing is written through a shared reference, and the way to one needs no mutable access.
                let is_mutable = is_mutable && self.ty(owner.ty, owner.span)?.head() != Head::Ref;
                self.place(owner, is_mutable).map(|owner| self.inside(&owner))
            }
            Kind::Elements(owner) => self.place(owner, is_mutable).map(|owner| self.inside(&owner)),
            Kind::Index(sequence, index) => self.index(sequence, index, is_mutable, expr),
            Kind::Constant(function) if !is_mutable => self.constant(*function, expr),
            _ => {
                let (value, layout) = (self.value(expr)?, self.layout(expr.ty, expr.span)?);
                self.temporary(self.origin(expr.ty), &layout, value, is_mutable)
            }
        }
    }

    fn reference(&mut self, place: &Expr, is_mutable: bool, expr: &Expr) -> Flow {
        let place = self.place(place, is_mutable)?;
        self.borrow(&place, is_mutable, self.origin(expr.ty), expr.span)
    }

    fn index(&mut self, sequence: &Expr, index: &Expr, is_mutable: bool, expr: &Expr) -> Flow<Place> {
        let (span, place) = (expr.span, self.place(sequence, is_mutable)?);
        let (owner, by) = (self.ty(sequence.ty, span)?, self.ty(index.ty, span)?);
        if let (Some(length), Some(_)) = (place.length, by.as_scalar()) {
            let index = self.scalar(index)?;
            let is_inside = index.integer().zip(length.integer()).map(|(index, length)| index < length);
            if is_inside != Some(true) {
                self.effect(Op::CheckIndex, &[index, length]);
            }
            return if is_inside == Some(false) { Err(Halt::Diverged) } else { Ok(self.element(&place, index)) };
        }
        let (whole, position) = (self.borrow(&place, is_mutable, self.origin(sequence.ty), span)?, self.value(index)?);
        let reference = match place.length {
            Some(_) => self.call_library("subslice", &[by, owner.inner().clone()], vec![position, whole], span)?,
            None => self.call_library(
                if is_mutable { "index_mut" } else { "index" },
                &[owner, by],
                vec![whole, position],
                span,
            )?,
        };
        let ty = self.ty(expr.ty, span)?.reference(is_mutable);
        let layout = self.shared.layouts.of(&ty, span)?;
        let holder = self.temporary(self.origin(expr.ty), &layout, reference, false)?;
        Ok(self.inside(&holder))
    }

    fn literal(&mut self, expr: &Expr) -> Flow {
        let ty = self.ty(expr.ty, expr.span)?.as_scalar().unwrap_or(Type::Bool);
        let float = |number: Option<f64>| number.map(|number| Leaf::Known(Constant::float(number), ty));
        let leaf = match (&expr.kind, ty) {
            (Kind::Bool(truth), _) => Some(Leaf::bool(*truth)),
            (Kind::Integer(number), Type::Int(int)) => {
                fits(*number, int).then_some(Leaf::Known(Constant::Int(*number), ty))
            }
            (Kind::Float(digits), Type::Float(Width::F32)) => float(digits.parse::<f32>().ok().map(f64::from)),
            (Kind::Float(digits), Type::Float(Width::F64)) => float(digits.parse().ok()),
            (Kind::External(text), _) => Some(self.emit(Op::External(text.clone()), &[], ty)),
            (Kind::Count(count), _) if let Head::Count(count) = self.ty(*count, expr.span)?.head() => {
                Some(Leaf::usize(count))
            }
            _ => None,
        };
        leaf.map_or_else(|| refuse(expr.span, format!("this literal does not fit `{ty}`")), |leaf| Ok(vec![leaf]))
    }

    /// A constant is built once, at the start of the function.
    fn constant(&mut self, function: TypeId, expr: &Expr) -> Flow<Place> {
        let (function, layout) = (self.ty(function, expr.span)?, self.layout(expr.ty, expr.span)?);
        if let Some(place) = self.constants.get(&function) {
            return Ok(place.clone());
        }
        let place = self.at_entry(|this| {
            let value = this.call_function(&function, Vec::new(), expr.span)?;
            this.temporary(this.origin(expr.ty), &layout, value, false)
        })?;
        self.constants.insert(function, place.clone());
        Ok(place)
    }

    fn unary(&mut self, method: &str, on_scalar: fn(&mut Self, Leaf) -> Leaf, operand: &Expr, span: Span) -> Flow {
        let (value, ty) = (self.value(operand)?, self.ty(operand.ty, span)?);
        if is_scalar(&ty) {
            Ok(vec![on_scalar(self, value[0])])
        } else {
            self.call_library(method, &[ty], vec![value], span)
        }
    }

    fn arithmetic(&mut self, op: Binary, left: &Expr, right: &Expr, span: Span) -> Flow {
        let (a, b) = (self.value(left)?, self.value(right)?);
        let types = [self.ty(left.ty, span)?, self.ty(right.ty, span)?];
        if types.iter().all(is_scalar) {
            Ok(vec![self.binary(op, a[0], b[0])])
        } else {
            self.call_library(operator(op).1, &types, vec![a, b], span)
        }
    }

    fn comparison(&mut self, comparison: Comparison, left: &Expr, right: &Expr, span: Span) -> Flow {
        let (a, b, ty) = (self.value(left)?, self.value(right)?, self.ty(left.ty, span)?);
        let types = [behind_shared(&ty).clone(), behind_shared(&ty).clone()];
        match comparison {
            _ if is_scalar(&ty) => Ok(vec![self.compare(comparison, a[0], b[0])]),
            Comparison::Eq => self.call_library("eq", &types, vec![a, b], span),
            Comparison::Ne => self.call_library("ne", &types, vec![a, b], span),
            _ => refuse(span, format!("ordering values of `{}` is not supported", types[0].describe(self.unit))),
        }
    }

    fn conversion(&mut self, operand: &Expr, expr: &Expr) -> Flow {
        let (value, from) = (self.value(operand)?, self.layout(operand.ty, expr.span)?);
        match (&from.shape, &value[..], self.ty(expr.ty, expr.span)?.as_scalar()) {
            (Shape::Scalar(_) | Shape::Enum(_), &[leaf], Some(ty)) if from.fields().count() == 0 => {
                Ok(vec![self.cast(leaf, ty)])
            }
            _ => refuse(expr.span, "this cast is not supported"),
        }
    }

    fn assign(&mut self, place: &Expr, value: &Expr) -> Flow {
        let (value, place) = (self.value(value)?, self.place(place, true)?);
        self.write(&place, &value).map(|()| Vec::new())
    }

    /// Between primitives, Rust evaluates the right side first. Any other `+=` is a call, and starts from the left.
    fn update(&mut self, op: Binary, target: &Expr, operand: &Expr, span: Span) -> Flow {
        let is_primitive =
            [target, operand].iter().all(|side| self.frame().instance.body.types[side.ty.0].as_scalar().is_some());
        let early = if is_primitive { Some(self.value(operand)?) } else { None };
        let place = self.place(target, true)?;
        let value = early.map_or_else(|| self.value(operand), Ok)?;
        let types = [self.ty(target.ty, span)?, self.ty(operand.ty, span)?];
        if types[0].as_scalar().is_none() || !is_scalar(&types[1]) {
            let receiver = self.borrow(&place, true, self.origin(target.ty), span)?;
            return self.call_library(&format!("{}_assign", operator(op).1), &types, vec![receiver, value], span);
        }
        let old = self.read(&place, span)?[0];
        let new = self.binary(op, old, value[0]);
        self.write(&place, &[new]).map(|()| Vec::new())
    }

    fn construct(&mut self, variant: usize, fields: &[(usize, Expr)], base: Option<&Expr>, expr: &Expr) -> Flow {
        let layout = self.layout(expr.ty, expr.span)?;
        let mut values = vec![None; layout.variants.get(variant).map_or(fields.len(), |variant| variant.fields.len())];
        for (position, field) in fields {
            values[*position] = Some(self.value(field)?);
        }
        let base = base.map(|base| self.place(base, false)).transpose()?;
        let complete = |(position, value): (usize, Option<Vec<Leaf>>)| match (value, &base) {
            (Some(value), _) => Ok(value),
            (None, Some(base)) => {
                let part = self.part(base, variant, position);
                self.read(&part, expr.span)
            }
            (None, None) => refuse(expr.span, "a field is missing"),
        };
        let values = values.into_iter().enumerate().map(complete).collect::<Flow<_>>()?;
        self.assemble(&layout, variant, values)
    }

    fn repeated(&mut self, element: &Expr, expr: &Expr) -> Flow {
        let (value, layout) = (self.value(element)?, self.layout(expr.ty, expr.span)?);
        self.tabulate(&layout, |_, _| Ok(value.clone()))
    }

    /// An array, from a function of each index.
    pub(super) fn tabulate(&mut self, layout: &Rc<Layout>, mut element: impl FnMut(&mut Self, Leaf) -> Flow) -> Flow {
        let Shape::Array(_, count) = layout.shape else { return Ok(Vec::new()) };
        if !layout.is_large && !layout.scalars.is_empty() {
            return Ok((0..count).map(|index| element(self, Leaf::usize(index))).collect::<Flow<Vec<_>>>()?.concat());
        }
        let whole = self.allocate(layout, Leaf::usize(1));
        let elements = self.inside(&whole);
        self.count_to(Leaf::usize(count), |this, index| {
            let (value, place) = (element(this, index)?, this.element(&elements, index));
            this.write(&place, &value).map(|()| Vec::new())
        })?;
        Ok(whole.pointers())
    }

    /// The message shows numbers, and `..` for anything else.
    fn panic(&mut self, pieces: &[Piece], arguments: &[Expr]) -> Flow {
        let argument = |argument: &Expr| {
            let (value, ty) = (self.value(argument)?, self.ty(argument.ty, argument.span)?);
            Ok(value.first().copied().filter(|_| is_scalar(&ty)))
        };
        let values = arguments.iter().map(argument).collect::<Flow<Vec<_>>>()?;
        let (mut format, mut operands) = (String::new(), vec![Leaf::FALSE]);
        for piece in pieces {
            match piece {
                Piece::Text(text) => format += text,
                Piece::Argument(position, style) => {
                    let colon = if style.is_empty() { "" } else { ":" };
                    format += &values[*position].map_or_else(|| "..".to_owned(), |_| format!("{{{colon}{style}}}"));
                    operands.extend(values[*position]);
                }
            }
        }
        self.effect(Op::Assert(format), &operands);
        Err(Halt::Diverged)
    }
}
