//! The impls by which a derived struct and its twin enter the workspace and leave it.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::{Generics, Member};

use super::bridge;

/// A field's name, its type, and whether it has a tangent.
pub type Field<'a> = (&'a Member, TokenStream, bool);

/// The impls for the type `ty`, which is the struct `name` or its twin. Each field is asked whether it can cross.
pub fn boundary_impls(name: &Ident, ty: &TokenStream, generics: &Generics, fields: &[Field]) -> TokenStream {
    let (bridge, name, count) = (bridge(), name.unraw().to_string(), fields.len());
    let private = crate::syntax::private();
    let (generics, _, bounds) = generics.split_for_impl();
    let writes = fields.iter().map(|(member, _, has_tangent)| {
        let offer = if *has_tangent { quote!(offer_field) } else { quote!(offer_constant) };
        quote!(#bridge::Given::give(#bridge::Offer(&self.#member).#offer(), __fields.shape()?, __intake)?;)
    });
    let reads = fields.iter().map(|(member, ty, _)| {
        quote!(#member: #bridge::Wanted::<#ty>(::core::marker::PhantomData).read_back(__fields.shape()?, __outlet)?)
    });
    let begin = quote!(use #bridge::probes::*; let mut __fields = #bridge::Fields::of(__shape, #name, #count)?;);
    quote! {
        #[doc(hidden)]
        impl #generics #bridge::Argument for #ty #bounds {
            #[inline]
            fn write_in_place(&self, __shape: &#bridge::Shape, __intake: &mut #bridge::Intake<'_, impl #private::Mode>) -> ::core::option::Option<()> {
                #begin
                #(#writes)*
                ::core::option::Option::Some(())
            }
        }
        #[doc(hidden)]
        impl #generics #bridge::Returned for #ty #bounds {
            #[inline]
            fn read_in_place(__shape: &#bridge::Shape, __outlet: &mut #bridge::Outlet<'_, impl #private::Mode>) -> ::core::option::Option<Self> {
                #begin
                ::core::option::Option::Some(Self { #(#reads),* })
            }
        }
    }
}

/// The impl by which the struct `name` is met beside a shadow of its own type.
pub fn paired_impl<'a>(name: &Ident, with_tangents: impl Iterator<Item = &'a Member>) -> TokenStream {
    let (bridge, fields) = (bridge(), with_tangents.collect::<Vec<_>>());
    let (probes, cursor) = (quote!(use #bridge::probes::*;), quote!(__cursor: &mut #bridge::Cursor<'_>));
    quote! {
        #[doc(hidden)]
        impl #bridge::Paired for #name {
            #[inline]
            fn is_covered_by(&self, __shadow: &Self) -> ::core::primitive::bool {
                #probes
                true #(&& #bridge::Pairing(&self.#fields).is_covered_by(&__shadow.#fields))*
            }
            #[inline]
            fn skip(&self, #cursor) {
                #probes
                #(#bridge::Pairing(&self.#fields).pass_over(__cursor);)*
            }
            #[inline]
            fn beside(&self, __shadow: &mut Self, #cursor) {
                #probes
                #(#bridge::Pairing(&self.#fields).beside(&mut __shadow.#fields, __cursor);)*
            }
            #[inline]
            fn own(&mut self, #cursor) {
                #probes
                #(#bridge::Pairing(&mut self.#fields).own(__cursor);)*
            }
        }
    }
}
