//! Literals, operators, places and aggregates.

use proc_macro2::Span;
use syn::spanned::Spanned;
use syn::{BinOp, Lit, UnOp};

use super::{Checker, Unknown};
use crate::ir::{Binary, Comparison, Int, Type};
use crate::types::tree::{Expr, Kind, Pattern};
use crate::types::{Bound, Head, Ty};
use crate::unit::{Sure, decline, macros, member_name, primitive, unsupported};

/// The trait behind an operator, and its method.
pub(crate) fn operator(op: Binary) -> (&'static str, &'static str) {
    match op {
        Binary::Add => ("Add", "add"),
        Binary::Sub => ("Sub", "sub"),
        Binary::Mul => ("Mul", "mul"),
        Binary::Div => ("Div", "div"),
        Binary::Rem => ("Rem", "rem"),
        Binary::And | Binary::Or | Binary::Xor => ("Bits", "a bitwise operator"),
        Binary::Shl | Binary::Shr => ("Shift", "a shift"),
    }
}

enum Operator {
    Arithmetic(Binary),
    Update(Binary),
    Compare(Comparison),
}

fn classify(op: BinOp) -> Option<Operator> {
    use Operator::{Arithmetic, Compare, Update};
    Some(match op {
        BinOp::Add(_) => Arithmetic(Binary::Add),
        BinOp::Sub(_) => Arithmetic(Binary::Sub),
        BinOp::Mul(_) => Arithmetic(Binary::Mul),
        BinOp::Div(_) => Arithmetic(Binary::Div),
        BinOp::Rem(_) => Arithmetic(Binary::Rem),
        BinOp::BitAnd(_) => Arithmetic(Binary::And),
        BinOp::BitOr(_) => Arithmetic(Binary::Or),
        BinOp::BitXor(_) => Arithmetic(Binary::Xor),
        BinOp::Shl(_) => Arithmetic(Binary::Shl),
        BinOp::Shr(_) => Arithmetic(Binary::Shr),
        BinOp::AddAssign(_) => Update(Binary::Add),
        BinOp::SubAssign(_) => Update(Binary::Sub),
        BinOp::MulAssign(_) => Update(Binary::Mul),
        BinOp::DivAssign(_) => Update(Binary::Div),
        BinOp::RemAssign(_) => Update(Binary::Rem),
        BinOp::BitAndAssign(_) => Update(Binary::And),
        BinOp::BitOrAssign(_) => Update(Binary::Or),
        BinOp::BitXorAssign(_) => Update(Binary::Xor),
        BinOp::ShlAssign(_) => Update(Binary::Shl),
        BinOp::ShrAssign(_) => Update(Binary::Shr),
        BinOp::Eq(_) => Compare(Comparison::Eq),
        BinOp::Ne(_) => Compare(Comparison::Ne),
        BinOp::Lt(_) => Compare(Comparison::Lt),
        BinOp::Le(_) => Compare(Comparison::Le),
        BinOp::Gt(_) => Compare(Comparison::Gt),
        BinOp::Ge(_) => Compare(Comparison::Ge),
        _ => return None,
    })
}

pub(super) fn unwrapped(expr: &syn::Expr) -> &syn::Expr {
    match expr {
        syn::Expr::Paren(syn::ExprParen { expr, .. }) | syn::Expr::Group(syn::ExprGroup { expr, .. }) => {
            unwrapped(expr)
        }
        other => other,
    }
}

/// The expression to which a cast passes its type as a hint, as `-1 as f32` does to the literal.
fn hinted_by_cast(expr: &syn::Expr) -> &syn::Expr {
    match unwrapped(expr) {
        syn::Expr::Unary(syn::ExprUnary { op: UnOp::Neg(_) | UnOp::Not(_), expr, .. }) => hinted_by_cast(expr),
        syn::Expr::Block(block) if let Some(syn::Stmt::Expr(tail, None)) = block.block.stmts.last() => {
            hinted_by_cast(tail)
        }
        other => other,
    }
}

impl Checker<'_> {
    /// `expected` is a type to which the caller will coerce the value.
    ///
    /// Spans are taken from single tokens, since `Spanned::span` takes time in proportion to the node.
    pub(super) fn expr(&mut self, written: &syn::Expr, expected: Option<&Ty>) -> Sure<Expr> {
        use syn::Expr as E;
        let written = unwrapped(written);
        match written {
            E::Lit(literal) => self.claimed(written, &literal.lit),
            E::Path(path) => self.path_value(path),
            E::Unary(unary) => self.unary(unary),
            E::Binary(binary) => self.binary(binary, written),
            E::Assign(assign) => self.assignment(assign),
            E::Cast(cast) => self.cast(cast),
            E::Reference(reference) => self.reference(reference, expected),
            E::Field(field) => self.field(field),
            E::Index(index) => self.index(index),
            E::Tuple(tuple) => self.tuple(tuple, expected),
            E::Array(_) | E::Repeat(_) => {
                self.array(written, expected.filter(|ty| ty.head() == Head::Array).map(Ty::inner))
            }
            E::Struct(literal) => self.struct_literal(literal, expected),
            E::Range(range) => self.range(range),
            E::Call(call) if macros::expanded(call).is_some() => self.macro_call(call, expected),
            E::Call(call) => self.call(call, expected),
            E::MethodCall(call) => self.method_call(call, expected),
            E::Closure(closure) => self.closure(closure, expected),
            _ => self.control(written, expected),
        }
    }

    /// A literal, whose type the audit checks unless the literal tells it.
    fn claimed(&mut self, written: &syn::Expr, literal: &Lit) -> Sure<Expr> {
        let value = self.literal(literal)?;
        if matches!(self.type_of(&value).head(), Head::Variable(_)) {
            self.claims.inferred.insert(std::ptr::from_ref(written), value.ty);
        }
        Ok(value)
    }

    pub(super) fn literal(&mut self, literal: &Lit) -> Sure<Expr> {
        let (span, byte) = (literal.span(), Ty::scalar(Type::Int(Int::U8)));
        let suffix = match (literal.suffix(), primitive(literal.suffix())) {
            ("", _) => None,
            (_, Some(ty)) => Some(Ty::scalar(ty)),
            (suffix, None) => return unsupported(literal, &format!("the type `{suffix}`")),
        };
        let is_float = suffix.as_ref().and_then(Ty::as_scalar).is_some_and(Type::is_float);
        let (kind, ty) = match literal {
            Lit::Bool(truth) => (Kind::Bool(truth.value), Ty::bool()),
            Lit::Byte(value) => (Kind::Integer(value.value().into()), byte),
            Lit::Int(number) if is_float => (Kind::Float(number.base10_digits().to_owned()), self.fresh()),
            Lit::Int(number) if let Ok(value) = number.base10_parse() => {
                (Kind::Integer(value), self.inference.table.fresh(Unknown::Integer))
            }
            Lit::Float(number) => {
                (Kind::Float(number.base10_digits().to_owned()), self.inference.table.fresh(Unknown::Float))
            }
            Lit::ByteStr(text) => {
                let bytes: Vec<Expr> =
                    text.value().into_iter().map(|each| self.node(Kind::Integer(each.into()), &byte, span)).collect();
                let ty = Ty::new(Head::Array, [byte, Ty::new(Head::Count(bytes.len()), [])]);
                let array = self.construct(&ty, 0, bytes, span);
                return Ok(self.borrow(array, false));
            }
            Lit::Str(_) => {
                let ty = Ty::new(Head::Adt(self.types.library_type("str")?), []);
                let text = self.construct(&ty, 0, Vec::new(), span);
                return Ok(self.borrow(text, false));
            }
            Lit::Char(_) => return unsupported(literal, "a `char`"),
            _ => return unsupported(literal, "this literal"),
        };
        Ok(self.node(kind, &suffix.unwrap_or(ty), span))
    }

    /// The associated type of a trait of the library for these types.
    pub(super) fn output_of(&mut self, name: &str, arguments: Vec<Ty>, span: Span) -> Sure<Ty> {
        let output = self.fresh();
        self.inference
            .require(Bound { of: self.types.library_trait(name)?, arguments, output: Some(output.clone()) }, span);
        self.revealed(&output)
    }

    fn unary(&mut self, unary: &syn::ExprUnary) -> Sure<Expr> {
        let (operand, span) = (self.expr(&unary.expr, None)?, unary.op.span());
        let ty = self.known(&self.type_of(&operand), span)?;
        let (ty, kind) = match (unary.op, &operand.kind) {
            (UnOp::Neg(_), &Kind::Integer(number)) if number > 0 => (ty, Kind::Integer(-number)),
            (UnOp::Neg(_), _) => (self.output_of("Neg", vec![ty], span)?, Kind::Negate(Box::new(operand))),
            (UnOp::Not(_), _) => (self.output_of("Not", vec![ty], span)?, Kind::Not(Box::new(operand))),
            _ if ty.is_reference() || ty.head() == Head::Pointer => {
                (ty.inner().clone(), Kind::Deref(Box::new(operand)))
            }
            _ if self.types.library_name(&ty) == Some("Vec") => {
                (Ty::new(Head::Slice, [ty.inner().clone()]), Kind::Elements(Box::new(operand)))
            }
            _ => return decline(span, format!("dereferencing `{}` is not supported", self.inference.describe(&ty))),
        };
        Ok(self.node(kind, &ty, span))
    }

    fn binary(&mut self, binary: &syn::ExprBinary, whole: &syn::Expr) -> Sure<Expr> {
        let Some(classified) = classify(binary.op) else { return self.short_circuit(binary, whole) };
        let (left, right) = (self.expr(&binary.left, None)?, self.expr(&binary.right, None)?);
        self.operate(classified, left, right, binary.op.span())
    }

    fn operate(&mut self, classified: Operator, left: Expr, right: Expr, span: Span) -> Sure<Expr> {
        let operands = vec![self.type_of(&left), self.type_of(&right)];
        match classified {
            Operator::Compare(comparison) => self.compare(comparison, left, right, span),
            Operator::Arithmetic(op) => {
                let ty = self.output_of(operator(op).0, operands, span)?;
                Ok(self.node(Kind::Binary(op, Box::new(left), Box::new(right)), &ty, span))
            }
            Operator::Update(op) => {
                let name = operator(op).0;
                let of =
                    self.types.library_trait(&format!("{name}Assign")).or_else(|_| self.types.library_trait(name))?;
                self.inference.require(Bound { of, arguments: operands, output: None }, span);
                self.inference.solve()?;
                Ok(self.node(Kind::Update(op, Box::new(left), Box::new(right)), &Ty::unit(), span))
            }
        }
    }

    pub(super) fn compare(&mut self, comparison: Comparison, left: Expr, right: Expr, span: Span) -> Sure<Expr> {
        let [left, right] = [left, right].map(|operand| self.dereference_until(operand, |_, ty| !ty.is_reference()));
        let (left, right) = (left?, right?);
        let ty = self.type_of(&left);
        // An unknown type may yet be a reference, which compares only with another.
        self.inference.unify(&self.type_of(&right), &ty, span)?;
        let is_scalar = self.inference.is_scalar(&self.type_of(&left));
        let [left, right] =
            [left, right].map(|operand| Box::new(if is_scalar { operand } else { self.borrow(operand, false) }));
        Ok(self.node(Kind::Compare(comparison, left, right), &Ty::bool(), span))
    }

    fn assignment(&mut self, assign: &syn::ExprAssign) -> Sure<Expr> {
        let span = assign.eq_token.span;
        if matches!(unwrapped(&assign.left), syn::Expr::Tuple(_) | syn::Expr::Array(_) | syn::Expr::Infer(_)) {
            let (value, mut assignments) = (self.expr(&assign.right, None)?, Vec::new());
            let pattern = self.destructure(&assign.left, &self.type_of(&value), &mut assignments, span)?;
            assignments
                .insert(0, self.node(Kind::Let(Box::new(pattern), Some(Box::new(value)), None), &Ty::unit(), span));
            return Ok(self.node(Kind::Block(assignments), &Ty::unit(), span));
        }
        let place = self.expr(&assign.left, None)?;
        let value = self.coerced(&assign.right, &self.type_of(&place))?;
        self.assign(place, value, span)
    }

    fn assign(&mut self, place: Expr, value: Expr, span: Span) -> Sure<Expr> {
        if !place.is_place() {
            return decline(span, "this kind of assignment is not supported");
        }
        Ok(self.node(Kind::Assign(Box::new(place), Box::new(value)), &Ty::unit(), span))
    }

    /// `(a, b) = value` is `let (x, y) = value; a = x; b = y;`.
    fn destructure(&mut self, target: &syn::Expr, ty: &Ty, assignments: &mut Vec<Expr>, span: Span) -> Sure<Pattern> {
        match (unwrapped(target), self.revealed(ty)?) {
            (syn::Expr::Infer(_), _) => Ok(Pattern::Wild),
            (syn::Expr::Tuple(tuple), ty) if ty.head() == Head::Tuple && tuple.elems.len() == ty.arguments().len() => {
                let parts = tuple
                    .elems
                    .iter()
                    .zip(ty.arguments())
                    .map(|(part, ty)| self.destructure(part, ty, assignments, span));
                Ok(Pattern::Fields {
                    variant: 0,
                    fields: parts.collect::<Sure<Vec<_>>>()?.into_iter().enumerate().collect(),
                })
            }
            (syn::Expr::Array(array), ty) if ty.head() == Head::Array => {
                let parts = array.elems.iter().map(|part| self.destructure(part, ty.inner(), assignments, span));
                Ok(Pattern::Sequence { before: parts.collect::<Sure<_>>()?, rest: None, after: Vec::new() })
            }
            (target, ty) => {
                let (local, place) = (self.hidden("", &ty, false, span), self.expr(target, None)?);
                let value = self.local(local, span);
                let value = self.coerce(value, &self.type_of(&place))?;
                assignments.push(self.assign(place, value, span)?);
                Ok(Pattern::Bind(local, None, Box::new(Pattern::Wild)))
            }
        }
    }

    fn cast(&mut self, cast: &syn::ExprCast) -> Sure<Expr> {
        let span = cast.as_token.span;
        let (target, operand) = (self.written(&cast.ty, span)?, self.expr(&cast.expr, None)?);
        let hinted = hinted_by_cast(&cast.expr);
        match self.claims.inferred.remove(&std::ptr::from_ref(hinted)) {
            Some(literal) => _ = self.inference.table.unify(&self.recorded[literal.0].0, &target),
            // Rustc would hand the hint on to the literals in the branches.
            None if matches!(hinted, syn::Expr::If(_) | syn::Expr::Match(_))
                && self.inference.table.kind(&self.type_of(&operand)).is_some() =>
            {
                return decline(span, "a cast of a branch between bare literals is not supported");
            }
            None => {}
        }
        Ok(self.node(Kind::Cast(Box::new(operand)), &target, span))
    }

    fn reference(&mut self, reference: &syn::ExprReference, expected: Option<&Ty>) -> Sure<Expr> {
        let target = expected.map(|ty| self.inference.table.shallow(ty)).filter(Ty::is_reference);
        let sequence = target
            .map(|ty| self.inference.table.shallow(ty.inner()))
            .filter(|ty| matches!(ty.head(), Head::Array | Head::Slice));
        let place = match unwrapped(&reference.expr) {
            array @ (syn::Expr::Array(_) | syn::Expr::Repeat(_)) => {
                self.array(array, sequence.as_ref().map(Ty::inner))?
            }
            other => self.expr(other, None)?,
        };
        Ok(self.borrow(place, reference.mutability.is_some()))
    }

    fn field(&mut self, field: &syn::ExprField) -> Sure<Expr> {
        let (base, span, name) = (self.expr(&field.base, None)?, field.member.span(), member_name(&field.member));
        let base = self.dereference_until(base, |_, ty| !ty.is_reference())?;
        let owner = self.known(&self.type_of(&base), span)?;
        let (position, ty) = self.field_of(&owner, 0, &name, span)?;
        Ok(self.node(Kind::Field(Box::new(base), position), &ty, span))
    }

    /// The position and the type of a field.
    pub(super) fn field_of(&mut self, owner: &Ty, variant: usize, name: &str, span: Span) -> Sure<(usize, Ty)> {
        if let Head::Adt(id) = owner.head()
            && let Some(variant_declared) = self.unit[id].variants.get(variant)
            && let Some(position) = variant_declared.field_names().iter().position(|each| each == name)
        {
            let ty = self.types.fields(id)?[variant][position].clone();
            return Ok((position, self.inference.instantiate(&ty, owner.arguments(), span)));
        }
        match name.parse::<usize>() {
            Ok(position) if owner.head() == Head::Tuple && position < owner.arguments().len() => {
                Ok((position, owner.arguments()[position].clone()))
            }
            _ => decline(span, format!("the field `{name}` of `{}` is not known", self.inference.describe(owner))),
        }
    }

    fn index(&mut self, index: &syn::ExprIndex) -> Sure<Expr> {
        let (base, span) = (self.expr(&index.expr, None)?, index.bracket_token.span.join());
        let (base, position) = (self.dereference_until(base, |_, _| false)?, self.expr(&index.index, None)?);
        let (sequence, by) = (self.known(&self.type_of(&base), span)?, self.known(&self.type_of(&position), span)?);
        let ty = match (sequence.head(), self.types.library_name(&by)) {
            (Head::Slice, Some(_)) => {
                by.arguments().iter().try_for_each(|end| self.inference.unify(end, &Ty::usize(), span))?;
                sequence
            }
            (Head::Slice, None) => self.inference.unify(&by, &Ty::usize(), span).map(|()| sequence.inner().clone())?,
            (Head::Variable(_), _) => {
                return decline(span, "indexing a constant that the attribute does not see is not supported");
            }
            _ => self.output_of("Index", vec![sequence, by], span)?,
        };
        Ok(self.node(Kind::Index(Box::new(base), Box::new(position)), &ty, span))
    }

    fn tuple(&mut self, tuple: &syn::ExprTuple, expected: Option<&Ty>) -> Sure<Expr> {
        let ty = match expected.map(|ty| self.inference.table.shallow(ty)) {
            Some(ty) if ty.head() == Head::Tuple && ty.arguments().len() == tuple.elems.len() => ty,
            _ => Ty::new(Head::Tuple, self.inference.table.fresh_list(tuple.elems.len())),
        };
        let fields =
            tuple.elems.iter().zip(ty.arguments()).map(|(field, ty)| self.coerced(field, ty)).collect::<Sure<_>>()?;
        Ok(self.construct(&ty, 0, fields, tuple.paren_token.span.join()))
    }

    pub(super) fn array(&mut self, written: &syn::Expr, element: Option<&Ty>) -> Sure<Expr> {
        let element = element.cloned().unwrap_or_else(|| self.fresh());
        match written {
            syn::Expr::Repeat(repeat) => {
                let (value, count) =
                    (self.coerced(&repeat.expr, &element)?, self.read(|reader| reader.count(&repeat.len))?);
                Ok(self.node(
                    Kind::Repeat(Box::new(value)),
                    &Ty::new(Head::Array, [element, count]),
                    repeat.semi_token.span,
                ))
            }
            syn::Expr::Array(array) => {
                let fields = array.elems.iter().map(|each| self.coerced(each, &element)).collect::<Sure<_>>()?;
                let ty = Ty::new(Head::Array, [element, Ty::new(Head::Count(array.elems.len()), [])]);
                Ok(self.construct(&ty, 0, fields, array.bracket_token.span.join()))
            }
            _ => unsupported(written, "this array"),
        }
    }

    fn struct_literal(&mut self, literal: &syn::ExprStruct, expected: Option<&Ty>) -> Sure<Expr> {
        let span = literal.brace_token.span.join();
        let (ty, variant) = self.variant(literal.qself.as_ref(), &literal.path)?;
        self.anticipate(&ty, expected);
        let mut fields = Vec::new();
        for field in &literal.fields {
            let (position, ty) = self.field_of(&ty, variant, &member_name(&field.member), span)?;
            fields.push((position, self.coerced(&field.expr, &ty)?));
        }
        let base = literal.rest.as_ref().map(|base| self.coerced(base, &ty)).transpose()?.map(Box::new);
        Ok(self.node(Kind::Construct { variant, fields, base }, &ty, span))
    }

    /// Lets an expectation reach the arguments of a value whose own type no coercion changes.
    pub(super) fn anticipate(&mut self, ty: &Ty, expected: Option<&Ty>) {
        if let (Head::Adt(_) | Head::Array | Head::Tuple, Some(expected)) = (ty.head(), expected) {
            self.inference.table.unify(ty, expected);
        }
    }

    fn range(&mut self, range: &syn::ExprRange) -> Sure<Expr> {
        let name = match (&range.start, &range.end, range.limits) {
            (Some(_), Some(_), syn::RangeLimits::HalfOpen(_)) => "Range",
            (Some(_), Some(_), _) => "RangeInclusive",
            (Some(_), None, _) => "RangeFrom",
            (None, Some(_), syn::RangeLimits::HalfOpen(_)) => "RangeTo",
            (None, Some(_), _) => "RangeToInclusive",
            (None, None, _) => "RangeFull",
        };
        let end = self.fresh();
        let ends =
            range.start.iter().chain(&range.end).map(|each| self.coerced(each, &end)).collect::<Sure<Vec<_>>>()?;
        let ty = Ty::new(Head::Adt(self.types.library_type(name)?), if ends.is_empty() { vec![] } else { vec![end] });
        Ok(self.construct(&ty, 0, ends, range.limits.span()))
    }
}
