//! A copy of a body that is never run, in which literals tell their types.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Attribute, Expr, Item, Pat, parse_quote};

use super::spelling::spell;
use super::{question, slot};
use crate::syntax::mentions;
use crate::syntax::names::LENDING_METHODS;
use crate::syntax::visit::{self, Visit};
use crate::syntax::visit_mut::{self, VisitMut};
use crate::types::Types;
use crate::types::tree::Body;
use crate::unit::{FunctionId, Owner, macros};

/// Each witness costs the user's build some time. Beyond so many, only literals that took a default type get one.
const WITNESSES: usize = 256;

/// The attributes that silence lints.
pub(super) fn lints(attributes: &[Attribute]) -> Vec<TokenStream> {
    let lists = attributes.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    let lists =
        lists.filter(|list| list.path.is_ident("allow") || list.path.is_ident("expect")).map(|list| &list.tokens);
    lists.map(|names| quote!(#[allow(#names)])).collect()
}

/// Nothing, if no literal is in doubt or the body cannot stand outside its function, as a generic one cannot.
pub(super) fn literals(types: &Types, id: FunctionId, body: &Body) -> Option<TokenStream> {
    let (unit, function) = (types.unit, &types.unit[id]);
    let (signature, original) = (types.signature(id).ok()?, function.body.as_deref()?);
    let mut chooser = Chooser { body, is_borrowed: false, visited: 0, chosen: Vec::new() };
    chooser.visit_block(original);
    // Outside its impl, `Self::Output` means nothing.
    let associated: Vec<&String> =
        signature.context.implemented.iter().flat_map(|bound| &unit[bound.of].associated).collect();
    let has_projection = || mentions(original, &|word| associated.iter().any(|name| word == name));
    if chooser.chosen.is_empty()
        || !signature.context.parameters.is_empty()
        || !associated.is_empty() && has_projection()
    {
        return None;
    }
    let (mut positions, codes): (Vec<usize>, Vec<String>) = chooser.chosen.into_iter().unzip();
    positions.reverse();
    let mut copier = Copier { chosen: positions, visited: 0, slots: 0, is_in_item: false, is_possible: true };
    let mut block = original.clone();
    copier.visit_block_mut(&mut block);

    let bind = |(input, ty): (&syn::FnArg, _)| {
        let ty = spell(types, ty)?;
        let pattern = match input {
            syn::FnArg::Typed(input) => input.pat.to_token_stream(),
            syn::FnArg::Receiver(syn::Receiver { mutability, .. }) => quote!(#mutability cotangent_self),
        };
        Some(quote!(let #pattern: #ty = cotangent_audit::any();))
    };
    let parameters = signature
        .parameters
        .iter()
        .map(|ty| types.concrete(ty, &[], function.signature.ident.span()).ok())
        .collect::<Option<Vec<_>>>()?;
    let parameters = function.signature.inputs.iter().zip(&parameters).map(bind).collect::<Option<Vec<_>>>()?;
    let result = spell(types, &body.result)?;
    let codes: Vec<&str> = codes.iter().map(String::as_str).collect();
    let mut audit = question(&codes, quote!(move || -> #result { #(#parameters)* #block }));

    if let Owner::Impl(owner) = function.owner {
        let self_type = spell(types, signature.context.self_type.as_ref()?)?;
        let implemented = unit[owner].implements.clone().map(|mut path| {
            path.segments.iter_mut().for_each(|segment| segment.arguments = syn::PathArguments::None);
            quote!(use #path as _;)
        });
        audit = quote!(({
            #implemented
            trait CotangentAudit { const HOLDS: ::core::primitive::bool; }
            impl CotangentAudit for #self_type { const HOLDS: ::core::primitive::bool = #audit; }
            <#self_type as CotangentAudit>::HOLDS
        }));
    }
    for mut items in unit.enclosing(function.scope).map(|scope| unit[scope].items.clone()) {
        items.iter_mut().for_each(|item| copier.visit_item_mut(item));
        audit = quote!(({ #(#items)* #audit }));
    }
    copier.is_possible.then_some(audit)
}

/// Picks literals by their position in a walk over the expressions, which [`Copier`] repeats.
struct Chooser<'a> {
    body: &'a Body,
    /// A borrowed literal may be promoted to a static, which a call around it would prevent.
    is_borrowed: bool,
    visited: usize,
    chosen: Vec<(usize, String)>,
}

impl Visit<'_> for Chooser<'_> {
    fn visit_item(&mut self, _: &Item) {}

    fn visit_pat(&mut self, pattern: &Pat) {
        if let Pat::Guard(guarded) = pattern {
            self.visit_expr(&guarded.guard);
        }
    }

    fn visit_expr(&mut self, expr: &Expr) {
        self.visited += 1;
        let claims = &self.body.claims;
        // Apart from its sign, the 128 of `-128` would not fit an `i8`.
        let literal = match expr {
            Expr::Unary(syn::ExprUnary { op: syn::UnOp::Neg(_), expr, .. }) => expr,
            other => other,
        };
        if let Some(ty) = claims.inferred.get(&std::ptr::from_ref(literal)).filter(|_| !self.is_borrowed)
            && let Some(scalar) = self.body.types[ty.0].as_scalar()
            && (self.chosen.len() < WITNESSES || claims.defaulted.contains(ty))
        {
            let name = scalar.to_string();
            return self.chosen.push((self.visited, name[..1].to_uppercase() + &name[1..]));
        }
        let outer = self.is_borrowed;
        self.is_borrowed |= matches!(expr, Expr::Reference(_));
        visit::visit_expr(self, expr);
        self.is_borrowed = outer;
    }
}

struct Copier {
    /// The next one is last.
    chosen: Vec<usize>,
    visited: usize,
    slots: usize,
    is_in_item: bool,
    is_possible: bool,
}

impl VisitMut for Copier {
    fn visit_item_mut(&mut self, item: &mut Item) {
        // A second copy of a type or an impl would clash with the first.
        self.is_possible &=
            matches!(item, Item::Fn(_) | Item::Const(_) | Item::Static(_) | Item::Type(_) | Item::Use(_));
        let outer = std::mem::replace(&mut self.is_in_item, true);
        visit_mut::visit_item_mut(self, item);
        self.is_in_item = outer;
    }

    fn visit_attributes_mut(&mut self, attributes: &mut Vec<Attribute>) {
        let lints = lints(attributes);
        attributes.retain(|attribute| attribute.path().is_ident("cfg"));
        attributes.extend(lints.iter().map(|lint| -> Attribute { parse_quote!(#lint) }));
    }

    fn visit_pat_mut(&mut self, pattern: &mut Pat) {
        match pattern {
            Pat::Guard(guarded) => self.visit_expr_mut(&mut guarded.guard),
            Pat::Type(typed) => Lifetimes(self.is_in_item).visit_type_mut(&mut typed.ty),
            _ => {}
        }
    }

    fn visit_type_mut(&mut self, ty: &mut syn::Type) {
        Lifetimes(self.is_in_item).visit_type_mut(ty);
        visit_mut::visit_type_mut(self, ty);
    }

    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        self.is_possible &= path.segments.first().is_none_or(|first| first.ident != "$crate");
        Lifetimes(self.is_in_item).visit_path_mut(path);
        visit_mut::visit_path_mut(self, path);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        self.visited += usize::from(!self.is_in_item);
        if self.chosen.pop_if(|next| *next == self.visited).is_some() {
            let slot = slot(self.slots);
            self.slots += 1;
            *expr = Expr::Verbatim(quote!(cotangent_audit::witness(#slot, #expr)));
            return;
        }
        visit_mut::visit_expr_mut(self, expr);
        match expr {
            Expr::Path(path) if path.path.is_ident("self") => *expr = parse_quote!(cotangent_self),
            Expr::MethodCall(syn::ExprMethodCall { receiver, method, .. })
                if LENDING_METHODS.has(method) && matches!(**receiver, Expr::Array(_) | Expr::Repeat(_)) =>
            {
                **receiver = Expr::Verbatim(quote!(cotangent_audit::lasting(#receiver)));
            }
            Expr::Call(call) if let Some(invocation) = macros::restored(call) => *expr = invocation,
            _ => {}
        }
    }
}

/// The function's own lifetimes all become `'static`. A nested item, for which this holds `true`, keeps its own.
struct Lifetimes(bool);

impl VisitMut for Lifetimes {
    fn visit_lifetime_mut(&mut self, lifetime: &mut syn::Lifetime) {
        if !self.0 && lifetime.ident != "_" {
            *lifetime = parse_quote!('static);
        }
    }
}
