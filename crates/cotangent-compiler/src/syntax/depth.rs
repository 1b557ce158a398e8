//! Refuses code whose syntax tree is too deep for the passes that recurse on it, the parser among them.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

const MAX_NESTING: usize = 128;
const MAX_CHAIN: usize = 500;

/// The operations that a token is under, or over, within its own brackets.
#[derive(Default)]
struct Chain {
    terms: usize,
    /// Those of the current term.
    factors: usize,
}

/// Estimates the tree's depth from the tokens, without recursion.
pub fn check_depth(tokens: &TokenStream) -> syn::Result<()> {
    let mut pending = vec![(tokens.clone(), 0, 0)];
    while let Some((tokens, nesting, outer)) = pending.pop() {
        let (mut chain, mut previous) = (Chain::default(), None);
        for token in tokens {
            if starts_afresh(previous.as_ref(), &token) {
                chain = Chain::default();
            }
            match &token {
                TokenTree::Punct(sign) if sign.spacing() == Spacing::Joint && "=<>&|".contains(sign.as_char()) => {}
                TokenTree::Punct(sign) => match sign.as_char() {
                    '+' | '-' => chain = Chain { terms: chain.terms + 1, factors: 0 },
                    '#' | ':' | '\'' => {}
                    _ => chain.factors += 1,
                },
                TokenTree::Ident(word) if word == "else" => chain = Chain { terms: chain.terms + 1, factors: 0 },
                TokenTree::Ident(word) if word == "as" => chain.factors += 1,
                TokenTree::Group(group) if nesting == MAX_NESTING => {
                    let advice = format!(
                        "differentiated code can nest {MAX_NESTING} brackets deep; move a part into a `let` or a function"
                    );
                    return Err(syn::Error::new(group.span_open(), advice));
                }
                TokenTree::Group(group) => {
                    chain.factors += usize::from(matches!(previous, Some(TokenTree::Group(_))));
                    pending.push((group.stream(), nesting + 1, outer + chain.terms + chain.factors));
                }
                _ => {}
            }
            if outer + chain.terms + chain.factors > MAX_CHAIN {
                let advice =
                    format!("differentiated code can chain {MAX_CHAIN} operations; split this expression with `let`");
                return Err(syn::Error::new(token.span(), advice));
            }
            previous = Some(token);
        }
    }
    Ok(())
}

/// Whether `token` is the first of a statement, an item, an attribute, an arm or an element.
fn starts_afresh(previous: Option<&TokenTree>, token: &TokenTree) -> bool {
    let ends_block = matches!(previous, Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace);
    match (previous, token) {
        (Some(TokenTree::Punct(sign)), _) => matches!(sign.as_char(), ',' | ';' | '#'),
        (_, TokenTree::Punct(sign)) => sign.as_char() == '#',
        (_, TokenTree::Ident(word)) => ends_block && word != "else" && word != "as",
        _ => ends_block,
    }
}

#[cfg(test)]
mod tests {
    fn refusal(code: &str) -> String {
        let item = format!("fn f(x: f64) -> f64 {{ {code} }}").parse().unwrap();
        super::check_depth(&item).err().map(|error| error.to_string()).unwrap_or_default()
    }

    #[test]
    fn long_chains_and_deep_brackets_are_refused() {
        for link in [" + x", " * x", ".sin()", "[0]", " as f64", " && x"] {
            assert!(refusal(&format!("x{}", link.repeat(5000))).contains("can chain 500"), "{link}");
        }
        assert!(refusal(&format!("{} {{ x }}", "if c { x } else ".repeat(5000))).contains("can chain 500"));
        assert!(refusal(&format!("{}x{}", "(".repeat(200), ")".repeat(200))).contains("can nest 128"));
    }

    #[test]
    fn length_alone_is_not_depth() {
        for piece in ["let y = -x * x;", "if x > 0.0 { y += x }", "-1.0,", "#[doc = \"\"]"] {
            assert_eq!(refusal(&piece.repeat(5000)), "");
        }
        assert_eq!(refusal(&format!("x{}", " + 2.0 * x.sin() * x".repeat(400))), "");
    }
}
