//! Asking a name what it is, through the macro of the same name. See Note [Asking a name] in the run-time crate.

use std::collections::BTreeMap;

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{Path, Visibility};

use super::Rewriter;
use crate::syntax::names::{BUILT_IN_MACROS, DERIVATIVE_MACROS, FORMATTING_MACROS, INERT_MACROS};
use crate::syntax::{
    Key, generated, import_alias, located, private, regroup, respanned, through_alias, without_clippy,
};

/// The names that the code of one scope asks about.
#[derive(Default)]
pub struct Questions {
    /// Each import and the alias that it makes, by the import's text.
    imports: BTreeMap<String, (TokenStream, Ident)>,
    /// The aliases of the traits whose answers the code waits for.
    traits: Vec<Ident>,
}

pub struct Lookups {
    key: Key,
    count: usize,
    current: Questions,
    /// How many scopes are open.
    depth: usize,
    /// Whether the code calls a method of the tangent algebra. The outermost scope brings those in, once.
    pub(super) uses_algebra: bool,
}

impl Lookups {
    pub fn new(key: Key) -> Self {
        Lookups { key, count: 0, current: Questions::default(), depth: 0, uses_algebra: false }
    }
}

/// Stands before `(index { if annotated } { otherwise })` until [`resolve_traits`] chooses.
const EITHER: &str = "__if_trait_is_annotated";

impl Rewriter {
    /// The macro that answers for `path`.
    pub fn ask(&mut self, path: &Path) -> Ident {
        let names = path.segments.iter().map(|segment| {
            let mut name = segment.ident.clone();
            // `$crate` keeps its meaning only with its span.
            if name != "$crate" {
                name.set_span(generated(name.span()));
            }
            name
        });
        let is_built_in = |name: &Ident| {
            [BUILT_IN_MACROS, DERIVATIVE_MACROS, FORMATTING_MACROS, INERT_MACROS].iter().any(|set| set.has(name))
                && self.scope.declaration(name).is_none()
        };
        // A bare name would find a built-in macro, or be ambiguous with a name that it hides.
        let start = match path.get_ident() {
            Some(name) if is_built_in(name) || self.scope.module_declares(name) => {
                located(quote!(self::), generated(name.span()))
            }
            _ => respanned(path.leading_colon),
        };
        let cfgs = &self.cfgs;
        let import = quote!(#(#cfgs)* use #start #(#names)::*);
        let located_alias = |mut alias: Ident| {
            alias.set_span(generated(super::types::last_name(path).span()));
            alias
        };
        let Lookups { key, count, current, .. } = &mut self.lookups;
        let entry = current.imports.entry(import.to_string()).or_insert_with(|| {
            *count += 1;
            (import, located_alias(key.name(format_ident!("name{}", *count))))
        });
        located_alias(entry.1.clone())
    }

    /// Code that depends on whether a trait is annotated. No macro can stand for a bound, so the code around it waits.
    pub(super) fn if_annotated(&mut self, name: &Path, then: TokenStream, otherwise: TokenStream) -> TokenStream {
        let alias = self.ask(name);
        let traits = &mut self.lookups.current.traits;
        let index = traits.iter().position(|known| *known == alias).unwrap_or(traits.len());
        if index == traits.len() {
            traits.push(alias);
        }
        let (either, index) = (Ident::new(EITHER, Span::call_site()), syn::Index::from(index));
        quote!(#either(#index { #then } { #otherwise }))
    }

    /// Starts a scope that has names of its own, and gives the one to go back to.
    pub(super) fn open_scope(&mut self) -> Questions {
        self.lookups.depth += 1;
        std::mem::take(&mut self.lookups.current)
    }

    /// The contents of a block in which `code` has its answers. `items` declare names that it may ask about.
    pub fn close_scope(&mut self, outer: Questions, items: TokenStream, code: TokenStream) -> TokenStream {
        let (private, alias) = (private(), import_alias());
        let Questions { imports, traits } = std::mem::replace(&mut self.lookups.current, outer);
        let (imports, aliases): (Vec<_>, Vec<_>) = imports.into_values().unzip();
        let is_outermost = self.lookups.depth == 0;
        self.lookups.depth = self.lookups.depth.saturating_sub(1);
        let uses_algebra = is_outermost && std::mem::take(&mut self.lookups.uses_algebra);
        let algebra = uses_algebra.then(|| quote!(#private::twin_algebra! {}));
        let has_algebra = uses_algebra.then(|| quote!(use #private::AlreadyImported as _;));
        // A macro in statement position could define any name, so the imports beside it would never resolve.
        let code = after_answers(&traits, quote!({ #code }));
        quote! {
            use #private::probes::*;
            #alias
            #algebra
            #(use #private::unannotated as #aliases;)*
            {
                #has_algebra
                #items
                #(#imports as #aliases;)*
                (#code)
            }
        }
    }

    /// The same for the outermost scope.
    pub fn answered(&mut self, code: TokenStream) -> TokenStream {
        self.close_scope(Questions::default(), TokenStream::new(), code)
    }

    /// `items` in an anonymous constant, with their answers.
    pub fn anonymous(&mut self, items: TokenStream) -> TokenStream {
        let (contents, lints) = (self.answered(items), without_clippy());
        quote!(#lints const _: () = { #contents };)
    }
}

/// Passes `code` from each trait's macro to the next, and last to [`resolve_traits`].
fn after_answers(traits: &[Ident], code: TokenStream) -> TokenStream {
    let private = private();
    match traits {
        [] => code,
        [first, later @ ..] => quote!(#first! { trait [#([#later])* [#private::resolve_traits]] [] { #code } }),
    }
}

/// The end of a chain of traits' macros: `trait [] [answers] { code }`.
pub fn resolve_traits(input: TokenStream) -> TokenStream {
    let parts: Vec<_> = input.into_iter().collect();
    let [_, _, TokenTree::Group(answers), TokenTree::Group(code)] = &parts[..] else {
        return quote!(::core::compile_error!("only generated code can call this macro"));
    };
    let answers: Vec<_> = answers.stream().into_iter().map(|answer| answer.to_string() == "true").collect();
    choose(code.stream(), &answers)
}

fn choose(code: TokenStream, answers: &[bool]) -> TokenStream {
    let mut chosen = TokenStream::new();
    let mut tokens = code.into_iter();
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Ident(name) if name == EITHER => {
                chosen.extend(tokens.next().and_then(|cases| case(cases, answers)).map(|case| choose(case, answers)));
            }
            // The code in a nested chain waits for answers of its own.
            TokenTree::Group(group) if !starts_chain(&group) => {
                regroup(&group, choose(group.stream(), answers)).to_tokens(&mut chosen);
            }
            token => token.to_tokens(&mut chosen),
        }
    }
    chosen
}

fn starts_chain(group: &Group) -> bool {
    let mut tokens = group.stream().into_iter();
    matches!(tokens.next(), Some(TokenTree::Ident(first)) if first == "trait")
        && matches!(tokens.next(), Some(TokenTree::Group(later)) if later.delimiter() == Delimiter::Bracket)
}

fn case(cases: TokenTree, answers: &[bool]) -> Option<TokenStream> {
    let TokenTree::Group(cases) = cases else { return None };
    let cases: Vec<_> = cases.stream().into_iter().collect();
    let [index, TokenTree::Group(then), TokenTree::Group(otherwise)] = &cases[..] else { return None };
    Some(if *answers.get(index.to_string().parse::<usize>().ok()?)? { then } else { otherwise }.stream())
}

/// Gives `name` a macro with these `arms`, which follows it through every import.
pub fn named_macro(
    name: &Ident,
    key: Key,
    visibility: &Visibility,
    cfgs: &[syn::Attribute],
    arms: TokenStream,
) -> TokenStream {
    let private = private();
    let hidden = key.name(name);
    let mut name = name.clone();
    name.set_span(generated(name.span()));
    let export =
        matches!(visibility, Visibility::Public(_)).then(|| quote!(#[macro_export] #[allow(non_local_definitions)]));
    let visibility = respanned(visibility);
    // See Note [Naming the run-time crate].
    let arms = through_alias(quote!(#arms ($($question:tt)*) => { #private::unannotated! { $($question)* } };));
    quote! {
        #(#cfgs)*
        #[doc(hidden)]
        #export
        macro_rules! #hidden { #arms }
        #(#cfgs)*
        #[doc(hidden)]
        #visibility use #hidden as #name;
    }
}
