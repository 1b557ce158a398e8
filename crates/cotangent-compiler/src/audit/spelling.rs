//! Writes types so that they mean the same anywhere beside the unit's items.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote};

use crate::syntax::private;
use crate::types::{Head, Ty, Types};
use crate::unit::ScopeId;

pub(super) fn raw(name: &str) -> Ident {
    let new = if matches!(name, "_" | "crate" | "self" | "Self" | "super") { Ident::new } else { Ident::new_raw };
    new(name, Span::call_site())
}

/// Closures, generic parameters and the types that a block declares have no such name.
pub(super) fn spell(types: &Types, ty: &Ty) -> Option<TokenStream> {
    // Only a reference to it can be a value.
    if ty.head() == Head::Ref && types.library_name(ty.inner()) == Some("str") {
        return Some(quote!(&'static ::core::primitive::str));
    }
    let parts = ty.arguments().iter().map(|part| spell(types, part)).collect::<Option<Vec<_>>>()?;
    let private = private();
    Some(match (ty.head(), types.library_name(ty)) {
        (Head::Scalar(scalar), _) => {
            let name = format_ident!("{scalar}");
            quote!(::core::primitive::#name)
        }
        (Head::Count(count), _) => proc_macro2::TokenTree::from(Literal::usize_unsuffixed(count)).into(),
        (Head::Tuple, _) => quote!((#(#parts,)*)),
        (Head::Array | Head::Slice, _) => quote!([#(#parts);*]),
        (Head::Ref, _) => quote!(&'static #(#parts)*),
        (Head::Mut, _) => quote!(&'static mut #(#parts)*),
        (_, Some("Vec")) => quote!(#private::audit::Vec<#(#parts),*>),
        (_, Some("VecDeque")) => quote!(#private::audit::VecDeque<#(#parts),*>),
        (_, Some("String")) => quote!(#private::audit::String),
        (_, Some("Option")) => quote!(::core::option::Option<#(#parts),*>),
        (_, Some("Result")) => quote!(::core::result::Result<#(#parts),*>),
        (_, Some("Range")) => quote!(::core::ops::Range<#(#parts),*>),
        (Head::Adt(id), None) if types.unit[id].scope == ScopeId::ROOT => {
            let (name, lifetimes) =
                (raw(&types.unit[id].name), types.unit[id].generics.lifetimes().map(|_| quote!('static)));
            quote!(#name<#(#lifetimes,)* #(#parts),*>)
        }
        _ => return None,
    })
}
