//! Carries the twins of derived types between modules.
//!
//! An impl, or a type with bounds, finds a twin beside the name by which it found the type. So the twins of an annotated
//! module go to every module around it, any of which may re-export the type, and to every module inside it.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::{Item, ItemMod};

use crate::derive::twin_export;
use crate::syntax::{cfgs, has_no_derivative, respanned};

pub fn is_for_tests(module: &ItemMod) -> bool {
    cfgs(&module.attrs).iter().any(|cfg| cfg.parse_args::<Ident>().is_ok_and(|name| name == "test"))
}

/// Whether the attribute on an enclosing module reaches `module`.
fn is_covered(module: &ItemMod) -> bool {
    !is_for_tests(module) && !has_no_derivative(&module.attrs)
}

/// The module inside `module` that lists its twins.
pub fn holder(module: &Ident) -> Ident {
    format_ident!("__{}_twins", module, span = Span::call_site())
}

/// The contents of the holder: the twins of the types that are visible outside their modules, at any depth.
pub fn listed(module: &ItemMod) -> TokenStream {
    let export = |item: &Item| match item {
        Item::Mod(inner) => (is_covered(inner) && !listed(inner).is_empty()).then(|| import(inner, quote!(super::))),
        item => twin_export(item),
    };
    module.content.iter().flat_map(|(_, items)| items).filter_map(export).collect()
}

/// Imports the twins of `module`. A glob lets two modules have types of one name.
pub fn import(module: &ItemMod, prefix: TokenStream) -> TokenStream {
    let (cfgs, name, holder) = (cfgs(&module.attrs), respanned(&module.ident), holder(&module.ident));
    quote!(#(#cfgs)* #[doc(hidden)] #[allow(ambiguous_glob_reexports)] pub use #prefix #name::#holder::*;)
}
