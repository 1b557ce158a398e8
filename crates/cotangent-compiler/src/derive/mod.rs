//! `#[derive(Differentiable)]`: a twin type, a tangent type, and the conversions among the three.

mod conversions;
mod defaults;
mod model;
mod stored;
mod tangent;
mod tangent_twin;
mod twin;
mod walks;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::{DeriveInput, Item, Visibility};

use crate::syntax::{cfgs, derives_differentiable, generated, respanned};
use model::Model;

pub fn expand(input: &DeriveInput) -> syn::Result<TokenStream> {
    let model = Model::new(input)?;
    let (twin, tangent) = (twin::expand(&model), model.converts.then(|| tangent::expand(&model)).transpose()?);
    Ok(quote!(#twin #tangent))
}

/// The macro of this name exists if the type has an annotated `impl Drop`.
pub fn drop_marker(name: &Ident) -> Ident {
    format_ident!("__{}_drop", name, span = generated(name.span()))
}

/// The name by which an impl reaches the twin. It shows in the error when it is not in scope, so it gives advice.
fn direct_name(name: &Ident) -> Ident {
    format_ident!("__{0}_twin__write_the_full_path_of_{0}_here", name, span = Span::call_site())
}

/// Imports the twin of a derived type from the parent module, if the type is visible outside that.
pub fn twin_export(item: &Item) -> Option<TokenStream> {
    let (attributes, visibility, name) = match item {
        Item::Struct(item) => (&item.attrs, &item.vis, &item.ident),
        Item::Enum(item) => (&item.attrs, &item.vis, &item.ident),
        _ => return None,
    };
    let is_visible = match visibility {
        Visibility::Restricted(to) => to.path.is_ident("crate"),
        other => matches!(other, Visibility::Public(_)),
    };
    let (cfgs, visibility, twin) = (cfgs(attributes), respanned(visibility), direct_name(name));
    (is_visible && derives_differentiable(attributes)).then(|| quote!(#(#cfgs)* #visibility use super::#twin;))
}
