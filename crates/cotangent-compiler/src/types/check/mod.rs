//! Checks a body, from left to right, with the expectations and coercions that rustc has.

mod calls;
mod control;
mod expr;
mod macros;
mod methods;
mod paths;
mod patterns;

use std::collections::HashMap;

use proc_macro2::Span;

pub(crate) use expr::operator;

use super::solve::Inference;
use super::table::Kind as Unknown;
use super::tree::{Body, Claims, Closure, Expr, Kind, Label, Local, LocalId, Pattern, TypeId};
use super::written::{Position, Reader};
use super::{Head, Ty, Types, captures, repointing};
use crate::ir::{Int, Type};
use crate::unit::{Decline, FunctionId, ScopeId, Sure, Unit, decline, identifier};

struct Checker<'a> {
    unit: &'a Unit,
    types: &'a Types<'a>,
    inference: Inference<'a>,
    function: FunctionId,
    /// The user wrote the body, so it is audited and sees no more of the library than std shows.
    is_written: bool,
    scope: ScopeId,
    recorded: Vec<(Ty, Span)>,
    locals: Vec<Local>,
    closures: Vec<Closure>,
    /// The variables in scope under each name, innermost last, and the order in which names were bound.
    variables: HashMap<String, Vec<Variable>>,
    bound: Vec<String>,
    targets: Vec<control::Target>,
    labels: usize,
    claims: Claims,
}

struct Variable {
    /// `None` for a name in a pattern that was taken for a constant from outside, which nothing shows to exist.
    local: Option<LocalId>,
    scope: ScopeId,
    span: Span,
}

pub(super) fn function(types: &Types, id: FunctionId) -> Sure<Body> {
    let (function, unit) = (&types.unit[id], types.unit);
    let span = function.signature.ident.span();
    function.doubt.clone().map_or(Ok(()), Err)?;
    let signature = types.signature(id)?;
    let block = function.body.as_ref().ok_or_else(|| Decline::new(span, "it has no body"))?;
    let mut checker = Checker {
        unit,
        types,
        inference: Inference::new(types, signature.context.clone()),
        function: id,
        is_written: unit.is_written(id),
        scope: function.scope,
        recorded: Vec::new(),
        locals: Vec::new(),
        closures: Vec::new(),
        variables: HashMap::new(),
        bound: Vec::new(),
        targets: Vec::new(),
        labels: 0,
        claims: Claims::default(),
    };
    let mut parameters = Vec::new();
    for (input, ty) in function.signature.inputs.iter().zip(&signature.parameters) {
        let ty = checker.inference.normalise(ty, span);
        parameters.push(match input {
            syn::FnArg::Typed(input) => checker.pattern(&input.pat, &ty)?,
            syn::FnArg::Receiver(receiver) => {
                let name = syn::Ident::from(receiver.self_token);
                Pattern::Bind(checker.declare(&name, &ty, receiver.mutability.is_some()), None, Box::new(Pattern::Wild))
            }
        });
    }
    let hidden = checker.inference.table.fresh_list(signature.opaque.0);
    let reveal =
        |ty: &Ty| ty.map(&mut |part| if let Head::Opaque(index) = part.head() { hidden[index].clone() } else { part });
    let bounds: Vec<_> = signature.opaque.1.iter().map(|bound| bound.map(reveal)).collect();
    checker.inference.require_all(&bounds, &[], span);
    let result = checker.inference.normalise(&reveal(&signature.result), span);
    let value = checker.returning(&result, span, |checker| match unit.is_intrinsic(id) {
        true => Ok(checker.node(Kind::Block(Vec::new()), &result, span)),
        false => checker.block(block, Some(&result)),
    })?;
    let resolved = checker.finish()?;
    let Checker { locals, closures, claims, is_written, .. } = checker;
    let result = resolved[value.ty.0].clone();
    let mut body = Body { types: resolved, locals, closures, parameters, value, result, claims };
    captures::analyse(types, &mut body, is_written)?;
    if is_written {
        repointing::check(types, &body)?;
    }
    Ok(body)
}

/// Two variables of one name are distinct if different macros wrote them. Only a span's debugging text shows which did.
fn same_hygiene(a: Span, b: Span) -> bool {
    let context =
        |span: Span| format!("{span:?}").strip_prefix('#').and_then(|text| text.split(' ').next().map(str::to_owned));
    context(a) == context(b)
}

impl Checker<'_> {
    fn finish(&mut self) -> Sure<Vec<Ty>> {
        self.inference.solve()?;
        // A constant from outside that no use gives a type is guessed at, before the literals that it meets fall back.
        for (_, ty) in &self.claims.externals {
            let ty = &self.recorded[ty.0].0;
            let guess = if self.inference.table.kind(ty) == Some(Unknown::Float) { Type::F64 } else { Type::USIZE };
            self.inference.table.unify(ty, &Ty::scalar(guess));
        }
        self.inference.solve()?;
        let is_open = |ty: &TypeId| self.inference.table.kind(&self.recorded[ty.0].0).is_some();
        self.claims.defaulted = self.claims.inferred.values().copied().filter(is_open).collect();
        self.inference.table.fall_back(Unknown::Integer, Type::Int(Int::I32));
        self.inference.table.fall_back(Unknown::Float, Type::F64);
        self.inference.solve()?;
        let resolve = |(ty, span): &(Ty, Span)| {
            let ty = self.inference.table.deep(ty);
            self.inference.within_limit(*span)?;
            let is_unknown = !ty.is_concrete() && ty.mentions(&|head| matches!(head, Head::Variable(_)));
            if is_unknown { decline(*span, "the type of this cannot be inferred") } else { Ok(ty) }
        };
        self.recorded.iter().map(resolve).collect()
    }

    fn record(&mut self, ty: &Ty, span: Span) -> TypeId {
        self.recorded.push((ty.clone(), span));
        TypeId(self.recorded.len() - 1)
    }

    fn node(&mut self, kind: Kind, ty: &Ty, span: Span) -> Expr {
        Expr { kind, ty: self.record(ty, span), span }
    }

    fn construct(&mut self, ty: &Ty, variant: usize, fields: Vec<Expr>, span: Span) -> Expr {
        self.node(Kind::Construct { variant, fields: fields.into_iter().enumerate().collect(), base: None }, ty, span)
    }

    fn unit_value(&mut self, span: Span) -> Expr {
        self.construct(&Ty::unit(), 0, Vec::new(), span)
    }

    fn type_of(&self, expr: &Expr) -> Ty {
        self.inference.table.shallow(&self.recorded[expr.ty.0].0)
    }

    fn diverges(&self, expr: &Expr) -> bool {
        self.type_of(expr).head() == Head::Never
    }

    fn fresh(&mut self) -> Ty {
        self.inference.table.fresh(Unknown::Any)
    }

    /// `ty` with as much of its head as the bounds so far reveal.
    fn revealed(&mut self, ty: &Ty) -> Sure<Ty> {
        if self.inference.table.kind(ty).is_some() {
            self.inference.solve()?;
        }
        Ok(self.inference.table.shallow(ty))
    }

    /// `ty`, whose head must be known by now, unless it is some number.
    fn known(&mut self, ty: &Ty, span: Span) -> Sure<Ty> {
        let ty = self.revealed(ty)?;
        if self.inference.table.kind(&ty) == Some(Unknown::Any) {
            return decline(span, "the type of this cannot be inferred");
        }
        Ok(ty)
    }

    fn read<T>(&mut self, read: impl FnOnce(&mut Reader) -> Sure<T>) -> Sure<T> {
        let Inference { context, table, .. } = &mut self.inference;
        read(&mut Reader { scope: self.scope, ..Reader::new(self.types, context, Position::Body(table)) })
    }

    fn written(&mut self, written: &syn::Type, span: Span) -> Sure<Ty> {
        let ty = self.read(|reader| reader.ty(written))?;
        Ok(self.inference.normalise(&ty, span))
    }

    /// A variable that no name finds.
    fn hidden(&mut self, name: &str, ty: &Ty, is_mutable: bool, span: Span) -> LocalId {
        let ty = self.record(ty, span);
        self.locals.push(Local { name: name.to_owned(), ty, is_mutable });
        LocalId(self.locals.len() - 1)
    }

    fn declare(&mut self, ident: &syn::Ident, ty: &Ty, is_mutable: bool) -> LocalId {
        let local = self.hidden(&identifier(ident), ty, is_mutable, ident.span());
        self.bring_into_scope(ident, Some(local));
        local
    }

    fn bring_into_scope(&mut self, ident: &syn::Ident, local: Option<LocalId>) {
        let variable = Variable { local, scope: self.scope, span: ident.span() };
        self.variables.entry(identifier(ident)).or_default().push(variable);
        self.bound.push(identifier(ident));
    }

    fn variable(&self, ident: &syn::Ident) -> Sure<Option<LocalId>> {
        let name = identifier(ident);
        match self.variables.get(&name).and_then(|shadowed| shadowed.last()) {
            Some(variable) if self.unit.declares_between(self.scope, variable.scope, &name) => Ok(None),
            Some(variable) if self.is_written && !same_hygiene(variable.span, ident.span()) => {
                decline(ident.span(), format!("a macro may have made `{name}` the name of two variables"))
            }
            Some(Variable { local: None, .. }) => {
                decline(ident.span(), format!("it is not certain whether `{name}` is a variable or a constant"))
            }
            variable => Ok(variable.and_then(|variable| variable.local)),
        }
    }

    fn local(&mut self, local: LocalId, span: Span) -> Expr {
        let ty = self.recorded[self.locals[local.0].ty.0].0.clone();
        self.node(Kind::Local(local), &ty, span)
    }

    /// Forgets the variables that `check` declares.
    fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> Sure<T>) -> Sure<T> {
        let outer = self.bound.len();
        let checked = check(self);
        for name in self.bound.drain(outer..) {
            self.variables.entry(name).or_default().pop();
        }
        checked
    }

    fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels)
    }

    fn borrow(&mut self, place: Expr, is_mutable: bool) -> Expr {
        let (ty, span) = (self.type_of(&place).reference(is_mutable), place.span);
        self.node(Kind::Borrow { is_mutable, place: Box::new(place) }, &ty, span)
    }

    /// What the next automatic dereference gives: the target of a reference, or the slice of a `Vec` or an array.
    fn dereferenced(&mut self, ty: &Ty) -> Sure<Option<Ty>> {
        Ok(match ty.head() {
            Head::Ref | Head::Mut => Some(self.revealed(ty.inner())?),
            head if head == Head::Array || self.types.library_name(ty) == Some("Vec") => {
                Some(Ty::new(Head::Slice, [ty.inner().clone()]))
            }
            _ => None,
        })
    }

    /// Dereferences until the type passes a test, or can go no further.
    fn dereference_until(&mut self, mut place: Expr, mut stop: impl FnMut(&mut Self, &Ty) -> bool) -> Sure<Expr> {
        loop {
            let (ty, span) = (self.revealed(&self.type_of(&place))?, place.span);
            let Some(target) = (if stop(self, &ty) { None } else { self.dereferenced(&ty)? }) else { return Ok(place) };
            let step = if ty.is_reference() { Kind::Deref } else { Kind::Elements };
            place = self.node(step(Box::new(place)), &target, span);
        }
    }

    fn coerced(&mut self, written: &syn::Expr, target: &Ty) -> Sure<Expr> {
        let value = self.expr(written, Some(target))?;
        self.coerce(value, target)
    }

    fn coerce(&mut self, value: Expr, target: &Ty) -> Sure<Expr> {
        let (found, span) = (self.revealed(&self.type_of(&value))?, value.span);
        let target = if found.is_reference() { self.revealed(target)? } else { target.clone() };
        match (found.head(), target.head()) {
            (Head::Never, _) => Ok(value),
            (Head::Ref, Head::Ref) if self.inference.table.unify(&found, &target) => Ok(value),
            (Head::Ref | Head::Mut, Head::Ref) | (Head::Mut, Head::Mut) => {
                let first = match value.kind {
                    Kind::Borrow { place, .. } => *place,
                    _ => self.node(Kind::Deref(Box::new(value)), found.inner(), span),
                };
                let place = self.dereference_until(first, |this, ty| this.inference.table.unify(ty, target.inner()))?;
                self.inference.unify(&self.type_of(&place), target.inner(), span)?;
                Ok(self.borrow(place, target.head() == Head::Mut))
            }
            _ => self.inference.unify(&found, &target, span).map(|()| value),
        }
    }
}
