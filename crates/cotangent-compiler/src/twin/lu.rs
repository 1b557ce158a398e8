//! The rule of `lu`, which gives a stand-in for `nalgebra`'s `LU`, and so applies only where every use is in sight.

use syn::{Expr, ExprMethodCall, Ident, Pat, Stmt};

use super::Rewriter;
use super::constants::variable;
use super::diversions::Diversion;
use crate::syntax::mentions;
use crate::syntax::names::Words;
use crate::syntax::visit::Visit;

/// What the rule's stand-in for an `LU` can do.
const LU_METHODS: Words = Words("solve determinant try_inverse is_invertible");

impl Rewriter {
    /// Rewrites a call of `lu` with its probe. Its result must be used only through [`LU_METHODS`].
    pub(super) fn factorisation(&mut self, expr: &mut Expr) {
        if let Expr::MethodCall(call) = expr {
            let diversion = Diversion::for_receiver(&call.receiver);
            *expr = self.diverted_call(call, true, Some(diversion));
        }
    }
}

pub fn is_lu(expr: &Expr) -> bool {
    cfg!(feature = "nalgebra") && matches!(expr, Expr::MethodCall(call) if call.method == "lu" && call.args.is_empty())
}

pub fn is_lu_method(call: &ExprMethodCall) -> bool {
    LU_METHODS.has(&call.method)
}

/// Whether `pattern` is a variable that the statements after it use only through [`LU_METHODS`].
pub fn is_only_solved_with(pattern: &Pat, rest: &[Stmt]) -> bool {
    struct Uses<'a> {
        name: &'a Ident,
        escapes: bool,
    }
    impl<'ast> Visit<'ast> for Uses<'_> {
        fn visit_expr_method_call(&mut self, call: &'ast ExprMethodCall) {
            if !(is_lu_method(call) && variable(&call.receiver) == Some(self.name)) {
                self.visit_expr(&call.receiver);
            }
            call.args.iter().for_each(|argument| self.visit_expr(argument));
        }

        fn visit_expr_path(&mut self, path: &'ast syn::ExprPath) {
            self.escapes |= path.path.is_ident(self.name);
        }

        /// A format string may name it too.
        fn visit_macro(&mut self, call: &'ast syn::Macro) {
            self.escapes |= mentions(&call.tokens, &|name| name == self.name)
                || call.tokens.to_string().contains(&format!("{{{}", self.name));
        }
    }
    let Pat::Ident(syn::PatIdent { ident: name, by_ref: None, subpat: None, .. }) = pattern else { return false };
    let mut uses = Uses { name, escapes: false };
    rest.iter().for_each(|statement| uses.visit_stmt(statement));
    !uses.escapes
}
