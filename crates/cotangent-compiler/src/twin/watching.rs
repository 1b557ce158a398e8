//! What a twin does so that `check_derivatives!` can name the user's lines. See Note [Watching].
//!
//! `#[track_caller]` gives the attribute's line for a call that starts or ends with a generated token, so the calls that
//! hold a hook get the user's spans at both ends.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Arm, BinOp, Expr, Pat, parse_quote};

use super::Rewriter;
use super::patterns::matches_floats;
use super::scope::{Binding, Scope};
use crate::syntax::names::is_capitalised;
use crate::syntax::visit_mut::{self, VisitMut};
use crate::syntax::{private, private_at};

pub fn place_of(operator: &BinOp) -> Span {
    operator.to_token_stream().into_iter().next().map_or_else(Span::call_site, |token| token.span())
}

/// Makes a rewritten operand start and end at its operator, unless it has the user's tokens at both ends already.
pub fn keep_line(operand: &mut Expr, operator: &BinOp) {
    let has_users_ends = matches!(operand, Expr::Binary(_) | Expr::Paren(_) | Expr::Path(_) | Expr::Lit(_));
    if !matches!(operator, BinOp::And(_) | BinOp::Or(_)) && !has_users_ends {
        let span = place_of(operator);
        let expr = Box::new(std::mem::replace(operand, Expr::PLACEHOLDER));
        *operand = Expr::Paren(syn::ExprParen { attrs: Vec::new(), paren_token: syn::token::Paren(span), expr });
    }
}

/// The same for the right side of `/=` and its kin, where rustc would call parentheses needless.
pub fn keep_assigned_line(operand: &mut Expr, operator: &BinOp) {
    let has_hook = matches!(operator, BinOp::MulAssign(_) | BinOp::DivAssign(_) | BinOp::RemAssign(_));
    if has_hook && matches!(operand, Expr::Verbatim(_)) {
        let identity = quote_spanned!(place_of(operator)=> ::core::convert::identity(#operand));
        *operand = Expr::Verbatim(identity);
    }
}

/// The constants and bounds of a pattern for one float.
fn bounds(pattern: &Pat, scope: &Scope) -> Option<Vec<TokenStream>> {
    match pattern {
        Pat::Or(choice) => {
            choice.cases.iter().map(|case| bounds(case, scope)).collect::<Option<Vec<_>>>().map(|cases| cases.concat())
        }
        _ if !matches_floats(pattern, scope) => None,
        Pat::Range(range) => Some(range.start.iter().chain(&range.end).map(ToTokens::to_token_stream).collect()),
        _ => Some(vec![pattern.to_token_stream()]),
    }
}

/// Binds each float that a pattern tests, and collects the calls that show them to the watcher.
struct Floats<'a> {
    scope: &'a Scope,
    notes: &'a mut Vec<TokenStream>,
}

impl VisitMut for Floats<'_> {
    fn visit_pat_mut(&mut self, pattern: &mut Pat) {
        match (bounds(pattern, self.scope), &*pattern) {
            (Some(bounds), _) => {
                let span = pattern.span();
                let (private, name) = (private_at(span), format_ident!("__float{}", self.notes.len()));
                self.notes.push(quote_spanned!(span=> #private::watch::matched(&#name, &[#(#bounds),*])));
                *pattern = parse_quote!(#name @ (#pattern));
            }
            // Every alternative would have to bind the same names, and a variable may borrow the whole mutably.
            (None, Pat::Or(_) | Pat::Ident(_)) => {}
            (None, _) => visit_mut::visit_pat_mut(self, pattern),
        }
    }

    fn visit_expr_mut(&mut self, _: &mut Expr) {}
}

/// Takes the variables out of a pattern.
struct Unbound;

impl VisitMut for Unbound {
    fn visit_pat_mut(&mut self, pattern: &mut Pat) {
        visit_mut::visit_pat_mut(self, pattern);
        match pattern {
            Pat::Ident(syn::PatIdent { subpat: Some((_, inner)), .. }) => *pattern = (**inner).clone(),
            Pat::Ident(name) if !is_capitalised(&name.ident) => *pattern = parse_quote!(_),
            Pat::Struct(record) => {
                record.fields.iter_mut().for_each(|field| field.colon_token = Some(Default::default()))
            }
            _ => {}
        }
    }
}

impl Rewriter {
    /// Arms that match where `pattern` matches a float, tell the watcher in their guard, and are never taken.
    pub(super) fn watching_patterns(&mut self, pattern: &Pat) -> Vec<Arm> {
        match pattern {
            Pat::Guard(guarded) => return self.watching_patterns(&guarded.pat),
            Pat::Or(choice) if bounds(pattern, &self.scope).is_none() => {
                return choice.cases.iter().flat_map(|case| self.watching_patterns(case)).collect();
            }
            _ => {}
        }
        let (mut pattern, mut notes) = (pattern.clone(), Vec::new());
        Unbound.visit_pat_mut(&mut pattern);
        Floats { scope: &self.scope, notes: &mut notes }.visit_pat_mut(&mut pattern);
        if notes.is_empty() {
            return Vec::new();
        }
        self.scoped(|this| this.refutable(&mut pattern, Binding::Part));
        vec![parse_quote!(#pattern if #(#notes)||* => ::core::unreachable!(),)]
    }

    /// Those arms for a whole `match`, each with the position of the arm that it goes before.
    pub(super) fn watching_arms(&mut self, arms: &[Arm]) -> Vec<(usize, Arm)> {
        let mut watchers = Vec::new();
        for (position, arm) in arms.iter().enumerate().filter(|(_, arm)| arm.attrs.is_empty()) {
            watchers.extend(self.watching_patterns(&arm.pat).into_iter().map(|watcher| (position, watcher)));
        }
        watchers
    }

    /// Binds the floats that the `let`s of a condition test, and gives the calls to make where it holds.
    pub(super) fn watch_condition(&self, condition: &mut Expr) -> Vec<TokenStream> {
        let (mut notes, mut pending) = (Vec::new(), vec![condition]);
        while let Some(condition) = pending.pop() {
            match condition {
                Expr::Let(test) => Floats { scope: &self.scope, notes: &mut notes }.visit_pat_mut(&mut test.pat),
                Expr::Binary(both) => pending.extend([&mut *both.left, &mut *both.right]),
                _ => {}
            }
        }
        notes
    }

    /// The plain operand of a cast to an integer, whose `as` is at `span`.
    pub(super) fn truncated(&self, twin: impl ToTokens, span: Span) -> TokenStream {
        let (private, mode, call) = (private(), &self.mode, quote_spanned!(span=> truncated()));
        quote!(#private::Lowering(#twin).in_mode::<#mode>().#call)
    }
}
