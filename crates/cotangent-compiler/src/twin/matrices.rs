//! Operations on two matrices: operands that may be plain, and the rules of `*` and `lu`, which no name gives away.

use quote::quote_spanned;
use syn::spanned::Spanned;
use syn::{BinOp, Expr, ExprBinary, ExprMethodCall, Ident, Pat, Stmt};

use super::Rewriter;
use super::arguments::mentions_open;
use super::blocks::is_open;
use super::constants::{Root, is_arithmetic, unparenthesised, variable};
use super::diversions::Diversion;
use super::scope::Binding;
use super::watching::place_of;
use crate::syntax::names::{FLOAT_METHODS, Words};
use crate::syntax::visit::Visit;
use crate::syntax::{generated, mentions, private_at};

/// What the rule's stand-in for an `LU` can do.
const LU_METHODS: Words = Words("solve determinant try_inverse is_invertible");

/// Methods whose argument is a second matrix, with entries like the receiver's.
pub const BINARY_METHODS: Words = Words(
    "dot cross tr_mul kronecker component_mul component_div metric_distance solve solve_lower_triangular
     solve_upper_triangular copy_from assign",
);

impl Rewriter {
    /// Whether this, which is not rewritten yet, may be a product of matrices.
    pub(super) fn may_multiply_matrices(&self, binary: &ExprBinary) -> bool {
        let may_be_matrix = |side: &Expr| !self.is_scalar(side) && !is_open(side) && !mentions_open(self, side);
        cfg!(feature = "nalgebra")
            && matches!(binary.op, BinOp::Mul(_))
            && may_be_matrix(&binary.left)
            && may_be_matrix(&binary.right)
    }

    /// Rewrites an operand of arithmetic. A plain matrix or array that is only borrowed there becomes one of constants.
    pub(super) fn operand(&mut self, operand: &mut Expr) {
        let may_stay_plain = self.may_borrow_plain_matrix(operand);
        self.value(operand);
        if may_stay_plain {
            let (span, mode, inner) = (generated(operand.span()), &self.mode, unparenthesised(operand));
            let private = private_at(span);
            *operand = Expr::Verbatim(quote_spanned!(span=> #private::Lift(#inner).array_operand::<#mode>().lent()));
        }
    }

    pub(super) fn may_borrow_plain_matrix(&self, operand: &Expr) -> bool {
        let place = match unparenthesised(operand) {
            Expr::Reference(reference) => &reference.expr,
            place => place,
        };
        cfg!(any(feature = "nalgebra", feature = "ndarray"))
            && match self.root(place) {
                Some(Root::Captured) => variable(place).is_none(),
                root => root == Some(Root::NoDerivative),
            }
    }

    /// A wrong guess costs only speed.
    fn is_scalar(&self, operand: &Expr) -> bool {
        match unparenthesised(operand) {
            Expr::Lit(_) | Expr::Cast(_) => true,
            Expr::MethodCall(call) => call.method == "len" || call.method != "abs" && FLOAT_METHODS.has(&call.method),
            Expr::Binary(binary) if is_arithmetic(&binary.op) => match binary.op {
                BinOp::Add(_) | BinOp::Sub(_) => self.is_scalar(&binary.left) || self.is_scalar(&binary.right),
                BinOp::Mul(_) => self.is_scalar(&binary.left) && self.is_scalar(&binary.right),
                _ => self.is_scalar(&binary.left),
            },
            // Any other quiet operand may be a constant or a capture, of any type.
            other => variable(other).is_some_and(|name| self.binding(name) == Some(Binding::Plain)),
        }
    }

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

/// A rewritten product with its probe. See Note [Probing a product] in the run-time crate.
pub fn product(ExprBinary { left, op, right, .. }: &ExprBinary) -> Expr {
    let span = generated(place_of(op));
    let (private, left, right) = (private_at(span), unparenthesised(left), unparenthesised(right));
    let [a, b] = ["__left", "__right"].map(|name| Ident::new(name, place_of(op)));
    Expr::Verbatim(quote_spanned!(span=> (match #private::factors(#left, #right, 0).__by_rule() {
        ::core::result::Result::Err((#a, #b)) => #a #op #b,
        ::core::result::Result::Ok(__product) => __product,
    })))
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
