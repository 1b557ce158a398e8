//! The impls that std's derives write.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Fields, Item};

pub(super) fn implementation(derive: &str, item: &Item) -> Option<syn::ItemImpl> {
    // Each variant's path and fields, and whether it is the default.
    let (name, generics, variants): (_, _, Vec<(TokenStream, &Fields, bool)>) = match item {
        Item::Struct(item) => (&item.ident, &item.generics, vec![(quote!(Self), &item.fields, true)]),
        Item::Enum(item) => {
            let variants = item.variants.iter().map(|syn::Variant { ident, fields, attrs, .. }| {
                (quote!(Self::#ident), fields, attrs.iter().any(|attribute| attribute.path().is_ident("default")))
            });
            (&item.ident, &item.generics, variants.collect())
        }
        _ => return None,
    };
    let parts = |fields: &Fields, prefix: &str| -> (Vec<syn::Member>, Vec<syn::Ident>) {
        fields.members().enumerate().map(|(index, member)| (member, format_ident!("{prefix}_{index}"))).unzip()
    };
    let (path, method) = match derive {
        "Clone" => {
            let arms = variants.iter().map(|(path, fields, _)| {
                let (members, values) = parts(fields, "field");
                quote!(#path { #(#members: #values),* } => #path { #(#members: ::core::clone::Clone::clone(#values)),* })
            });
            (quote!(::core::clone::Clone), quote!(fn clone(&self) -> Self { match self { #(#arms),* } }))
        }
        "Default" => {
            let (path, fields, _) = variants.iter().find(|(.., is_default)| *is_default)?;
            let members = fields.members();
            let value = quote!(#path { #(#members: ::core::default::Default::default()),* });
            (quote!(::core::default::Default), quote!(fn default() -> Self { #value }))
        }
        "PartialEq" => {
            let arms = variants.iter().map(|(path, fields, _)| {
                let ((members, left), (_, right)) = (parts(fields, "left"), parts(fields, "right"));
                quote!((#path { #(#members: #left),* }, #path { #(#members: #right),* }) => true #(&& #left == #right)*)
            });
            let body = quote!(match (self, other) { #(#arms,)* _ => false });
            (quote!(::core::cmp::PartialEq), quote!(fn eq(&self, other: &Self) -> ::core::primitive::bool { #body }))
        }
        _ => return None,
    };
    let (parameters, arguments, predicates) = generics.split_for_impl();
    syn::parse2(quote!(impl #parameters #path for #name #arguments #predicates { #method })).ok()
}
