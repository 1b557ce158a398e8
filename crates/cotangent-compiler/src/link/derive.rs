//! The impls by which a type and its twin enter the workspace and leave it.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{Generics, Member};

use super::bridge;
use crate::syntax::{private, respanned};

/// A variant of an enum, or the one of a struct.
pub struct Variant<'a> {
    pub name: Option<&'a Ident>,
    /// Each field's name, its type, and whether it has a tangent.
    pub fields: Vec<(Member, TokenStream, bool)>,
}

/// The impls for the type `ty`, which is the type `name` or its twin. Each field is asked whether it can cross.
pub fn boundary_impls(name: &Ident, ty: &TokenStream, generics: &Generics, variants: &[Variant]) -> TokenStream {
    let (bridge, private, name) = (bridge(), private(), name.unraw().to_string());
    let (generics, _, bounds) = generics.split_for_impl();
    let option = quote!(::core::option::Option);
    let arms = variants.iter().enumerate().map(|(position, Variant { name: variant, fields })| {
        let variant = variant.map(respanned).into_iter();
        let path = quote!(Self #(::#variant)*);
        let members: Vec<_> = fields.iter().map(|(member, ..)| respanned(member)).collect();
        let values: Vec<_> = (0..fields.len()).map(|position| format_ident!("__field{position}")).collect();
        let offers = fields.iter().map(|field| if field.2 { quote!(offer_field) } else { quote!(offer_constant) });
        let types = fields.iter().map(|(_, ty, _)| ty);
        let write = quote! {
            #path { #(#members: ref #values),* } => __intake.variant(__shape, (#name, #position), |__fields, __intake| {
                #(#bridge::Given::give(#bridge::Offer(#values).#offers(), __fields.shape()?, __intake)?;)*
                #option::Some(())
            }),
        };
        let read = quote! {
            #position => #option::Some(#path {
                #(#members: #bridge::Wanted::<#types>(::core::marker::PhantomData).read_back(__fields.shape()?, __outlet)?),*
            }),
        };
        (write, read)
    });
    let (writes, reads): (Vec<_>, Vec<_>) = arms.unzip();
    quote! {
        #[doc(hidden)]
        impl #generics #bridge::Argument for #ty #bounds {
            #[inline]
            fn write_in_place(&self, __shape: &#bridge::Shape, __intake: &mut #bridge::Intake<'_, impl #private::Mode>) -> #option<()> {
                use #bridge::probes::*;
                // A twin may have one more variant, which holds the mode.
                match *self { #(#writes)* _ => #option::None }
            }
        }
        #[doc(hidden)]
        impl #generics #bridge::Returned for #ty #bounds {
            #[inline]
            fn read_in_place(__shape: &#bridge::Shape, __outlet: &mut #bridge::Outlet<'_, impl #private::Mode>) -> #option<Self> {
                use #bridge::probes::*;
                __outlet.variant(__shape, #name, |__position, __fields, __outlet| match __position { #(#reads)* _ => #option::None })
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
