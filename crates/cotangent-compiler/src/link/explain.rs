//! `explain!`.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::ExprPath;
use syn::ext::IdentExt;

use crate::syntax::names::is_capitalised;
use crate::syntax::{Key, generated};
use crate::twin::Rewriter;

/// A method has no macro, so its type has a hidden function of this name.
pub fn explanation_name(method: &Ident) -> Ident {
    format_ident!("__explain_{}", method.unraw(), span = generated(method.span()))
}

pub fn explain(input: TokenStream) -> syn::Result<TokenStream> {
    let advice = |error: syn::Error| {
        syn::Error::new(error.span(), "expected the name of a `#[differentiable]` function or method")
    };
    let mut function: ExprPath = syn::parse2(input).map_err(advice)?;
    let is_method =
        function.qself.is_some() || function.path.segments.iter().any(|segment| is_capitalised(&segment.ident));
    if let Some(last) = function.path.segments.last_mut().filter(|_| is_method) {
        *last = explanation_name(&last.ident).into();
        return Ok(quote!(#function()));
    }
    let mut rewriter = Rewriter::new(Key::of(&format_ident!("explain")));
    let answer = rewriter.ask(&function.path);
    let error =
        syn::Error::new_spanned(&function, "this function has no derivative to explain; put `#[differentiable]` on it");
    let error = error.into_compile_error();
    let block =
        rewriter.close_scope(Default::default(), quote!(), quote!((#answer! { handle else { #error } }).explain()));
    Ok(quote!({ #block }))
}
