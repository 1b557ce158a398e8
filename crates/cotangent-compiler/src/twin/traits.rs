//! Traits. One trait serves plain code and twins, so that importing it serves both, and `dyn` works.
//!
//! It gains a last parameter, the world, which is `f64` by default and `Num<f64, M>` in a twin. The two copies of a
//! default body move to a companion trait, which each world implements.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Block, FnArg, ItemTrait, Lifetime, ReceiverKind, Signature, TraitItem, parse_quote};

use super::function::{Callers, name_parameters};
use super::types::Types;
use super::{Rewriter, mode_parameter, named_macro, with_mode};
use crate::syntax::visit_mut::{self, VisitMut};
use crate::syntax::{
    Key, cfgs, continues_path, generic_arguments, import_alias, inherited, private, respanned, substitute,
    without_bounds_on_self, without_clippy,
};

fn world() -> Ident {
    Ident::new("__World", Span::call_site())
}

/// Changes `item` in place, and gives what stands beside it.
pub fn expand(item: &mut ItemTrait, key: Key, mut rewriter: Rewriter) -> TokenStream {
    let (private, world, mode, cfgs) = (private(), world(), mode_parameter(), cfgs(&item.attrs));
    let (original, companion) = (item.clone(), key.name(format_ident!("{}Defaults", item.ident)));
    let lifetimes = original.generics.lifetimes().map(|parameter| &parameter.lifetime);
    let own = generic_arguments(&original.generics);
    let own = quote!(#(#lifetimes,)* #(#own,)*);
    let mut bodies = Rewriter::in_scope(Key::of(&item.ident), &rewriter.scope);
    bodies.declare_generics(&original.generics);

    rewriter.mode = quote!(<#world as #private::World>::Mode);
    rewriter.types.world = Some(world.to_token_stream());
    rewriter.types.cannot_ask = true;
    rewriter.declare_generics(&item.generics);
    // A default is written in plain types, and cannot mention the world, which comes after it.
    for parameter in item.generics.type_params_mut() {
        parameter.bounds.iter_mut().for_each(|bound| Types(&mut rewriter).visit_type_param_bound_mut(bound));
    }
    item.generics.where_clause.iter_mut().for_each(|bounds| Types(&mut rewriter).visit_where_clause_mut(bounds));
    item.supertraits.iter_mut().for_each(|bound| Types(&mut rewriter).visit_type_param_bound_mut(bound));
    item.generics.params.push(parse_quote!(#world: #private::World = ::core::primitive::f64));
    // Its types grow through no fault of the user's.
    item.attrs.push(parse_quote!(#[allow(clippy::type_complexity)]));

    let (mut declarations, mut plain, mut twins) = (Vec::new(), Vec::new(), Vec::new());
    for inner in &mut item.items {
        let TraitItem::Fn(method) = inner else {
            if let TraitItem::Type(alias) = inner {
                Types(&mut rewriter).visit_trait_item_type_mut(alias);
            }
            continue;
        };
        let written = method.sig.clone();
        rewriter.declare_generics(&written.generics);
        Types(&mut rewriter).visit_signature_mut(&mut method.sig);
        let Some(body) = method.default.take() else { continue };

        let attributes = inherited(&method.attrs);
        let (twin_signature, twin_body) =
            bodies.configured(&method.attrs, |this| this.function(&written, &body, Callers::Uninformed));
        plain.push(companion_method(&original, &quote!(Self), &attributes, written, body.into_token_stream()));
        twins.push(companion_method(&original, &quote!(Self), &attributes, twin_signature, quote!({ #twin_body })));
        let names = name_parameters(&mut method.sig);
        let receiver = method.sig.receiver().map(|receiver| receiver.self_token).into_iter();
        let (name, generics) = (&method.sig.ident, generic_arguments(&method.sig.generics));
        let call =
            quote!(<#world as #companion<#own #world>>::#name::<Self, #(#generics),*>(#(#receiver,)* #(#names),*));
        let call: Block = if matches!(method.sig.safety, syn::Safety::Unsafe(_)) {
            parse_quote!({ unsafe { #call } })
        } else {
            parse_quote!({ #call })
        };
        if let Some(FnArg::Receiver(receiver)) = method.sig.inputs.first_mut() {
            receiver.mutability = None;
        }
        declarations.push(companion_method(
            &original,
            &world,
            &self::cfgs(&method.attrs),
            method.sig.clone(),
            quote!(;),
        ));
        method.default = Some(call);
        method.sig.generics.make_where_clause().predicates.push(parse_quote!(#world: #companion<#own #world>));
    }

    let arms = quote! {
        (trait [[$($next:tt)*] $($later:tt)*] [$($answer:tt)*] $code:tt) => {
            $($next)*! { trait [$($later)*] [$($answer)* true] $code }
        };
    };
    // The trait's signatures have no scope of their own, and call the macros of the types beside it.
    let answers = [import_alias(), named_macro(&item.ident, key, &item.vis, &cfgs, arms)];
    let answers = quote!(#(#answers)*);
    if declarations.is_empty() {
        return answers;
    }
    // To the companion, `Self` is the world.
    let [declared, generics] = [&item.generics, &original.generics].map(without_bounds_on_self);
    let (plain_generics, _, plain_bounds) = generics.split_for_impl();
    let twin_generics = with_mode(&bodies.twin_generics(&generics));
    let (declared_bounds, twin_bounds) = (&declared.where_clause, &twin_generics.where_clause);
    let twin = bodies.anonymous(quote! {
        impl #twin_generics #companion<#own #private::Num<::core::primitive::f64, #mode>> for #private::Num<::core::primitive::f64, #mode> #twin_bounds { #(#twins)* }
    });
    let (visibility, lints) = (respanned(&item.vis), without_clippy());
    quote! {
        #answers
        #(#cfgs)*
        #[doc(hidden)]
        #lints
        #visibility trait #companion #declared #declared_bounds { #(#declarations)* }
        #(#cfgs)*
        impl #plain_generics #companion<#own ::core::primitive::f64> for ::core::primitive::f64 #plain_bounds { #(#plain)* }
        #(#cfgs)*
        #twin
    }
}

/// A method of `item` as a function of the companion, generic over what `Self` was.
fn companion_method(
    item: &ItemTrait,
    world: &impl ToTokens,
    attributes: &[syn::Attribute],
    mut signature: Signature,
    body: TokenStream,
) -> TokenStream {
    if let Some(FnArg::Receiver(receiver)) = signature.inputs.first().cloned() {
        let ty = match receiver.kind {
            ReceiverKind::Typed(_, ty) => ty.into_token_stream(),
            ReceiverKind::Reference(_, Some(lifetime), mutability) => {
                NameElided(&lifetime).visit_return_type_mut(&mut signature.output);
                quote!(&#lifetime #mutability Self)
            }
            // Only a receiver lends its lifetime to the result unasked.
            ReceiverKind::Reference(_, None, mutability) => {
                let lifetime: Lifetime = parse_quote!('__this);
                NameElided(&lifetime).visit_return_type_mut(&mut signature.output);
                signature.generics.params.insert(0, parse_quote!(#lifetime));
                quote!(&#lifetime #mutability Self)
            }
            _ => quote!(Self),
        };
        let (mutability, name) = (receiver.mutability, Ident::new("__this", receiver.self_token.span));
        signature.inputs[0] = parse_quote!(#mutability #name: #ty);
    }
    let (name, lifetimes, own) = (
        &item.ident,
        item.generics.lifetimes().map(|parameter| &parameter.lifetime),
        generic_arguments(&item.generics),
    );
    let this = parse_quote!(__This: ?::core::marker::Sized + #name<#(#lifetimes,)* #(#own,)* __Outer>);
    signature.generics.params.insert(signature.generics.lifetimes().count(), this);
    substitute(quote!(#(#attributes)* #signature #body), &|word, after| match word.to_string().as_str() {
        "Self" => Some(Ident::new("__This", word.span()).into_token_stream()),
        "self" if !continues_path(after) => Some(Ident::new("__this", word.span()).into_token_stream()),
        "__Outer" => Some(world.to_token_stream()),
        _ => None,
    })
}

struct NameElided<'a>(&'a Lifetime);

impl VisitMut for NameElided<'_> {
    fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
        reference.lifetime.get_or_insert_with(|| self.0.clone());
        visit_mut::visit_type_reference_mut(self, reference);
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if lifetime.ident == "_" {
            lifetime.clone_from(self.0);
        }
    }
}
