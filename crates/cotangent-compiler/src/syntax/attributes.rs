//! The attributes that cotangent reads, and those that generated items inherit.

use proc_macro2::{Span, TokenStream};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, Meta, Path, Token, parse_quote};

/// What stands in the parentheses of `#[differentiable(..)]`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Where the user demanded the compiled tier.
    pub compiled: Option<Span>,
}

impl Options {
    pub fn parse(tokens: TokenStream) -> syn::Result<Self> {
        let mut options = Options::default();
        let parser = syn::meta::parser(|option| {
            if !option.path.is_ident("compiled") {
                return Err(option.error("unknown option; `#[differentiable]` takes `compiled`"));
            }
            options.compiled = Some(option.path.span());
            Ok(())
        });
        parser.parse2(tokens)?;
        Ok(options)
    }

    /// An item's own options over those of the module or impl around it.
    pub fn within(self, outer: Options) -> Self {
        Options { compiled: self.compiled.or(outer.compiled) }
    }
}

/// What an item, a parameter or a field says about itself.
#[derive(Clone, Copy, Debug)]
pub enum Marking {
    Unmarked,
    Differentiable(Options),
    NoDerivative,
}

fn is_named(path: &Path, name: &str) -> bool {
    path.segments.last().is_some_and(|last| last.ident == name)
}

fn is_ours(attribute: &Attribute) -> bool {
    is_named(attribute.path(), "differentiable") || is_named(attribute.path(), "no_derivative")
}

pub fn marking(attributes: &[Attribute]) -> syn::Result<Marking> {
    let mut ours = attributes.iter().filter(|attribute| is_ours(attribute));
    let Some(attribute) = ours.next() else { return Ok(Marking::Unmarked) };
    if let Some(second) = ours.next() {
        return Err(syn::Error::new_spanned(second, "write one of `#[differentiable]` and `#[no_derivative]`, once"));
    }
    match &attribute.meta {
        meta if is_named(meta.path(), "no_derivative") => meta.require_path_only().map(|_| Marking::NoDerivative),
        Meta::Path(_) => Ok(Marking::Differentiable(Options::default())),
        meta => Options::parse(meta.require_list()?.tokens.clone()).map(Marking::Differentiable),
    }
}

/// Removes cotangent's attributes, and gives their paths.
pub fn take_marking(attributes: &mut Vec<Attribute>) -> Vec<Path> {
    attributes.extract_if(.., |attribute| is_ours(attribute)).map(|attribute| attribute.path().clone()).collect()
}

pub fn derives_differentiable(attributes: &[Attribute]) -> bool {
    let lists = attributes.iter().filter(|attribute| attribute.path().is_ident("derive"));
    let mut derives =
        lists.flat_map(|list| list.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated)).flatten();
    derives.any(|path| is_named(&path, "Differentiable"))
}

pub fn cfgs(attributes: &[Attribute]) -> Vec<Attribute> {
    attributes.iter().filter(|attribute| attribute.path().is_ident("cfg")).cloned().collect()
}

/// The attributes that a copy of an item's code needs too. A lint that the original expects may not fire in the copy.
pub fn inherited(attributes: &[Attribute]) -> Vec<Attribute> {
    let inherit = |attribute: &Attribute| match (attribute.path().get_ident()?.to_string().as_str(), &attribute.meta) {
        ("expect" | "allow", Meta::List(list)) => {
            let lints = &list.tokens;
            Some(parse_quote!(#[allow(#lints)]))
        }
        ("cfg" | "inline" | "cold" | "track_caller" | "target_feature", meta) => Some(parse_quote!(#[#meta])),
        _ => None,
    };
    attributes.iter().filter_map(inherit).collect()
}
