//! The compiler behind cotangent's macros: tokens in, tokens out.
//!
//! It has no stable interface: what is public here serves cotangent's own macros and tests, and can change in any
//! release. Depend on `cotangent` instead.
#![doc(hidden)]
#![allow(rustdoc::broken_intra_doc_links, reason = "the title of a note stands in brackets")]

mod analysis;
mod audit;
mod autodiff;
pub mod calls;
mod derive;
pub mod emit;
pub mod ir;
pub mod lanes;
mod link;
pub mod lower;
mod optimise;
pub mod pipeline;
mod reverse;
mod rules;
pub mod simplify;
mod syntax;
mod twin;
mod types;
pub mod unit;

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::{ParseStream, Parser};

pub use autodiff::Direction;
pub use link::link;
use syntax::{Marking, Options, check_depth, runtime, with_visible_groups};
pub use twin::resolve_traits;

/// `#[differentiable]`.
pub fn differentiable(options: TokenStream, item: TokenStream) -> TokenStream {
    let parsed = check_depth(&options).and_then(|()| Options::parse(with_visible_groups(options.clone())));
    // These are read from their function's attributes, where rustc leaves them only inside an annotated module or impl.
    let is_read_later = matches!(parsed, Ok((_, Some(_)) | (Options { checkpoint: Some(_), .. }, _)));
    let (runtime, rule) = (runtime(), is_read_later.then(|| with_visible_groups(options)));
    let rule = rule.map(|options| syn::parse_quote!(#[#runtime::differentiable(#options)]));
    attribute(parsed.map(|(options, _)| Marking::Differentiable(options)), rule, item)
}

/// `#[no_derivative]`.
pub fn no_derivative(options: TokenStream, item: TokenStream) -> TokenStream {
    let refusal = syn::Error::new_spanned(&options, "`#[no_derivative]` takes no options");
    attribute(if options.is_empty() { Ok(Marking::NoDerivative) } else { Err(refusal) }, None, item)
}

/// `#[autodiff_forward]` and `#[autodiff_reverse]`, or without a `direction`, `#[autodiff]`.
pub fn autodiff(direction: Option<Direction>, arguments: TokenStream, item: TokenStream) -> TokenStream {
    unless_too_deep(item, |item| autodiff::attribute(direction, with_visible_groups(arguments), item))
}

/// Code that does not parse goes back unchanged, for rustc to report and for an editor to work on.
fn attribute(marking: syn::Result<Marking>, rule: Option<syn::Attribute>, item: TokenStream) -> TokenStream {
    unless_too_deep(item, |item| {
        syn::parse2(item.clone()).map_or(item, |item| twin::expand_marked(item, marking, rule))
    })
}

fn unless_too_deep(items: TokenStream, expand: impl FnOnce(TokenStream) -> TokenStream) -> TokenStream {
    match check_depth(&items) {
        Ok(()) => expand(with_visible_groups(items)),
        Err(error) => error.into_compile_error().into_iter().chain(items).collect(),
    }
}

/// `differentiable_items!`.
pub fn differentiable_items(input: TokenStream) -> TokenStream {
    let items = |input: ParseStream| std::iter::from_fn(|| (!input.is_empty()).then(|| input.parse())).collect();
    unless_too_deep(input, |input| items.parse2(input.clone()).map_or(input, twin::expand_items))
}

/// `#[derive(Differentiable)]`.
pub fn derive_differentiable(input: TokenStream) -> TokenStream {
    syn::parse2(with_visible_groups(input))
        .and_then(|input| derive::expand(&input))
        .unwrap_or_else(syn::Error::into_compile_error)
}

/// `gradient!` and the other macros that ask for a derivative.
pub fn call(kind: calls::Kind, input: TokenStream) -> TokenStream {
    expression(check_depth(&input).and_then(|()| calls::expand(kind, with_visible_groups(input))))
}

/// `explain!`.
pub fn explain(input: TokenStream) -> TokenStream {
    expression(link::explain(input))
}

fn expression(expansion: syn::Result<TokenStream>) -> TokenStream {
    expansion.unwrap_or_else(|error| {
        let error = error.into_compile_error();
        quote!({ #error })
    })
}
