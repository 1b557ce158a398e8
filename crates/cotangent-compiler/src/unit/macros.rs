//! Parses the arguments of the macros of std that the compiler knows.
//!
//! `vec![a; n]` becomes a call of the empty macro `vec![]` with the argument `[a; n]`, and `assert!(c, "..")` a call of
//! `assert!()`. Every later walk over a body then sees those arguments as it sees any expression.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Macro, Stmt};

use super::{Decline, Sure, decline};

/// How deep expressions may nest. Each term of a long sum is one level.
pub(crate) const NESTING_LIMIT: usize = 256;

const KNOWN: &[&str] = &[
    "assert",
    "assert_eq",
    "assert_ne",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "matches",
    "panic",
    "todo",
    "unimplemented",
    "unreachable",
    "vec",
];

pub(super) fn expand(body: &mut syn::Block) -> Sure<()> {
    let mut expander = Expander { depth: 0, doubt: None };
    expander.visit_block_mut(body);
    expander.doubt.map_or(Ok(()), Err)
}

/// The macro and its arguments, if `call` is one that was expanded.
pub(crate) fn expanded(call: &syn::ExprCall) -> Option<(&Macro, Vec<&Expr>)> {
    let Expr::Macro(callee) = &*call.func else { return None };
    Some((&callee.mac, call.args.iter().collect()))
}

/// The invocation that `call` was expanded from.
pub(crate) fn restored(call: &syn::ExprCall) -> Option<Expr> {
    let (Macro { path, .. }, arguments) = expanded(call)?;
    Some(Expr::Verbatim(match name(path).as_str() {
        "vec" => quote!(#path ! #(#arguments)*),
        "matches" => quote!((#(#arguments)*)),
        _ => quote!(#path!(#(#arguments),*)),
    }))
}

pub(crate) fn name(path: &syn::Path) -> String {
    path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default()
}

struct Expander {
    depth: usize,
    doubt: Option<Decline>,
}

fn as_call(attrs: Vec<syn::Attribute>, mac: &Macro) -> Sure<syn::ExprCall> {
    let (name, tokens, path) = (name(&mac.path), &mac.tokens, &mac.path.segments);
    let is_std =
        path.len() == 1 || path.len() == 2 && ["std", "core", "alloc"].iter().any(|root| path[0].ident == root);
    if !is_std || !KNOWN.contains(&name.as_str()) {
        return decline(mac.path.span(), format!("the macro `{name}!` is not known"));
    }
    let args = match name.as_str() {
        "vec" => syn::parse2::<Expr>(quote!([#tokens])).map(|array| [array].into_iter().collect()),
        "matches" => mac.parse_body_with(as_match).map(|choice| [choice].into_iter().collect()),
        _ => mac.parse_body_with(Punctuated::parse_terminated),
    };
    let args =
        args.map_err(|_| Decline::new(mac.path.span(), format!("these are not the arguments of std's `{name}!`")))?;
    let mac = Macro { tokens: TokenStream::new(), ..mac.clone() };
    let func = Box::new(Expr::Macro(syn::ExprMacro { attrs: Vec::new(), mac }));
    Ok(syn::ExprCall { attrs, func, paren_token: Default::default(), args })
}

fn as_match(input: syn::parse::ParseStream) -> syn::Result<Expr> {
    let (value, _): (Expr, syn::Token![,]) = (input.parse()?, input.parse()?);
    let pattern = syn::Pat::parse_multi_with_leading_vert(input)?;
    let guard = input.parse::<Option<syn::Token![if]>>()?.map(|_| input.parse::<Expr>()).transpose()?.into_iter();
    input.parse::<Option<syn::Token![,]>>()?;
    syn::parse2(quote!(match (#value) { #pattern #(if #guard)* => true, _ => false }))
}

impl Expander {
    fn fail(&mut self, decline: Decline) {
        self.doubt.get_or_insert(decline);
    }
}

impl VisitMut for Expander {
    fn visit_stmt_mut(&mut self, statement: &mut Stmt) {
        match statement {
            Stmt::Macro(syn::StmtMacro { attrs, mac, semi_token }) => {
                let call = Expr::Macro(syn::ExprMacro { attrs: attrs.clone(), mac: mac.clone() });
                *statement = Stmt::Expr(call, *semi_token);
            }
            Stmt::Item(item @ (syn::Item::Macro(_) | syn::Item::Verbatim(_) | syn::Item::ForeignMod(_))) => {
                let first = item.to_token_stream().into_iter().next().map_or(Span::call_site(), |token| token.span());
                self.fail(Decline::new(first, "a macro or an extern block among the statements may declare any name"));
            }
            Stmt::Item(syn::Item::Fn(function)) if crate::autodiff::is_asked_for(&function.attrs) => {
                self.fail(Decline::new(
                    function.sig.ident.span(),
                    "an attribute among the statements declares a function",
                ));
            }
            _ => {}
        }
        if !matches!(statement, Stmt::Item(_)) {
            visit_mut::visit_stmt_mut(self, statement);
        }
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if self.depth == NESTING_LIMIT {
            return self.fail(Decline::new(Span::call_site(), format!("expressions nest over {NESTING_LIMIT} deep")));
        }
        self.depth += 1;
        match expr {
            Expr::Macro(call) => match as_call(call.attrs.clone(), &call.mac) {
                Ok(mut call) => {
                    call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
                    *expr = Expr::Call(call);
                }
                Err(decline) => self.fail(decline),
            },
            _ => visit_mut::visit_expr_mut(self, expr),
        }
        self.depth -= 1;
    }
}
