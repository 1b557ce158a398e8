//! What the closure of a call macro takes from around it, and the cells that keep the twins of that for one call.

use std::collections::{BTreeMap, HashSet};

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::{Expr, ExprClosure, ExprMethodCall};

use super::Rewriter;
use super::constants::{base, is_compound_assignment, variable};
use super::plain_locals::PlainLocals;
use crate::syntax::names::{FLOAT_METHODS, READING_METHODS, is_std_method, text};
use crate::syntax::visit::{self, Visit};
use crate::syntax::{Key, numbered, private};

pub struct Captures {
    /// The variables that it may change, whose twins therefore cannot be kept.
    changed: HashSet<String>,
    /// Those of them that it assigns or lends by `&mut`, which no constant is.
    assigned: HashSet<String>,
    /// The other variables that it lends, each with the cell for its twin.
    cells: BTreeMap<Ident, Ident>,
    /// How many places mention what may be no constant, though it is named like one.
    doubts: usize,
    /// Whether the derivative is by `Params`, which a capture may hold.
    lists_params: bool,
    /// Whether other threads may read the cells.
    has_threads: bool,
}

impl Captures {
    pub fn assigns(&self, name: &Ident) -> bool {
        self.assigned.contains(&text(name))
    }

    /// The cell for a variable's twin, if that can be kept.
    pub fn cell(&mut self, name: &Ident) -> Option<&Ident> {
        let next = format_ident!("__capture{}", self.cells.len());
        (!self.changed.contains(&text(name))).then(|| &*self.cells.entry(name.clone()).or_insert(next))
    }

    /// A cell for a twin of any type. See Note [Constants in a closure] in the run-time crate.
    pub fn untyped_cell(&mut self) -> Ident {
        self.doubts += 1;
        numbered("doubt", self.doubts - 1)
    }
}

impl Rewriter {
    /// A rewriter for the closure of a call macro.
    pub fn for_closure(key: Key, mode: TokenStream, closure: &ExprClosure) -> Self {
        let lists_params = closure.inputs.is_empty();
        let captures = Captures {
            changed: changed_variables(&closure.body, |call| {
                !takes_twin(call, lists_params) && !FLOAT_METHODS.has(&call.method) && !super::arrays::reads_array(call)
            }),
            assigned: changed_variables(&closure.body, |_| false),
            cells: BTreeMap::new(),
            doubts: 0,
            lists_params,
            has_threads: super::threads::may_use_threads(closure),
        };
        let plain_locals = PlainLocals::of(&|visitor| visitor.visit_expr_closure(closure));
        let mut rewriter = Rewriter { mode, captures: Some(captures), plain_locals, ..Rewriter::new(key) };
        rewriter.reads.visit_expr(&closure.body);
        rewriter
    }

    pub(super) fn lists_params(&self) -> bool {
        self.captures.as_ref().is_some_and(|captures| captures.lists_params)
    }

    /// Declares the cells.
    pub fn capture_cells(&self) -> TokenStream {
        let (private, mode) = (private(), &self.mode);
        let (names, cells): (Vec<_>, Vec<_>) = self.captures.iter().flat_map(|captures| &captures.cells).unzip();
        let untyped = self.captures.iter().flat_map(|captures| 0..captures.doubts).map(|at| numbered("doubt", at));
        let (outer, wrapper) = (self.outer_cells(), self.cell_wrapper());
        quote! {
            #(let #cells = &#wrapper(#private::Lift(&#names).peel().cell::<#mode>());)*
            #(let #untyped = &#wrapper(#private::untyped_cell());)*
            #outer
        }
    }

    /// The function that makes a cell fit to be shared, if it may have to be.
    pub(super) fn cell_wrapper(&self) -> Option<TokenStream> {
        let private = private();
        self.captures.as_ref().filter(|captures| captures.has_threads).map(|_| quote!(#private::shared_cell))
    }
}

/// Whether a method call on a captured variable is given its twin. Any other runs on the plain value.
///
/// A user's method with arguments may be handed active floats. One without may need `&mut`, and gives a constant
/// unless it reads a listed `Param`.
pub fn takes_twin(call: &ExprMethodCall, lists_params: bool) -> bool {
    let may_be_active = lists_params || !call.args.is_empty();
    let is_as_written = matches!(*call.receiver, Expr::Paren(_));
    let only_reads = READING_METHODS.has(&call.method) || super::entries::views_matrix(call);
    !is_as_written && (only_reads || !is_std_method(&call.method) && may_be_active)
}

/// The variables that `code` may change, given which method calls may change their receivers.
pub fn changed_variables(code: &Expr, may_change: impl Fn(&ExprMethodCall) -> bool) -> HashSet<String> {
    let mut changes = Changes { names: HashSet::new(), may_change };
    changes.visit_expr(code);
    changes.names
}

struct Changes<F> {
    names: HashSet<String>,
    may_change: F,
}

impl<'ast, F: Fn(&ExprMethodCall) -> bool> Visit<'ast> for Changes<F> {
    fn visit_expr(&mut self, expr: &'ast Expr) {
        let changed = match expr {
            Expr::Assign(assignment) => Some(&assignment.left),
            Expr::Binary(binary) if is_compound_assignment(&binary.op) => Some(&binary.left),
            Expr::Reference(reference) if reference.mutability.is_some() => Some(&reference.expr),
            Expr::MethodCall(call) if (self.may_change)(call) => Some(&call.receiver),
            _ => None,
        };
        self.names.extend(changed.and_then(|place| variable(base(place))).map(text));
        visit::visit_expr(self, expr);
    }

    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        super::macros::expressions(call).iter().for_each(|expr| Visit::visit_expr(self, expr));
    }
}
