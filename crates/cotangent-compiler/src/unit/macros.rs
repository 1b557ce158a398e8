//! Expands the unit's own macros, and parses the arguments of those of std that the compiler knows.
//!
//! `vec![a; n]` becomes a call of the empty macro `vec![]` with the argument `[a; n]`, and `assert!(c, "..")` a call of
//! `assert!()`. Every later walk over a body then sees those arguments as it sees any expression.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Expr, Macro, Stmt};

use super::hygiene::{Bindings, Definitions, Unmarker, unmarked};
use super::{Decline, Sure, decline, last_name};
use crate::syntax::mentions;
use crate::syntax::visit::Visit;
use crate::syntax::visit_mut::{self, VisitMut};

/// How deep expressions may nest. Each term of a long sum is one level.
pub(crate) const NESTING_LIMIT: usize = 256;

/// How many tokens the calls of users' macros in one function may be given, each call counting for one more.
const EXPANSION_LIMIT: usize = 100_000;

const KNOWN: &[&str] = &[
    "assert",
    "assert_eq",
    "assert_ne",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "eprint",
    "eprintln",
    "matches",
    "panic",
    "print",
    "println",
    "todo",
    "unimplemented",
    "unreachable",
    "vec",
];

pub(super) fn expand(signature: &syn::Signature, body: &mut syn::Block, definitions: &Definitions) -> Sure<()> {
    let mut bound = Bindings::default();
    bound.visit_signature(signature);
    let (definitions, variables) = (definitions.clone(), bound.0.keys().cloned().collect());
    let mut expander = Expander { definitions, variables, ..Expander::default() };
    expander.visit_block_mut(body);
    if expander.doubt.is_some() || expander.expansions.is_empty() {
        return expander.doubt.map_or(Ok(()), Err);
    }
    bound.visit_block(body);
    let mut unmarker = Unmarker { bound, sees: &expander.expansions, doubt: None };
    unmarker.visit_block_mut(body);
    unmarker
        .doubt
        .map_or(Ok(()), |name| decline(name.span(), format!("it is not certain which `{name}` a macro means")))
}

/// The macro and its arguments, if `call` is one that was expanded.
pub(crate) fn expanded(call: &syn::ExprCall) -> Option<(&Macro, Vec<&Expr>)> {
    let Expr::Macro(callee) = &*call.func else { return None };
    Some((&callee.mac, call.args.iter().collect()))
}

/// The invocation that `call` was expanded from.
pub(crate) fn restored(call: &syn::ExprCall) -> Option<Expr> {
    let (Macro { path, .. }, arguments) = expanded(call)?;
    Some(Expr::Verbatim(match last_name(path).as_str() {
        "vec" => quote!(#path ! #(#arguments)*),
        "matches" => quote!((#(#arguments)*)),
        _ => quote!(#path!(#(#arguments),*)),
    }))
}

#[derive(Default)]
struct Expander {
    depth: usize,
    definitions: Definitions,
    /// The parameters, and what the `let`s of the blocks around have bound so far.
    variables: Vec<String>,
    /// For each call of a user's macro, the variables beside its definition. See Note [Marked names].
    expansions: Vec<Vec<String>>,
    work: usize,
    doubt: Option<Decline>,
}

fn as_call(attrs: Vec<syn::Attribute>, mac: &Macro) -> Sure<syn::ExprCall> {
    let (name, tokens, path) = (last_name(&mac.path), &mac.tokens, &mac.path.segments);
    let is_std = path.len() == 1
        || path.len() == 2 && ["std", "core", "alloc"].iter().any(|&root| unmarked(&path[0].ident.to_string()) == root);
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

    /// What a call of one of the unit's macros expands to, or `None` for any other.
    fn users(&mut self, call: &syn::ExprMacro) -> Option<Sure<Expr>> {
        let (written, name) = (call.mac.path.get_ident()?, last_name(&call.mac.path));
        let definition = self.definitions.find(written).filter(|_| !KNOWN.contains(&name.as_str()))?;
        self.work += 1 + size(call.mac.tokens.clone());
        let is_followed = self.work <= EXPANSION_LIMIT && call.attrs.is_empty() && self.doubt.is_none();
        let number = self.expansions.len();
        let expansion = is_followed.then(|| self.definitions.expand(definition, call.mac.tokens.clone(), number).ok());
        self.expansions.push(definition.sees.clone());
        let doubt = || Decline::new(written.span(), format!("this call of the macro `{name}!` cannot be followed"));
        Some(expansion.flatten().ok_or_else(doubt))
    }
}

fn size(tokens: TokenStream) -> usize {
    let inside = |token| if let proc_macro2::TokenTree::Group(group) = token { size(group.stream()) } else { 0 };
    tokens.into_iter().map(|token| 1 + inside(token)).sum()
}

impl VisitMut for Expander {
    /// A definition is dropped once its calls are expanded, unless it may hide one of std's.
    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        let (outer, variables) = (self.definitions.0.len(), self.variables.len());
        block.stmts.retain_mut(|statement| {
            if let Stmt::Item(item @ syn::Item::Macro(syn::ItemMacro { ident: Some(name), mac, .. })) = &*statement
                && mac.path.is_ident("macro_rules")
                && !KNOWN.contains(&super::identifier(name).as_str())
            {
                self.definitions.meet(item, &self.variables);
                return false;
            }
            self.visit_stmt_mut(statement);
            match statement {
                Stmt::Local(local) => {
                    let mut bound = Bindings::default();
                    bound.visit_pat(&local.pat);
                    self.variables.extend(bound.0.into_keys());
                }
                // The audit copies the item, to where the definition may be missing.
                Stmt::Item(item) if mentions(&*item, &|word| self.definitions.find(word).is_some()) => {
                    self.fail(Decline::new(item.span(), "an item among the statements calls one of the unit's macros"));
                }
                Stmt::Item(item) => self.definitions.meet(item, &self.variables),
                _ => {}
            }
            true
        });
        self.definitions.0.truncate(outer);
        self.variables.truncate(variables);
    }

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
            Expr::Macro(call) if let Some(expansion) = self.users(call) => match expansion {
                Ok(expansion) => {
                    *expr = expansion;
                    self.visit_expr_mut(expr);
                }
                Err(decline) => self.fail(decline),
            },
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
