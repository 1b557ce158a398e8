//! Macros that a unit calls to make items. Only rustc can expand them, so what they expand to becomes a unit of its own.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::Item;

use super::macro_definitions::map_expansions;
use super::types::last_name;
use crate::syntax::{is_punct, mentions, private};

/// Makes each macro among `items` that is called there, directly or by another, differentiate the items it makes.
pub fn cover(items: &mut [Item]) {
    let mut definitions = Vec::new();
    let mut callers = Vec::new();
    for item in items {
        let Item::Macro(item) = item else { continue };
        match item.ident {
            Some(_) => definitions.push(item),
            None => callers.push(last_name(&item.mac.path).to_token_stream()),
        }
    }
    let private = private();
    while let Some(caller) = callers.pop() {
        for definition in definitions.extract_if(.., |it| mentions(&caller, &|name| it.ident.as_ref() == Some(name))) {
            callers.push(definition.mac.tokens.clone());
            map_expansions(definition, |code| match makes_items(&code) {
                true => quote!(#private::differentiable_items! { #code }),
                false => code,
            });
        }
    }
}

/// Whether an expansion is items of a module with code in them, and neither statements nor the members of an impl.
fn makes_items(code: &TokenStream) -> bool {
    let words = outer_words(code.clone());
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
    let first = words.iter().find(|word| ["fn", "impl", "trait", "mod"].contains(&word.as_str()));
    let is_member = first.is_some_and(|word| word == "fn") && mentions(code, &|word| word == "self" || word == "Self");
    first.is_some() && !has(&["let"]) && !is_member
}

/// The identifiers that are in no brackets but those of a repetition.
fn outer_words(code: TokenStream) -> Vec<String> {
    let mut words = Vec::new();
    let mut after_dollar = false;
    for token in code {
        match &token {
            TokenTree::Ident(word) if !after_dollar => words.push(word.to_string()),
            TokenTree::Group(group) if after_dollar && group.delimiter() == Delimiter::Parenthesis => {
                words.extend(outer_words(group.stream()));
            }
            _ => {}
        }
        after_dollar = is_punct(Some(&token), '$');
    }
    words
}
