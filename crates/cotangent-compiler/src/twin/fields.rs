//! Storing into a field. One that is `#[no_derivative]` is plain in the twin too, and drops the derivative it is given.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{Expr, Member, Path};

use super::Rewriter;
use super::blocks::is_open;
use super::constants::{base, parent, variable};
use super::paths::Named;
use super::scope::Binding;
use super::types::{last_name, prefix, without_arguments};
use crate::syntax::names::{FLOAT_METHODS, text};
use crate::syntax::private;

/// The number by which a twin's impl of `Cuts` names a field.
pub fn field_key(member: &Member) -> u64 {
    let name = match member {
        Member::Named(name) => text(name),
        Member::Unnamed(index) => index.index.to_string(),
    };
    BuildHasherDefault::<DefaultHasher>::new().hash_one(name)
}

/// The type that a struct literal or a constructor builds, and its variant.
pub struct Owner(Path, Option<Ident>);

/// A probe of the field that a value is stored into.
pub struct Sink {
    probe: TokenStream,
    mode: TokenStream,
}

impl Sink {
    pub fn pass(&self, value: impl ToTokens) -> Expr {
        let mode = &self.mode;
        Expr::Verbatim(quote!(__sink.pass(#value).unless_owned_plain().in_mode::<#mode>().owned()))
    }

    pub fn around(&self, store: impl ToTokens) -> Expr {
        let probe = &self.probe;
        Expr::Verbatim(quote!((match #probe { __sink => #store })))
    }
}

/// Whether evaluating `place` once more changes nothing.
fn is_pure(place: &Expr) -> bool {
    match place {
        Expr::Path(_) | Expr::Lit(_) => true,
        Expr::Index(index) => is_pure(&index.expr) && is_pure(&index.index),
        Expr::Binary(binary) => is_pure(&binary.left) && is_pure(&binary.right),
        _ => parent(place).is_some_and(is_pure),
    }
}

impl Rewriter {
    pub(super) fn owner(&self, path: &Path) -> Option<Owner> {
        let (ty, variant) = match self.named(path) {
            Named::Member(path) => (prefix(&path, path.segments.len() - 1), Some(last_name(&path).clone())),
            Named::Generic if path.segments.len() == 2 => (prefix(path, 1), Some(last_name(path).clone())),
            _ => (path.clone(), None),
        };
        let ty = if ty.is_ident("Self") { self.self_type.clone()? } else { without_arguments(&ty) };
        let is_std = variant.is_none() && matches!(self.named(&ty), Named::Generic);
        (self.is_users_type(&ty) && !is_std).then_some(Owner(ty, variant))
    }

    /// A field's value in a literal, which the type's macro lowers if it has to.
    pub(super) fn field_value(&mut self, Owner(ty, variant): &Owner, member: &Member, value: &mut Expr) {
        if is_open(value) || matches!(value, Expr::Closure(_)) {
            return self.argument(value, true);
        }
        let (forms, answer, mode) = (self.forms(value), self.ask(ty), &self.mode);
        *value = Expr::Verbatim(quote!((#answer!(field #mode, [#variant #member] #forms))));
    }

    /// The sink for storing `value` in `place`, if that is in a field and the value may be a number.
    pub(super) fn sink(&mut self, place: &Expr, value: &Expr) -> Option<Sink> {
        let is_number = match value {
            Expr::MethodCall(call) => FLOAT_METHODS.has(&call.method),
            Expr::Binary(_) | Expr::Unary(_) | Expr::Cast(_) | Expr::Lit(_) => true,
            _ => variable(base(value))
                .is_some_and(|name| self.binding(name).is_some_and(|binding| binding != Binding::Open)),
        };
        let field = std::iter::successors(Some(place), |place| parent(place)).find_map(|place| match place {
            Expr::Field(field) => Some(field),
            _ => None,
        })?;
        let name = variable(base(place)).filter(|name| self.binding(name).is_some() && self.root(place).is_none())?;
        // Probing any other holder borrows all of it, which only a field that is known to be cut is worth.
        let ty = match variable(&field.base) {
            Some(_) if name == "self" => quote!(::core::marker::PhantomData::<Self>),
            _ if self.scope.cuts(&field.member) && is_pure(&field.base) => {
                let (private, mut holder) = (private(), (*field.base).clone());
                self.written(&mut holder);
                quote!(#private::type_of(&#holder))
            }
            _ => return None,
        };
        let (private, key) = (private(), field_key(&field.member));
        is_number.then(|| Sink { probe: quote!(#private::FieldOf::<#key, _>(#ty).sink()), mode: self.mode.clone() })
    }
}
