//! The invisible groups that a `macro_rules!` macro puts around each `$expr` and `$ty` in what it gives us.
//!
//! rustc ignores them in a procedural macro's output, where `$sum * 2.0` would silently change its meaning.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use syn::Expr;

use super::generated;
use super::names::{FLOATLESS_TYPES, FLOATS};

/// Puts real parentheses where an invisible group decides precedence, and frees the name of a primitive type from one.
pub fn with_visible_groups(tokens: TokenStream) -> TokenStream {
    if !has_invisible_group(tokens.clone()) {
        return tokens;
    }
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let rewrite = |(at, token): (usize, &TokenTree)| {
        let TokenTree::Group(group) = token else { return token.clone() };
        let (mut delimiter, mut span, contents) =
            (group.delimiter(), group.span(), with_visible_groups(group.stream()));
        if delimiter == Delimiter::None {
            if let Ok(name) = syn::parse2(contents.clone())
                && (FLOATS.has(&name) || FLOATLESS_TYPES.has(&name))
            {
                return name.into();
            }
            if needs_parentheses(&contents, tokens[..at].last(), tokens.get(at + 1)) {
                (delimiter, span) = (Delimiter::Parenthesis, generated(span));
            }
        }
        let mut rewritten = Group::new(delimiter, contents);
        rewritten.set_span(span);
        rewritten.into()
    };
    tokens.iter().enumerate().map(rewrite).collect()
}

fn has_invisible_group(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => group.delimiter() == Delimiter::None || has_invisible_group(group.stream()),
        _ => false,
    })
}

fn needs_parentheses(contents: &TokenStream, before: Option<&TokenTree>, after: Option<&TokenTree>) -> bool {
    let is_operator = |token: Option<&TokenTree>| match token {
        Some(TokenTree::Punct(punct)) => !matches!(punct.as_char(), ',' | ';' | '#'),
        Some(TokenTree::Ident(word)) => word == "as" || word == "mut",
        _ => false,
    };
    let is_postfix = match after {
        Some(TokenTree::Punct(punct)) => matches!(punct.as_char(), '.' | '?'),
        Some(TokenTree::Group(group)) => matches!(group.delimiter(), Delimiter::Parenthesis | Delimiter::Bracket),
        _ => false,
    };
    match syn::parse2(contents.clone()) {
        Ok(Expr::Binary(_) | Expr::Cast(_) | Expr::Range(_) | Expr::Closure(_)) => {
            is_postfix || is_operator(before) || is_operator(after)
        }
        Ok(Expr::Unary(_) | Expr::Reference(_) | Expr::Field(_)) => is_postfix,
        // At the start of a statement these would end it.
        Ok(Expr::If(_) | Expr::Match(_) | Expr::Block(_) | Expr::Loop(_) | Expr::Unsafe(_)) => {
            is_operator(after) && !is_postfix && !matches!(before, Some(TokenTree::Ident(_) | TokenTree::Group(_)))
        }
        _ => false,
    }
}
