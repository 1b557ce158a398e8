//! The twins of `macro_rules!` definitions.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::{ItemMacro, Lit, Macro};

use super::Rewriter;
use super::constants::is_float_literal;
use crate::syntax::names::FLOATS;
use crate::syntax::{cfgs, is_punct, mentions, private, regroup};

impl Rewriter {
    /// Rewrites what each rule of a `macro_rules!` expands to.
    pub(super) fn macro_definition(&mut self, definition: &mut ItemMacro) {
        map_expansions(definition, |code| self.expansion(code));
    }

    /// With `$name` disguised as a variable an expansion usually parses. Failing that, only its floats are rewritten.
    fn expansion(&mut self, tokens: TokenStream) -> TokenStream {
        let twin = disguise(tokens.clone(), false).and_then(|code| self.statements(code));
        twin.map_or_else(|| self.floats(tokens), reveal)
    }

    /// Rewrites a disguised `$(..)*`.
    pub(super) fn repetition(&mut self, call: &mut Macro) {
        let mut tokens = call.tokens.clone().into_iter();
        if let Some(TokenTree::Group(repeated)) = tokens.next() {
            let twin = self.statements(repeated.stream()).unwrap_or_else(|| self.floats(repeated.stream()));
            call.tokens = std::iter::once(regroup(&repeated, twin)).chain(tokens).collect();
        }
    }

    fn statements(&mut self, disguised: TokenStream) -> Option<TokenStream> {
        let stmts = syn::Block::parse_within.parse2(disguised).ok()?;
        if stmts.iter().any(|statement| matches!(statement, syn::Stmt::Item(_))) {
            return None;
        }
        let mut block = syn::Block { brace_token: Default::default(), stmts };
        let outer = std::mem::replace(&mut self.in_unknown_macro, true);
        self.block(&mut block);
        self.in_unknown_macro = outer;
        let statements = block.stmts;
        Some(quote!(#(#statements)*))
    }

    fn floats(&self, tokens: TokenStream) -> TokenStream {
        let (private, hint) = (private(), self.hint());
        let tokens: Vec<_> = tokens.into_iter().collect();
        let rewrite = |(index, token): (usize, &TokenTree)| {
            let (before, after) = (index.checked_sub(1).map(|index| &tokens[index]), tokens.get(index + 1));
            let follows_as = matches!(before, Some(TokenTree::Ident(word)) if word == "as");
            match token {
                TokenTree::Group(group) => regroup(group, self.floats(group.stream())).into_token_stream(),
                TokenTree::Literal(literal)
                    if is_float_literal(&Lit::new(literal.clone())) && !is_punct(before, '.') =>
                {
                    quote!(#private::literal(#hint, #literal))
                }
                TokenTree::Ident(float) if FLOATS.has(float) && !follows_as && !is_punct(after, ':') => {
                    self.number_type(float)
                }
                token => token.to_token_stream(),
            }
        };
        tokens.iter().enumerate().map(rewrite).collect()
    }

    /// Twins of the macros in sight that `body` calls, directly or through each other.
    pub(super) fn macros_used_by(&mut self, body: &dyn ToTokens) -> Vec<ItemMacro> {
        let scope = self.scope.clone();
        let mut used: Vec<&ItemMacro> = Vec::new();
        let mut pending = if scope.macros().next().is_some() { vec![body.to_token_stream()] } else { Vec::new() };
        while let Some(code) = pending.pop() {
            for definition in scope.macros().filter_map(|definition| scope.macro_named(definition.ident.as_ref()?)) {
                let is_new = !used.iter().any(|known| known.ident == definition.ident);
                if is_new && mentions(&code, &|name| definition.ident.as_ref() == Some(name)) {
                    used.push(definition);
                    pending.push(definition.mac.tokens.clone());
                }
            }
        }
        let twin = |definition: &ItemMacro| {
            let mut twin = ItemMacro { attrs: cfgs(&definition.attrs), ..definition.clone() };
            self.macro_definition(&mut twin);
            twin
        };
        used.into_iter().map(twin).collect()
    }
}

/// Changes what each rule of a `macro_rules!` expands to.
pub fn map_expansions(definition: &mut ItemMacro, mut change: impl FnMut(TokenStream) -> TokenStream) {
    let mut after_arrow = false;
    let rewrite = |token: TokenTree| {
        let is_expansion = std::mem::replace(&mut after_arrow, is_punct(Some(&token), '>'));
        match token {
            TokenTree::Group(group) if is_expansion => regroup(&group, change(group.stream())),
            token => token,
        }
    };
    definition.mac.tokens = definition.mac.tokens.clone().into_iter().map(rewrite).collect();
}

/// `$(..),*` is disguised as `__repetition! { (..),* }`.
pub const REPETITION: &str = "__repetition";

const METAVARIABLE: &str = "__metavariable_";

/// Whether `name` is a disguised `$name`, about which nothing can be asked.
pub fn is_metavariable(name: &syn::Ident) -> bool {
    name.to_string().starts_with(METAVARIABLE)
}

/// Turns each `$name` into one identifier, and each repetition into a macro call. That takes the repetition to be of
/// statements, or else `in_list`: among the elements of an array or the arguments of a macro.
fn disguise(tokens: TokenStream, in_list: bool) -> Option<TokenStream> {
    let mut tokens = tokens.into_iter();
    let mut disguised: Vec<TokenTree> = Vec::new();
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Punct(dollar) if dollar.as_char() == '$' => match tokens.next()? {
                TokenTree::Ident(name) if name != "crate" => {
                    disguised.push(quote::format_ident!("{METAVARIABLE}{}", name, span = name.span()).into());
                }
                TokenTree::Group(group) => {
                    let mut ending = vec![tokens.next()?];
                    if in_list && is_punct(ending.last(), ',') {
                        ending.push(tokens.next()?);
                    } else if !is_punct(group.stream().into_iter().last().as_ref(), ';') {
                        return None;
                    }
                    let name = syn::Ident::new(REPETITION, group.span());
                    let repeated = regroup(&group, disguise(group.stream(), false)?);
                    disguised.extend(quote!(#name! { #repeated #(#ending)* }));
                }
                _ => return None,
            },
            TokenTree::Group(group) => {
                let is_list = group.delimiter() == Delimiter::Bracket || is_punct(disguised.last(), '!');
                disguised.push(regroup(&group, disguise(group.stream(), is_list)?));
            }
            token => disguised.push(token),
        }
    }
    Some(disguised.into_iter().collect())
}

/// Undoes [`disguise`].
fn reveal(tokens: TokenStream) -> TokenStream {
    let mut tokens = tokens.into_iter();
    let mut revealed = TokenStream::new();
    while let Some(token) = tokens.next() {
        revealed.extend(match token {
            TokenTree::Ident(name) if name == REPETITION => match tokens.nth(1) {
                Some(TokenTree::Group(call)) => quote!($).into_iter().chain(reveal(call.stream())).collect(),
                other => quote!(#other),
            },
            TokenTree::Ident(name) if is_metavariable(&name) => {
                let name = syn::Ident::new(&name.to_string()[METAVARIABLE.len()..], name.span());
                quote!($#name)
            }
            TokenTree::Group(group) => regroup(&group, reveal(group.stream())).into(),
            token => token.into(),
        });
    }
    revealed
}
