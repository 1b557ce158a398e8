//! Operators on two matrices: operands that may be plain, and the rule of `*`.

use quote::quote_spanned;
use syn::spanned::Spanned;
use syn::{BinOp, Expr, ExprBinary, Ident};

use super::Rewriter;
use super::arguments::mentions_open;
use super::blocks::is_open;
use super::constants::{Root, is_arithmetic, unparenthesised, variable};
use super::scope::Binding;
use super::watching::place_of;
use crate::syntax::names::{FLOAT_METHODS, Words};
use crate::syntax::{generated, private_at};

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
