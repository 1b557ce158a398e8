//! Patterns, and the variables that they bind.

use std::collections::HashSet;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::{Expr, Pat, PatIdent, Token};

use super::Rewriter;
use super::constants::is_float_literal;
use super::paths::Named;
use super::scope::{Binding, Declaration, Scope};
use crate::syntax::names::{FLOATS, is_capitalised, is_constant, text};
use crate::syntax::private;
use crate::syntax::visit::Visit;
use crate::syntax::visit_mut::{self, VisitMut};

/// The names that stand alone as values in a function.
#[derive(Default)]
pub struct Reads(HashSet<String>);

impl<'ast> Visit<'ast> for Reads {
    fn visit_expr_path(&mut self, value: &'ast syn::ExprPath) {
        self.0.extend(value.path.get_ident().map(text));
    }

    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        super::macros::expressions(call).iter().for_each(|expr| Visit::visit_expr(self, expr));
    }
}

struct Patterns<'a> {
    rewriter: &'a mut Rewriter,
    binding: Binding,
    is_refutable: bool,
}

impl Rewriter {
    /// Rewrites `pattern`, and brings its variables into scope.
    pub(super) fn pattern(&mut self, pattern: &mut Pat, binding: Binding) {
        Patterns { rewriter: self, binding, is_refutable: false }.visit_pat_mut(pattern);
    }

    /// The same for a pattern that need not match, in which a capital starts an item unless the function reads that name.
    pub(super) fn refutable(&mut self, pattern: &mut Pat, binding: Binding) {
        Patterns { rewriter: self, binding, is_refutable: true }.visit_pat_mut(pattern);
    }

    /// The left side of `=`, which is a pattern with places for its variables.
    pub(super) fn assignee(&mut self, left: &mut Expr) {
        match left {
            Expr::Tuple(syn::ExprTuple { elems, .. }) | Expr::Array(syn::ExprArray { elems, .. }) => {
                elems.iter_mut().for_each(|element| self.assignee(element));
            }
            Expr::Struct(record) => {
                record.fields.iter_mut().for_each(|field| self.assignee(&mut field.expr));
                let (fields, rest) = (record.fields.iter(), record.dot2_token);
                *left = Expr::Verbatim(self.shaped(&record.path, quote!({ #(#fields,)* #rest })));
            }
            Expr::Call(syn::ExprCall { func, args, .. }) if let Expr::Path(constructor) = &**func => {
                args.iter_mut().for_each(|element| self.assignee(element));
                *left =
                    Expr::Verbatim(self.tuple_shaped(&constructor.path, args, |each| matches!(each, Expr::Range(_))));
            }
            Expr::Infer(_) | Expr::Range(_) => {}
            _ => self.written(left),
        }
    }

    /// An alias of a tuple struct has only the form with braces.
    fn tuple_shaped<T: ToTokens>(
        &mut self,
        path: &syn::Path,
        elements: &Punctuated<T, Token![,]>,
        is_rest: impl Fn(&T) -> bool,
    ) -> TokenStream {
        let (leading, indices) = (elements.iter().take_while(|each| !is_rest(each)), (0..).map(syn::Index::from));
        let is_struct = matches!(self.named(path), Named::Struct);
        self.shaped(path, if is_struct { quote!({ #(#indices: #leading,)* .. }) } else { quote!((#elements)) })
    }
}

fn is_float(bound: &Expr, scope: &Scope) -> bool {
    match bound {
        Expr::Lit(literal) => is_float_literal(&literal.lit),
        Expr::Unary(negative) => is_float(&negative.expr, scope),
        Expr::Path(constant) => names_float(&constant.path, scope),
        _ => false,
    }
}

fn names_float(constant: &syn::Path, scope: &Scope) -> bool {
    constant.segments.iter().any(|segment| FLOATS.has(&segment.ident))
        || constant.get_ident().is_some_and(|name| matches!(scope.declaration(name), Some(Declaration::Float)))
}

pub(super) fn matches_floats(pattern: &Pat, scope: &Scope) -> bool {
    match pattern {
        Pat::Lit(literal) => is_float_literal(&literal.lit),
        Pat::Range(range) => range.start.iter().chain(&range.end).any(|bound| is_float(bound, scope)),
        Pat::Path(constant) => names_float(&constant.path, scope),
        Pat::Ident(name) => is_capitalised(&name.ident) && names_float(&name.ident.clone().into(), scope),
        _ => false,
    }
}

impl Patterns<'_> {
    fn is_variable(&self, PatIdent { by_ref, mutability, ident, subpat, .. }: &PatIdent) -> bool {
        let Self { rewriter, is_refutable, .. } = self;
        let is_likely = match is_refutable {
            true => rewriter.may_be_variable(ident) && rewriter.reads.0.contains(&text(ident)),
            false => rewriter.scope.declaration(ident).is_none(),
        };
        !is_capitalised(ident) || is_likely || by_ref.is_some() || mutability.is_some() || subpat.is_some()
    }
}

impl VisitMut for Patterns<'_> {
    fn visit_expr_mut(&mut self, _: &mut Expr) {}

    fn visit_path_mut(&mut self, _: &mut syn::Path) {}

    fn visit_pat_mut(&mut self, pattern: &mut Pat) {
        if matches_floats(pattern, &self.rewriter.scope) {
            let private = private();
            return *pattern = Pat::Verbatim(quote!(#private::Num { value: #pattern, .. }));
        }
        match pattern {
            Pat::Type(typed) => {
                *typed.ty = self.rewriter.twin_type(&typed.ty);
                return self.rewriter.pattern(&mut typed.pat, Binding::Twin);
            }
            Pat::Guard(guarded) => {
                self.visit_pat_mut(&mut guarded.pat);
                return self.rewriter.value(&mut guarded.guard);
            }
            _ => visit_mut::visit_pat_mut(self, pattern),
        }
        let is_variable = matches!(pattern, Pat::Ident(name) if self.is_variable(name));
        let rewriter = &mut *self.rewriter;
        let twin = match pattern {
            Pat::Ident(name) if is_variable => return rewriter.locals.push((text(&name.ident), self.binding)),
            Pat::Ident(name) => match rewriter.named(&name.ident.clone().into()) {
                Named::Member(variant)
                    if !is_constant(&name.ident) || rewriter.scope.declaration(&name.ident).is_some() =>
                {
                    rewriter.shaped(&variant, quote!())
                }
                // It may be a constant or a variable. Only to take a variable for a constant would give a wrong number.
                _ if is_constant(&name.ident) => return rewriter.locals.push((text(&name.ident), self.binding)),
                Named::Struct => rewriter.shaped(&name.ident.clone().into(), quote!({ .. })),
                _ => return,
            },
            Pat::Path(path) if path.qself.is_none() => match rewriter.named(&path.path) {
                Named::Member(_) => rewriter.shaped(&path.path, quote!()),
                _ => return,
            },
            // The original pattern has been checked for missing fields, and a twin may have one more.
            Pat::Struct(record) if record.qself.is_none() => {
                let fields = record.fields.iter();
                rewriter.shaped(&record.path, quote!({ #(#fields,)* .. }))
            }
            Pat::TupleStruct(tuple) if tuple.qself.is_none() => {
                rewriter.tuple_shaped(&tuple.path, &tuple.elems, |each| matches!(each, Pat::Rest(_)))
            }
            _ => return,
        };
        *pattern = Pat::Verbatim(twin);
    }
}
