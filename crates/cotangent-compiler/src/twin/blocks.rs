//! Blocks, statements and closures.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Block, Expr, ExprClosure, Item, Local, Pat, ReturnType, Stmt};

use super::Rewriter;
use super::constants::{base, variable};
use super::lu::{is_lu, is_only_solved_with};
use super::plain_locals::simple_bindings;
use super::scope::Binding;
use super::setters::may_set_param;
use super::types::last_name;
use crate::syntax::names::{OPEN_RESULTS, text};
use crate::syntax::{private, with_arguments};

/// Whether the type of `expr` may come only from a later use.
pub fn is_open(expr: &Expr) -> bool {
    match expr {
        Expr::MethodCall(call) => is_open_call(call),
        Expr::Call(call) => matches!(&*call.func, Expr::Path(callee) if OPEN_RESULTS.has(last_name(&callee.path))),
        Expr::Try(syn::ExprTry { expr, .. }) | Expr::Paren(syn::ExprParen { expr, .. }) => is_open(expr),
        Expr::Tuple(tuple) => tuple.elems.iter().any(is_open),
        _ => false,
    }
}

pub fn is_open_call(call: &syn::ExprMethodCall) -> bool {
    let unwraps = call.method == "unwrap" || call.method == "expect";
    if unwraps { is_open(&call.receiver) } else { OPEN_RESULTS.has(&call.method) && call.turbofish.is_none() }
}

/// The attributes that stand before an expression statement.
fn leading_attributes(expr: &Expr) -> Vec<syn::Attribute> {
    use syn::Expr::*;
    macro_rules! of {
        ($($Kind:ident)*) => {
            match expr {
                $($Kind(inner) => inner.attrs.clone(),)*
                _ => Vec::new(),
            }
        };
    }
    let own = of!(Assign Binary Block Break Call Continue ForLoop If Loop Macro Match MethodCall Path Return Try Unary Unsafe While Field Index);
    match expr {
        Assign(syn::ExprAssign { left, .. }) | Binary(syn::ExprBinary { left, .. }) if own.is_empty() => {
            leading_attributes(left)
        }
        _ => own,
    }
}

impl Rewriter {
    pub(super) fn block(&mut self, block: &mut Block) {
        // The closure of a call macro never runs as written, so its twin has the only copy.
        let refusals = self.captures.is_none().then(|| super::state::refusals(block));
        let is_item = |statement: &mut Stmt| matches!(statement, Stmt::Item(item) if !matches!(item, Item::Macro(_)));
        let items = block.stmts.extract_if(.., is_item).filter_map(|statement| match statement {
            Stmt::Item(item) => Some(item),
            _ => None,
        });
        let items: Vec<_> = items.collect();
        let definitions = block.stmts.iter().filter_map(|statement| match statement {
            Stmt::Item(definition) => Some(definition),
            _ => None,
        });
        let inner = self.scope.for_block(items.iter().chain(definitions));
        let outer_scope = std::mem::replace(&mut self.scope, inner);
        let outer_questions = (!items.is_empty()).then(|| self.open_scope());
        self.scoped(|this| {
            let mut rest = &mut block.stmts[..];
            while let Some(statement) = rest.split_off_first_mut() {
                this.statement(statement, rest);
            }
        });
        if let Some(outer) = outer_questions {
            let (items, statements) = (super::unit::expand_nested(items, &self.scope), &block.stmts);
            let contents = self.close_scope(outer, items, quote!(#(#statements)*));
            block.stmts = vec![Stmt::Expr(Expr::Verbatim(contents), None)];
        }
        if let Some(errors) = refusals.filter(|errors| !errors.is_empty()) {
            block.stmts.insert(0, Stmt::Item(Item::Verbatim(errors)));
        }
        self.scope = outer_scope;
    }

    fn statement(&mut self, statement: &mut Stmt, rest: &[Stmt]) {
        match statement {
            Stmt::Local(local) => self.configured(&local.attrs.clone(), |this| this.local(local, rest)),
            Stmt::Macro(call) => self.configured(&call.attrs, |this| this.macro_call(&mut call.mac)),
            Stmt::Item(Item::Macro(definition)) if definition.ident.is_some() => self.macro_definition(definition),
            Stmt::Item(_) => {}
            Stmt::Expr(Expr::Call(call), end @ Some(_)) if call.attrs.is_empty() => {
                *statement = Stmt::Expr(self.call(call, false), *end);
            }
            Stmt::Expr(Expr::MethodCall(call), end @ Some(_))
                if call.attrs.is_empty() && may_set_param(call, false) =>
            {
                *statement = Stmt::Expr(self.method_call(call, false), *end);
            }
            Stmt::Expr(expr, _) => {
                let attributes = leading_attributes(expr);
                if attributes.is_empty() {
                    return self.value(expr);
                }
                // The rewritten expression may put other tokens first, so the attributes go on a block around it.
                let mut bare = without_attributes(expr, attributes.len());
                self.configured(&attributes, |this| this.value(&mut bare));
                *expr = Expr::Verbatim(quote!(#(#attributes)* { #bare }));
            }
        }
    }

    fn local(&mut self, local: &mut Local, rest: &[Stmt]) {
        let Some(init) = &mut local.init else { return self.pattern(&mut local.pat, Binding::Open) };
        if let Some((_, otherwise)) = &mut init.diverge {
            self.value(otherwise);
        }
        let names: Vec<_> =
            simple_bindings(&local.pat, &init.expr).into_iter().flatten().map(|(name, _)| name.clone()).collect();
        if names.iter().any(|name| self.plain_locals.has(name)) {
            self.initialise(&mut names.iter(), &local.pat, &mut init.expr);
            let binding = |name| (text(name), if self.plain_locals.has(name) { Binding::Plain } else { Binding::Open });
            let bindings: Vec<_> = names.iter().map(binding).collect();
            return self.locals.extend(bindings);
        }
        let inherited = variable(base(&init.expr)).and_then(|name| self.binding(name));
        let binding =
            if is_open(&init.expr) || inherited == Some(Binding::Open) { Binding::Open } else { Binding::Twin };
        if is_lu(&init.expr) && is_only_solved_with(&local.pat, rest) {
            self.factorisation(&mut init.expr);
        } else if names.is_empty() && !matches!(local.pat, Pat::Type(_)) {
            self.scrutinee(&mut init.expr);
        } else {
            self.value(&mut init.expr);
        }
        if init.diverge.is_some() {
            self.refutable(&mut local.pat, binding)
        } else {
            self.pattern(&mut local.pat, binding)
        }
    }

    /// Rewrites the values of simple bindings, some of which stay plain.
    fn initialise<'a>(&mut self, names: &mut impl Iterator<Item = &'a syn::Ident>, pattern: &Pat, value: &mut Expr) {
        match (pattern, value) {
            (Pat::Tuple(patterns), Expr::Tuple(values)) => {
                patterns
                    .elems
                    .iter()
                    .zip(&mut values.elems)
                    .for_each(|(pattern, value)| self.initialise(names, pattern, value));
            }
            (_, value) if names.next().is_some_and(|name| self.plain_locals.has(name)) => self.leave_plain(value),
            (_, value) => self.value(value),
        }
    }

    /// Untyped parameters are bound as `parameters`.
    pub(super) fn closure(&mut self, closure: &mut ExprClosure, parameters: Binding) {
        self.scoped(|this| {
            closure.inputs.iter_mut().for_each(|parameter| this.pattern(parameter, parameters));
            if let ReturnType::Type(_, ty) = &mut closure.output {
                **ty = this.twin_type(ty);
            }
            this.value(&mut closure.body);
        });
    }

    /// The twin of a call macro's closure, applied to `arguments`.
    pub fn applied(&mut self, closure: &ExprClosure, arguments: &[syn::Ident]) -> TokenStream {
        let mut twin = closure.clone();
        self.closure(&mut twin, Binding::Twin);
        let (private, twin) = (private(), with_arguments(&twin, arguments));
        quote!(#private::inlined(#[inline(always)] #twin)())
    }
}

fn without_attributes(expr: &Expr, count: usize) -> Expr {
    let tokens = expr.to_token_stream().into_iter().skip(2 * count);
    syn::parse2(tokens.collect()).unwrap_or_else(|_| expr.clone())
}
