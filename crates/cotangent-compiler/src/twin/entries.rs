//! The entries of `nalgebra`'s types, whose type is seldom written, and its methods that lend them.

use quote::quote;
use syn::{Expr, ExprCall, ExprMethodCall, Generics, Path};

use super::Rewriter;
use super::types::last_name;
use crate::syntax::mentions;
use crate::syntax::names::Words;

const FIELD_TRAITS: Words = Words("RealField ComplexField SimdRealField SimdComplexField");

/// Methods whose results borrow the entries, and so cannot be lifted afterwards.
const VIEWING_METHODS: Words = Words("column_iter row_iter as_view");

/// Methods that borrow a matrix, though std's of the same name take their receiver.
const NAMESAKES: Words = Words("map fold transpose");

/// Whether one of these parameters may be the type of an entry. An unknown entry may then be no number.
pub fn has_field(generics: &Generics) -> bool {
    let bounds = &generics.where_clause;
    cfg!(feature = "nalgebra") && mentions(&quote!(#generics #bounds), &|name| FIELD_TRAITS.has(name))
}

pub fn views_matrix(call: &ExprMethodCall) -> bool {
    cfg!(feature = "nalgebra") && VIEWING_METHODS.has(&call.method)
}

pub fn may_borrow_matrix(call: &ExprMethodCall) -> bool {
    cfg!(any(feature = "nalgebra", feature = "ndarray")) && NAMESAKES.has(&call.method)
}

/// `convert` makes an entry of any type from a plain float.
pub fn is_conversion(function: &Path) -> bool {
    cfg!(feature = "nalgebra")
        && last_name(function) == "convert"
        && Words("na nalgebra").has(&function.segments[0].ident)
}

impl Rewriter {
    /// Lifts the result of a rewritten call of an associated function, such as `zeros`.
    pub(super) fn constructed(&self, call: &ExprCall) -> Expr {
        match self.has_field {
            true => Expr::Call(call.clone()),
            false => self.lifted_with(call, cfg!(feature = "nalgebra").then(|| quote!(.__entries()))),
        }
    }

    /// Rewrites the plain receiver of a call that [`may_borrow_matrix`].
    pub(super) fn unmoved_receiver(&mut self, receiver: &mut Expr) {
        self.written(receiver);
        *receiver = self.lifted(quote!((#receiver).__receiver()));
    }
}
