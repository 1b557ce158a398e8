//! Lets a type of the unit cross without the derive. It has no twin, so all its floats are constants.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::{Attribute, Fields, Item, Token};

use super::derive::{Variant, boundary_impls};
use crate::lower::{Compiled, Shape};
use crate::twin::Member;

const KNOWN_DERIVES: &[&str] = &["Clone", "Copy", "Debug", "Default", "Eq", "Hash", "Ord", "PartialEq", "PartialOrd"];

/// Whether it surely neither adds the impls itself, nor minds that they read and build every field.
fn is_harmless(attribute: &Attribute) -> bool {
    let derives = attribute.parse_args_with(Punctuated::<syn::Ident, Token![,]>::parse_terminated);
    let is_known = |name: &syn::Ident| KNOWN_DERIVES.iter().any(|known| name == known);
    ["allow", "default", "doc"].iter().any(|name| attribute.path().is_ident(name))
        || attribute.path().is_ident("derive") && derives.is_ok_and(|derives| derives.iter().all(is_known))
}

/// The impls for those of the unit's types that these functions take or give.
pub fn impls(members: &[Member], functions: &[&Compiled]) -> TokenStream {
    let crosses = |name: &syn::Ident| {
        let is_it = |shape: &Shape| matches!(shape, Shape::Struct(own) | Shape::Enum(own) if name == own);
        functions
            .iter()
            .any(|each| each.parameters.iter().any(|each| each.layout.any(&is_it)) || each.result.any(&is_it))
    };
    let of = |member: &Member| {
        let (attributes, name, generics, variants): (_, _, _, Vec<(_, &[Attribute], &Fields)>) = match &member.item {
            Item::Struct(item) => (&item.attrs, &item.ident, &item.generics, vec![(None, &[], &item.fields)]),
            Item::Enum(item) => {
                let variants = item.variants.iter().map(|each| (Some(&each.ident), &each.attrs[..], &each.fields));
                (&item.attrs, &item.ident, &item.generics, variants.collect())
            }
            _ => return None,
        };
        let inner =
            variants.iter().flat_map(|(_, own, fields)| own.iter().chain(fields.iter().flat_map(|each| &each.attrs)));
        let is_simple = generics.params.is_empty() && attributes.iter().chain(inner).all(is_harmless);
        let variants = variants.iter().map(|&(name, _, fields)| {
            let fields =
                fields.members().zip(fields).map(|(member, field)| (member, field.ty.to_token_stream(), false));
            Variant { name, fields: fields.collect() }
        });
        (is_simple && crosses(name))
            .then(|| boundary_impls(name, &quote!(#name), generics, &variants.collect::<Vec<_>>()))
    };
    members.iter().filter_map(of).collect()
}
