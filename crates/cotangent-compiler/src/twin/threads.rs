//! Calls that reach other threads: rayon's iterators, and closures that are handed to `spawn` and its kin.

use quote::{quote, quote_spanned};
use syn::{Expr, ExprCall, ExprClosure, ExprMethodCall, Ident, Stmt};

use super::Rewriter;
use super::constants::unparenthesised;
use super::types::last_name;
use crate::syntax::names::{PARALLEL_SOURCES, THREAD_STARTERS};
use crate::syntax::{generated, mentions, private, private_at};

fn starts_loop(method: &Ident) -> bool {
    PARALLEL_SOURCES.has(method) || method == "par_bridge"
}

pub fn may_use_threads(closure: &ExprClosure) -> bool {
    mentions(closure, &|name| starts_loop(name) || THREAD_STARTERS.has(name))
}

impl Rewriter {
    /// A rewritten call that starts a parallel iterator, with the probe that lets it record on the tape.
    pub(super) fn parallel_source(&self, call: &ExprMethodCall) -> Option<Expr> {
        if !starts_loop(&call.method) {
            return None;
        }
        let span = generated(call.method.span());
        let (private, mode, mut call) = (private_at(span), &self.mode, call.clone());
        if call.method == "par_bridge" {
            let items = unparenthesised(&call.receiver);
            *call.receiver = Expr::Verbatim(quote_spanned!(span=> #private::Source(#items).__bridged::<#mode>().0));
            return Some(Expr::MethodCall(call));
        }
        if let range @ Expr::Range(_) = unparenthesised(&call.receiver) {
            *call.receiver = Expr::Verbatim(quote_spanned!(span=> #private::Source(#range).__counted().0));
        }
        let source = quote_spanned!(span=> #private::Source(#call).__indexed::<#mode>().__unindexed::<#mode>().0);
        Some(Expr::Verbatim(source))
    }

    pub(super) fn guard_threads_of_function(&self, call: &mut ExprCall) {
        let Expr::Path(callee) = &*call.func else { return };
        let path = self.scope.in_full(&callee.path);
        // The closure of std's `scope` stays on its thread, and that of rayon's does not.
        if THREAD_STARTERS.has(last_name(&path)) || path.segments[0].ident == "rayon" {
            call.args.iter_mut().for_each(|argument| self.guard(argument));
        }
    }

    pub(super) fn guard_threads_of_method(&self, call: &mut ExprMethodCall) {
        if THREAD_STARTERS.has(&call.method) {
            call.args.iter_mut().for_each(|argument| self.guard(argument));
        }
    }

    /// Makes a closure say that it is away from its derivative call. This comes before rewriting, because a closure that
    /// mentions no twin runs as it was written.
    fn guard(&self, argument: &mut Expr) {
        let Expr::Closure(closure) = argument else { return };
        let (private, mode) = (private(), &self.mode);
        let guard = quote!(let __stray = #private::Stray::enter::<#mode>());
        let body = std::mem::replace(&mut *closure.body, Expr::Verbatim(Default::default()));
        let stmts = vec![Stmt::Expr(Expr::Verbatim(guard), Some(Default::default())), Stmt::Expr(body, None)];
        let block = syn::Block { brace_token: Default::default(), stmts };
        *closure.body = Expr::Block(syn::ExprBlock { attrs: Vec::new(), label: None, block });
    }
}
