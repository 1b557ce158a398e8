//! Finds the free functions that a unit calls and does not define.

use std::collections::HashSet;

use syn::{Expr, Pat};

use super::names::segments;
use super::{FunctionId, Meaning, Namespace, ScopeId, Unit, identifier};
use crate::syntax::names::{is_matrix_crate, joins_arrays};
use crate::syntax::visit::{self, Visit};

impl Unit {
    pub(super) fn find_outside_callees(&self) -> Vec<syn::Path> {
        let mut search = Search { unit: self, scope: ScopeId::ROOT, variables: HashSet::new(), found: Vec::new() };
        for id in (0..self.functions.len()).map(FunctionId).filter(|&id| self.is_written(id)) {
            if let (Some(body), None) = (&self[id].body, &self[id].doubt) {
                search.scope = self[id].scope;
                search.variables.clear();
                search.visit_signature(&self[id].signature);
                search.visit_block(body);
            }
        }
        search.found
    }

    /// The position of a path among the [outside callees](Self::outside_callees).
    pub(crate) fn outside_callee(&self, path: &[String]) -> Option<usize> {
        self.outside.iter().position(|callee| segments(callee) == path)
    }
}

struct Search<'a> {
    unit: &'a Unit,
    scope: ScopeId,
    /// Every name bound so far, in scope or not: a function that is missed for that is merely not compiled.
    variables: HashSet<String>,
    found: Vec<syn::Path>,
}

impl Search<'_> {
    fn is_variable(&self, name: &str) -> bool {
        self.variables.contains(name) || super::unmarked(name) != name
    }

    /// A bare name here is no function. If it is misspelt, asking about it would give a second error.
    fn operand(&mut self, operand: &Expr) {
        if !matches!(operand, Expr::Path(_)) {
            self.visit_expr(operand);
        }
    }
}

impl Visit<'_> for Search<'_> {
    fn visit_item(&mut self, _: &syn::Item) {}

    fn visit_block(&mut self, block: &syn::Block) {
        let outer = self.scope;
        self.scope = self.unit.scope_of(block).unwrap_or(outer);
        visit::visit_block(self, block);
        self.scope = outer;
    }

    fn visit_local(&mut self, local: &syn::Local) {
        local.init.iter().for_each(|init| self.visit_local_init(init));
        self.visit_pat(&local.pat);
    }

    fn visit_pat(&mut self, pattern: &Pat) {
        if let Pat::Ident(binding) = pattern {
            self.variables.insert(identifier(&binding.ident));
        }
        visit::visit_pat(self, pattern);
    }

    fn visit_expr(&mut self, expr: &Expr) {
        let path = match expr {
            Expr::Path(syn::ExprPath { qself: None, path, .. }) => path,
            Expr::Binary(syn::ExprBinary { left, right, .. })
            | Expr::Index(syn::ExprIndex { expr: left, index: right, .. }) => {
                self.operand(left);
                return self.operand(right);
            }
            Expr::Unary(syn::ExprUnary { expr, .. }) | Expr::Field(syn::ExprField { base: expr, .. }) => {
                return self.operand(expr);
            }
            Expr::Call(call) if joins_arrays(call) => {
                return call.args.iter().for_each(|argument| self.visit_expr(argument));
            }
            Expr::MethodCall(call) => {
                self.operand(&call.receiver);
                return call.args.iter().for_each(|argument| self.visit_expr(argument));
            }
            _ => return visit::visit_expr(self, expr),
        };
        if path.get_ident().is_some_and(|name| name == "self" || self.is_variable(&identifier(name))) {
            return;
        }
        let Meaning::Outside(target) = self.unit.resolve_path(self.scope, path, Namespace::Value).meaning else {
            return;
        };
        let is_std = target.iter().take(2).any(|root| matches!(root.as_str(), "std" | "core" | "alloc"));
        let has_type = target.iter().any(|segment| segment.starts_with(char::is_uppercase));
        if is_std || is_matrix_crate(&target[0]) || has_type || self.found.iter().any(|found| segments(found) == target)
        {
            return;
        }
        // The user's own tokens resolve as the user's call does, and errors point at them.
        let is_as_written = segments(path) == target && path.segments.iter().all(|each| each.arguments.is_none());
        self.found.extend(if is_as_written { Some(path.clone()) } else { syn::parse_str(&target.join("::")).ok() });
    }
}
