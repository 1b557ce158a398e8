//! Finds the method or associated item that a name means, in rustc's order.

use proc_macro2::Span;
use quote::ToTokens;

use super::{Checker, Unknown};
use crate::ir::Type;
use crate::types::tree::{Expr, Kind, MethodClaim, Passing};
use crate::types::{Bound, Head, Ty};
use crate::unit::{FunctionId, Owner, ScopeId, Sure, TraitId, decline, identifier};

/// A function, and its impl's or trait's arguments.
type Found = (FunctionId, Vec<Ty>);

struct Method {
    found: Found,
    /// The types that have no such method, each of which is dereferenced to the next, and the last to `receiver_type`.
    passed_over: Vec<Ty>,
    receiver_type: Ty,
    passing: Passing,
}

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
        let (receiver, name, span) = (self.expr(&call.receiver, None)?, identifier(&call.method), call.method.span());
        let Method { found, passed_over, receiver_type, passing } = self.method(&receiver, &name, span)?;
        let (id, is_owned) = (found.0, !self.type_of(&receiver).is_reference());
        if self.unit[id].has_attribute("borrows") && receiver.is_place() && is_owned && self.is_written {
            return decline(span, format!("`{name}` on an iterator that may be used again is not supported"));
        }
        let explicit =
            self.read(|reader| call.turbofish.as_ref().map_or(Ok(Vec::new()), |list| reader.bracketed(list)))?;
        let callee = self.accept(found, &explicit, span)?;
        let mut dereferences = passed_over.iter();
        let place = self.dereference_until(receiver, |_, _| dereferences.next().is_none())?;
        let receiver = if passing == Passing::Value { place } else { self.borrow(place, passing == Passing::Mutable) };

        let (mut checked, mut written) = (vec![receiver], Vec::from_iter(&call.args));
        let is_of_std = !self.unit.is_written(id);
        if is_of_std
            && name == "expect"
            && let Some(message) = written.pop()
        {
            checked.push(self.failure(message, span)?);
        }
        if is_of_std && name.starts_with("sort_unstable") {
            let element = self.revealed(self.inference.table.without_references(&receiver_type).inner())?;
            if !self.inference.is_scalar(&element) || !written.iter().all(|order| is_by_value(order)) {
                return decline(span, "an unstable sort may order ties as it likes, unless they are equal numbers");
            }
        }
        let value = self.apply(callee, checked, &written, expected, span)?;
        if let (Kind::Call(_, arguments), true) = (&value.kind, self.is_written) {
            let searched = passed_over.iter().map(|ty| (ty, Passing::Mutable));
            let searched = searched.chain(passing.previous().map(|previous| (&receiver_type, previous)));
            let searched = searched.map(|(ty, passing)| (self.record(ty, span), passing)).collect();
            let arguments = arguments[1..].iter().map(|argument| argument.ty).collect();
            self.claims.methods.push(MethodClaim { name, searched, arguments });
        }
        Ok(value)
    }

    fn method(&mut self, receiver: &Expr, name: &str, span: Span) -> Sure<Method> {
        let original = self.known(&self.type_of(receiver), span)?;
        if matches!(receiver.kind, Kind::External(_)) {
            self.inference.table.unify(&original, &Ty::scalar(Type::F64));
        }
        let (mut passed_over, mut next) = (Vec::new(), Some(original.clone()));
        while let Some(ty) = next {
            if self.inference.table.kind(&ty) == Some(Unknown::Scalar) {
                self.inference.table.unify(&ty, &Ty::scalar(Type::F64));
            }
            let ty = self.known(&ty, span)?;
            let ways = [
                (Passing::Value, ty.clone()),
                (Passing::Shared, ty.reference(false)),
                (Passing::Mutable, ty.reference(true)),
            ];
            for (passing, passed) in ways {
                let Some(found) = self.member(name, Key::Receiver(&passed)) else { continue };
                let is_inherent = matches!(self.unit[found.0].owner, Owner::Impl(_));
                // Rustc finds no inherent method on a number whose type is still open, so the call means another.
                if is_inherent && self.inference.table.kind(&ty).is_some() && !self.is_guessed(&ty) {
                    return decline(span, "the type of this number cannot be inferred");
                }
                return Ok(Method { found, passed_over, receiver_type: ty, passing });
            }
            next = self.dereferenced(&ty)?;
            passed_over.push(ty);
        }
        decline(span, format!("the method `{name}` of `{}` is not known", self.inference.describe(&original)))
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
        if let (Owner::Trait(of), true) = (self.unit[id].owner, self.is_written) {
            self.accept_from_trait(id, of, &inherited[0], span)?;
        }
        self.claims.rayon.extend(self.unit[id].rayon_trait().map(|name| (name, self.scope)));
        self.function(id, &inherited, explicit, span)
    }

    /// Unless a bound brings it, a trait's member is meant only if the trait is in scope and the type has none of its own.
    fn accept_from_trait(&mut self, id: FunctionId, of: TraitId, owner: &Ty, span: Span) -> Sure<()> {
        let (name, bare) = (self.unit[id].name(), self.inference.table.without_references(owner));
        if matches!(bare.head(), Head::Parameter(_) | Head::Associated(_)) {
            return Ok(());
        }
        let is_being_implemented = self.inference.context.implemented.first().is_some_and(|bound| bound.of == of);
        if !is_being_implemented && !self.unit.has_in_scope(self.scope, of) {
            return decline(span, format!("it is not certain that the trait `{}` is in scope", self.unit[of].name));
        }
        if self.unit.is_written(id) {
            // A type of std has inherent methods that the library lacks.
            if !matches!(bare.head(), Head::Adt(adt) if self.unit[adt].scope != ScopeId::LIBRARY) {
                return decline(span, format!("`{name}` is a method that a user's trait gives to a type of std"));
            }
            let owner = self.record(owner, span);
            self.claims.trait_methods.push((id, owner));
        }
        Ok(())
    }

    /// Inherent members come before those of traits.
    fn member(&mut self, name: &str, key: Key) -> Option<Found> {
        let unit = self.unit;
        let is_visible =
            |&&id: &&FunctionId| if self.is_written { !unit[id].has_attribute("hidden") } else { !unit.is_written(id) };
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
