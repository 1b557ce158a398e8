//! Finds the method or associated item that a name means, in rustc's order.

use proc_macro2::Span;
use quote::ToTokens;

use super::{Checker, Unknown};
use crate::ir::Type;
use crate::types::tree::{Expr, Kind, MethodClaim};
use crate::types::{Bound, Head, Ty};
use crate::unit::{FunctionId, Owner, ScopeId, Sure, decline, identifier};

/// A function, and its impl's or trait's arguments.
type Found = (FunctionId, Vec<Ty>);

/// What a candidate must fit.
#[derive(Clone, Copy)]
enum Key<'a> {
    Receiver(&'a Ty),
    SelfType(&'a Ty),
}

/// Whether a comparator is `f64::total_cmp`, or a closure that only compares its two parameters.
fn is_by_value(order: &syn::Expr) -> bool {
    let text = |node: &dyn ToTokens| node.to_token_stream().to_string();
    let syn::Expr::Closure(syn::ExprClosure { inputs, body, .. }) = order else {
        return ["f64 :: total_cmp", "f32 :: total_cmp"].contains(&text(order).as_str());
    };
    let comparison = match &**body {
        syn::Expr::MethodCall(call) if call.method == "unwrap" || call.method == "expect" => &call.receiver,
        _ => body,
    };
    let syn::Expr::MethodCall(syn::ExprMethodCall { receiver, method, args, .. }) = &**comparison else { return false };
    let (parameters, mut sides): (Vec<_>, _) =
        (inputs.iter().map(|each| text(each)).collect(), [text(receiver), text(args)]);
    if parameters != sides {
        sides.reverse();
    }
    parameters == sides && ["cmp", "partial_cmp", "total_cmp"].iter().any(|name| method == name)
}

impl Checker<'_> {
    pub(super) fn method_call(&mut self, call: &syn::ExprMethodCall, expected: Option<&Ty>) -> Sure<Expr> {
        let (receiver, span) = (self.expr(&call.receiver, None)?, call.method.span());
        let (mut checked, callee, searched) = self.method(receiver, &call.method, call.turbofish.as_ref())?;
        let mut written: Vec<&syn::Expr> = call.args.iter().collect();
        if call.method == "expect"
            && let Head::Function(id) = self.type_of(&callee).head()
            && !self.unit.is_written(id)
            && let Some(message) = written.pop()
        {
            checked.push(self.failure(message, span)?);
        }
        let is_of_std = matches!(self.type_of(&callee).head(), Head::Function(id) if !self.unit.is_written(id));
        if is_of_std && call.method.to_string().starts_with("sort_unstable") {
            let slice = self.inference.table.without_references(&self.type_of(&checked[0]));
            let element = self.revealed(slice.inner())?;
            if !self.inference.is_scalar(&element) || !written.iter().all(|order| is_by_value(order)) {
                return decline(span, "an unstable sort may order ties as it likes, unless they are equal numbers");
            }
        }
        let value = self.apply(callee, checked, &written, expected, span)?;
        if let Kind::Call(_, arguments) = &value.kind
            && !searched.is_empty()
        {
            let arguments = arguments[1..].iter().map(|argument| argument.ty).collect();
            let searched = searched.iter().map(|(ty, passing)| (self.record(ty, span), *passing)).collect();
            self.claims.methods.push(MethodClaim { name: identifier(&call.method), searched, arguments });
        }
        Ok(value)
    }

    /// The receiver as the method takes it, the method, and what was searched before it.
    #[expect(clippy::type_complexity)]
    fn method(
        &mut self,
        receiver: Expr,
        ident: &syn::Ident,
        turbofish: Option<&syn::AngleBracketedGenericArguments>,
    ) -> Sure<(Vec<Expr>, Expr, Vec<(Ty, usize)>)> {
        let (name, span, is_temporary) = (identifier(ident), ident.span(), !receiver.is_place());
        let original = self.known(&self.type_of(&receiver), span)?;
        if matches!(receiver.kind, Kind::External(_)) {
            self.inference.table.unify(&original, &Ty::scalar(Type::F64));
        }
        let (mut searched, mut step) = (Vec::new(), Some(self.inference.table.shallow(&original)));
        let (found, passing) = loop {
            let Some(ty) = step else {
                return decline(
                    span,
                    format!("the method `{name}` of `{}` is not known", self.inference.describe(&original)),
                );
            };
            if self.inference.table.kind(&ty) == Some(Unknown::Scalar) {
                self.inference.table.unify(&ty, &Ty::scalar(Type::F64));
            }
            let ty = self.known(&ty, span)?;
            let ways = [ty.clone(), ty.reference(false), ty.reference(true)];
            let found = ways
                .iter()
                .enumerate()
                .find_map(|(passing, way)| Some((self.member(&name, Key::Receiver(way))?, passing)));
            if let Some((found, passing)) = found {
                let is_inherent = matches!(self.unit[found.0].owner, Owner::Impl(_));
                // Rustc finds no inherent method on a number whose type is still open, so the call means another.
                if is_inherent && self.inference.table.kind(&ty).is_some() && !self.is_guessed(&ty) {
                    return decline(span, "the type of this number cannot be inferred");
                }
                let count = searched.len();
                searched.extend(passing.checked_sub(1).map(|before| (ty, before)));
                break (found, (count, passing));
            }
            step = self.dereferenced(&ty)?;
            searched.push((ty, 2));
        };
        let ((id, inherited), (mut dereferences, passing)) = (found, passing);
        if self.unit[id].has_attribute("borrows") && !is_temporary && !original.is_reference() && self.is_written {
            return decline(span, format!("`{name}` on an iterator that may be used again is not supported"));
        }
        let explicit = self.read(|reader| turbofish.map_or(Ok(Vec::new()), |list| reader.bracketed(list)))?;
        let callee = self.accept((id, inherited), &explicit, span)?;
        let place = self.dereference_until(receiver, |_, _| {
            dereferences = dereferences.wrapping_sub(1);
            dereferences == usize::MAX
        })?;
        let receiver = if passing == 0 { place } else { self.borrow(place, passing == 2) };
        Ok((vec![receiver], callee, if self.is_written { searched } else { Vec::new() }))
    }

    /// Whether `ty` is that of a constant from outside, which then takes the likeliest type of its kind.
    fn is_guessed(&mut self, ty: &Ty) -> bool {
        let table = &mut self.inference.table;
        let is_external =
            self.claims.externals.iter().any(|(_, external)| table.shallow(&self.recorded[external.0].0) == *ty);
        is_external && (table.unify(ty, &Ty::scalar(Type::F64)) || table.unify(ty, &Ty::usize()))
    }

    /// `Type::name`.
    pub(super) fn associated(&mut self, owner: &Ty, segment: &syn::PathSegment) -> Sure<Expr> {
        let (name, span) = (identifier(&segment.ident), segment.ident.span());
        let Some(found) = self.member(&name, Key::SelfType(owner)) else {
            return decline(span, format!("`{}::{name}` is not known", self.inference.describe(owner)));
        };
        let explicit = self.read(|reader| reader.arguments(&segment.arguments))?;
        self.accept(found, &explicit, span)
    }

    fn accept(&mut self, (id, inherited): Found, explicit: &[Ty], span: Span) -> Sure<Expr> {
        let name = self.unit[id].name();
        if self.is_written && self.unit.unseen_methods.contains(&name) {
            return decline(span, format!("a trait that the attribute does not see also has a method `{name}`"));
        }
        // A type of std has inherent methods that the library lacks, and any of them would win over the user's.
        if let (Owner::Trait(_), true) = (self.unit[id].owner, self.unit.is_written(id)) {
            let owner = self.inference.table.without_references(&inherited[0]);
            let is_users = matches!(owner.head(), Head::Adt(adt) if self.unit[adt].scope != ScopeId::LIBRARY);
            if !is_users && !matches!(owner.head(), Head::Parameter(_) | Head::Associated(_)) {
                return decline(span, format!("`{name}` is a method that a user's trait gives to a type of std"));
            }
        }
        self.claims.rayon.extend(self.unit[id].rayon_trait().map(|name| (name, self.scope)));
        self.function(id, &inherited, explicit, span)
    }

    /// Inherent members come before those of traits.
    fn member(&mut self, name: &str, key: Key) -> Option<Found> {
        let unit = self.unit;
        let is_visible = |id: &&FunctionId| !self.is_written || !unit[**id].has_attribute("hidden");
        let mut candidates: Vec<FunctionId> = unit.members_named(name).iter().filter(is_visible).copied().collect();
        candidates.sort_by_key(|&id| (matches!(unit[id].owner, Owner::Trait(_)), !unit.is_written(id)));
        // The library need not state the bound behind `T::default()`.
        let is_evident = !self.is_written && matches!(key, Key::SelfType(_)) && candidates.len() == 1;
        candidates.into_iter().find_map(|id| {
            let mark = self.inference.table.mark();
            let arguments = self.fit(id, key, is_evident);
            if arguments.is_none() {
                self.inference.table.undo(mark);
            }
            Some((id, arguments?))
        })
    }

    fn fit(&mut self, id: FunctionId, key: Key, is_evident: bool) -> Option<Vec<Ty>> {
        let function = &self.unit[id];
        let signature = match (self.types.signature(id), function.owner) {
            (Ok(signature), _) => signature,
            // A method that cannot be read still hides those after it. Using it is then declined, with the cause.
            (Err(_), Owner::Impl(block)) => {
                let (Key::Receiver(ty) | Key::SelfType(ty)) = key;
                let head = self.inference.table.without_references(ty).head();
                return self.types.header(block).is_ok_and(|header| header.self_type.head() == head).then(Vec::new);
            }
            (Err(_), _) => return Some(vec![self.fresh()]),
        };
        let arguments = self.inference.table.fresh_list(signature.inherited);
        let (declared, actual) = match key {
            Key::Receiver(ty) => (function.signature.receiver().and(signature.parameters.first())?, ty),
            Key::SelfType(ty) => (signature.context.self_type.as_ref()?, ty),
        };
        let is_unsized = matches!(key, Key::Receiver(ty) if ty.head() == Head::Slice);
        let fits = !is_unsized
            && self.inference.table.unify(&declared.substitute(&arguments), actual)
            && match function.owner {
                Owner::Impl(block) => self.inference.may_cover(block, &arguments),
                Owner::Trait(of) => {
                    is_evident || self.inference.may_hold(&Bound { of, arguments: arguments.clone(), output: None })
                }
                Owner::Free => false,
            };
        fits.then_some(arguments)
    }
}
