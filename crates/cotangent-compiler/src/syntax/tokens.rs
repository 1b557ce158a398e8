//! Searching, substituting and naming, on bare tokens.
//!
//! Note [One copy of a walk]: every user's cold build compiles this crate, and a generic function once for each closure
//! and type that it is given. So a walk with many callers takes a `dyn` callback, and only its conversion is generic.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Mutex, PoisonError};

use proc_macro2::{Group, Ident, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};

/// Clippy has seen the original, and would only repeat itself or object to the rewriting.
pub fn without_clippy() -> TokenStream {
    quote!(#[allow(clippy::all, clippy::pedantic, clippy::nursery)])
}

/// A number that no other item in the program has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key(pub u64);

impl Key {
    /// A macro can expand one piece of source twice, so the key counts the earlier items of this name and place.
    pub fn of(name: &Ident) -> Self {
        static SEEN: Mutex<BTreeMap<u64, u64>> = Mutex::new(BTreeMap::new());
        let hasher = BuildHasherDefault::<DefaultHasher>::new();
        let package = ["CARGO_PKG_NAME", "CARGO_PKG_VERSION", "CARGO_CRATE_NAME"].map(std::env::var_os);
        let place = hasher.hash_one((package, name.span().file(), name.to_string()));
        let mut seen = SEEN.lock().unwrap_or_else(PoisonError::into_inner);
        let earlier = seen.entry(place).and_modify(|count| *count += 1).or_default();
        Key(hasher.hash_one((place, *earlier)))
    }

    /// A name that starts with `stem` and belongs to this key's item.
    pub fn name(self, stem: impl quote::IdentFragment) -> Ident {
        format_ident!("__{}_{:x}", stem, self.0, span = Span::call_site())
    }
}

impl ToTokens for Key {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        Literal::u64_unsuffixed(self.0).to_tokens(tokens);
    }
}

/// A span that errors show at `place`, but that lints know for a macro's.
pub fn generated(place: Span) -> Span {
    Span::call_site().located_at(place)
}

fn with_spans(tokens: TokenStream, change: &dyn Fn(Span) -> Span) -> TokenStream {
    let respan = |mut token: TokenTree| {
        if let TokenTree::Group(group) = &token {
            token = regroup(group, with_spans(group.stream(), change));
        }
        token.set_span(change(token.span()));
        token
    };
    tokens.into_iter().map(respan).collect()
}

/// `tokens` with [`generated`] spans. They must mention no variable, since its span says which one it is.
pub fn respanned(tokens: impl ToTokens) -> TokenStream {
    with_spans(tokens.into_token_stream(), &generated)
}

/// Generated `tokens`, with errors in them shown at `place`.
pub fn located(tokens: TokenStream, place: Span) -> TokenStream {
    with_spans(tokens, &|_| place)
}

/// One of a row of generated variables.
pub fn numbered(stem: &str, position: usize) -> Ident {
    format_ident!("__{stem}{position}")
}

/// The whole row.
pub fn row(stem: &str, count: usize) -> Vec<Ident> {
    (0..count).map(|position| numbered(stem, position)).collect()
}

pub fn one_or_tuple(items: impl IntoIterator<Item = impl ToTokens>) -> TokenStream {
    let items = Vec::from_iter(items);
    if let [item] = &items[..] { quote!(#item) } else { quote!((#(#items),*)) }
}

/// `group` with other contents.
pub fn regroup(group: &Group, tokens: TokenStream) -> TokenTree {
    let mut regrouped = Group::new(group.delimiter(), tokens);
    regrouped.set_span(group.span());
    regrouped.into()
}

pub fn is_punct(token: Option<&TokenTree>, wanted: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == wanted)
}

/// Whether the tokens `after` a name start with `::`.
pub fn continues_path(after: &[TokenTree]) -> bool {
    is_punct(after.first(), ':') && is_punct(after.get(1), ':')
}

pub fn mentions(tokens: impl ToTokens, is_wanted: &dyn Fn(&Ident) -> bool) -> bool {
    stream_mentions(tokens.into_token_stream(), is_wanted)
}

fn stream_mentions(tokens: TokenStream, is_wanted: &dyn Fn(&Ident) -> bool) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => is_wanted(&ident),
        TokenTree::Group(group) => mentions(group.stream(), is_wanted),
        _ => false,
    })
}

/// The same, with the tokens after each identifier.
pub fn mentions_before(tokens: &dyn ToTokens, is_wanted: &dyn Fn(&Ident, &[TokenTree]) -> bool) -> bool {
    let tokens = Vec::from_iter(tokens.to_token_stream());
    tokens.iter().enumerate().any(|(index, token)| match token {
        TokenTree::Ident(ident) => is_wanted(ident, &tokens[index + 1..]),
        TokenTree::Group(group) => mentions_before(&group.stream(), is_wanted),
        _ => false,
    })
}

type Replacement<'a> = dyn Fn(&Ident, &[TokenTree]) -> Option<TokenStream> + 'a;

/// Replaces each identifier for which `replacement`, given it and the tokens after it, has an answer.
pub fn substitute(tokens: impl ToTokens, replacement: &Replacement) -> TokenStream {
    substitute_in_stream(tokens.into_token_stream(), replacement)
}

fn substitute_in_stream(tokens: TokenStream, replacement: &Replacement) -> TokenStream {
    let tokens = Vec::from_iter(tokens);
    let replace = |(index, token): (usize, &TokenTree)| match token {
        TokenTree::Ident(ident) => replacement(ident, &tokens[index + 1..]).unwrap_or_else(|| ident.to_token_stream()),
        TokenTree::Group(group) => regroup(group, substitute(group.stream(), replacement)).into(),
        _ => token.to_token_stream(),
    };
    tokens.iter().enumerate().map(replace).collect()
}
