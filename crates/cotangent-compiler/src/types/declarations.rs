//! The types of functions, fields and impls.

use std::rc::Rc;

use proc_macro2::Span;
use syn::{FnArg, GenericParam, ReceiverKind, WherePredicate};

use super::written::{Position, Reader};
use super::{Bound, Head, Ty, Types};
use crate::unit::{
    self, AdtId, FunctionId, ImplId, Owner, ScopeId, Sure, TraitId, Unit, decline, identifier, unsupported,
};

/// The generic parameters around a piece of code, and what is known of them.
#[derive(Clone, Debug)]
pub(crate) struct Context {
    pub scope: ScopeId,
    /// The names of types and constants. A trait's `Self` is first, and an `impl Trait` has no name.
    pub parameters: Vec<String>,
    pub bounds: Vec<Bound>,
    pub self_type: Option<Ty>,
    /// The trait of the enclosing impl, and its supertraits.
    pub implemented: Vec<Bound>,
}

#[derive(Debug)]
pub(crate) struct Signature {
    pub context: Rc<Context>,
    /// How many of the generic parameters are the impl's or the trait's.
    pub inherited: usize,
    pub parameters: Vec<Ty>,
    pub result: Ty,
    /// How many `impl Trait`s the result has, and their bounds.
    pub opaque: (usize, Vec<Bound>),
}

pub(super) struct ImplHeader {
    pub context: Context,
    pub self_type: Ty,
    pub associated: Option<Ty>,
}

/// Whether the library calls this impl's methods exactly when std does. That is not so of `Clone`, for one.
pub(super) fn is_followed(unit: &Unit, block: &unit::Impl, of: TraitId) -> bool {
    let is_users = block.scope != ScopeId::LIBRARY && !block.is_derived;
    let is_modelled = !["Clone", "Iterator", "IntoIterator", "Ord", "PartialOrd", "TryFrom", "TryInto"]
        .contains(&unit[of].name.as_str());
    !is_users || unit[of].scope != ScopeId::LIBRARY || is_modelled
}

impl Context {
    pub fn library() -> Self {
        Self::empty(ScopeId::LIBRARY)
    }

    fn empty(scope: ScopeId) -> Self {
        Self { scope, parameters: Vec::new(), bounds: Vec::new(), self_type: None, implemented: Vec::new() }
    }

    pub fn named(generics: &syn::Generics, scope: ScopeId) -> Sure<Self> {
        Self::empty(scope).with_names(generics)
    }

    fn with_names(mut self, generics: &syn::Generics) -> Sure<Self> {
        for parameter in &generics.params {
            match parameter {
                GenericParam::Type(parameter) => self.parameters.push(identifier(&parameter.ident)),
                GenericParam::Const(syn::ConstParam { ident, ty: syn::Type::Path(ty), .. })
                    if ty.path.is_ident("usize") =>
                {
                    self.parameters.push(identifier(ident));
                }
                GenericParam::Const(_) => return unsupported(parameter, "a const parameter that is not a `usize`"),
                GenericParam::Lifetime(_) => {}
            }
        }
        Ok(self)
    }

    fn with_bounds(mut self, types: &Types, generics: &syn::Generics) -> Sure<Self> {
        for parameter in generics.type_params() {
            let mut reader = Reader::new(types, &self, Position::Declaration);
            let Some(ty) = reader.parameter(&parameter.ident) else { continue };
            let bounds = reader.bounds(&ty, &parameter.bounds)?;
            self.bounds.extend(bounds);
        }
        for predicate in generics.where_clause.iter().flat_map(|clause| &clause.predicates) {
            let WherePredicate::Type(predicate) = predicate else { continue };
            let mut reader = Reader::new(types, &self, Position::Declaration);
            let ty = reader.ty(&predicate.bounded_ty)?;
            let bounds = reader.bounds(&ty, &predicate.bounds)?;
            self.bounds.extend(bounds);
        }
        Ok(self)
    }

    fn of_trait(unit: &Unit, id: TraitId) -> Sure<Self> {
        let self_type = Ty::parameters(1).pop();
        Self { parameters: vec!["Self".to_owned()], self_type, ..Self::empty(unit[id].scope) }
            .with_names(&unit[id].generics)
    }
}

impl<'a> Types<'a> {
    /// The name of a trait of the library, or nothing for a user's.
    pub(super) fn builtin(&self, id: TraitId) -> &'a str {
        if self.unit[id].scope == ScopeId::LIBRARY { &self.unit[id].name } else { "" }
    }

    /// A bound, and those that it implies.
    pub(super) fn elaborate(&self, bound: Bound) -> Sure<Vec<Bound>> {
        let supertraits = self.supertraits.get(bound.of, || {
            let context = Context::of_trait(self.unit, bound.of)?;
            let self_type = Ty::new(Head::Parameter(0), []);
            Reader::new(self, &context, Position::Declaration).bounds(&self_type, &self.unit[bound.of].supertraits)
        })?;
        let implied = supertraits.iter().map(|each| each.map(|ty| ty.substitute(&bound.arguments)));
        Ok(std::iter::once(bound.clone()).chain(implied).collect())
    }

    pub(super) fn header(&self, id: ImplId) -> Sure<Rc<ImplHeader>> {
        self.headers.get(id, || {
            let block = &self.unit[id];
            let mut context = Context::named(&block.generics, block.scope)?;
            let self_type = Reader::new(self, &context, Position::Declaration).ty(&block.self_type)?;
            context.self_type = Some(self_type.clone());
            let mut context = context.with_bounds(self, &block.generics)?;
            let mut reader = Reader::new(self, &context, Position::Declaration);
            let associated = block.associated.as_ref().map(|(_, ty)| reader.ty(ty)).transpose()?;
            if let Some(path) = &block.implements {
                context.implemented = self.elaborate(reader.bound(&self_type, path)?)?;
            }
            Ok(ImplHeader { context, self_type, associated })
        })
    }

    /// The types of the fields of each variant, in terms of the type's parameters.
    pub fn fields(&self, id: AdtId) -> Sure<Rc<Vec<Vec<Ty>>>> {
        self.fields.get(id, || {
            let adt = &self.unit[id];
            let mut context = Context::named(&adt.generics, adt.scope)?;
            context.self_type = Some(Ty::new(Head::Adt(id), Ty::parameters(context.parameters.len())));
            let mut reader = Reader::new(self, &context, Position::Declaration);
            adt.variants
                .iter()
                .map(|variant| variant.fields.iter().map(|field| reader.ty(&field.ty)).collect())
                .collect()
        })
    }

    pub fn signature(&self, id: FunctionId) -> Sure<Rc<Signature>> {
        self.signatures.get(id, || {
            let function = &self.unit[id];
            let outer = match function.owner {
                Owner::Free => Context::empty(function.scope),
                Owner::Impl(block) => self.header(block)?.context.clone(),
                Owner::Trait(of) => {
                    let mut context = Context::of_trait(self.unit, of)?;
                    let arguments = Ty::parameters(context.parameters.len());
                    context.bounds = self.elaborate(Bound { of, arguments, output: None })?;
                    context.with_bounds(self, &self.unit[of].generics)?
                }
            };
            self.read_signature(&function.signature, outer)
        })
    }

    /// The signature of an outside callee, in which only std's names mean anything.
    pub fn foreign_signature(&self, index: usize) -> Sure<Rc<Signature>> {
        self.foreign.get(index, || {
            let Some(Some((_, written))) = self.callees.get(index) else {
                return decline(Span::call_site(), "it is not a `#[differentiable]` function");
            };
            let signature = self.read_signature(written, Context::empty(ScopeId::ELSEWHERE))?;
            if !signature.context.parameters.is_empty() || signature.opaque.0 != 0 {
                return decline(Span::call_site(), "it is generic");
            }
            Ok(signature)
        })
    }

    fn read_signature(&self, written: &syn::Signature, outer: Context) -> Sure<Signature> {
        if written.asyncness.is_some() || written.variadic.is_some() || matches!(written.safety, syn::Safety::Unsafe(_))
        {
            return unsupported(&written.ident, "an `async`, `unsafe` or variadic function");
        }
        let inherited = outer.parameters.len();
        let mut context = outer.with_names(&written.generics)?.with_bounds(self, &written.generics)?;
        let (mut count, mut bounds) = (context.parameters.len(), Vec::new());
        let position = Position::Signature { head: Head::Parameter, count: &mut count, bounds: &mut bounds };
        let mut reader = Reader::new(self, &context, position);
        let parameters = written.inputs.iter().map(|input| match (input, &context.self_type) {
            (FnArg::Typed(input), _) => reader.ty(&input.ty),
            (FnArg::Receiver(receiver), Some(ty)) => match &receiver.kind {
                ReceiverKind::Value => Ok(ty.clone()),
                ReceiverKind::Reference(_, _, mutability) => Ok(ty.reference(mutability.is_some())),
                ReceiverKind::Typed(_, ty) => reader.ty(ty),
                _ => unsupported(receiver, "this receiver"),
            },
            (FnArg::Receiver(receiver), None) => {
                unsupported(receiver, "a method whose type the attribute does not see")
            }
        });
        let parameters = parameters.collect::<Sure<_>>()?;
        context.parameters.resize(count, String::new());
        context.bounds.extend(bounds);
        let mut opaque = (0, Vec::new());
        let position = Position::Signature { head: Head::Opaque, count: &mut opaque.0, bounds: &mut opaque.1 };
        let result = Reader::new(self, &context, position).result(&written.output)?;
        Ok(Signature { context: Rc::new(context), inherited, parameters, result, opaque })
    }

    /// The result of a function, with the types behind its `impl Trait`s.
    pub fn result(&self, id: FunctionId) -> Sure<Ty> {
        let signature = self.signature(id)?;
        Ok(if signature.opaque.0 == 0 { signature.result.clone() } else { self.body(id)?.result.clone() })
    }
}
