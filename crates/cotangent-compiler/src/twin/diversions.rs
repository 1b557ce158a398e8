//! Calls that may be of another crate's function for which we have a rule. See Note [Diversions] in the run-time crate.
//!
//! A name is listed only under its crate's feature, so that other users' twins have no probe for it.

use proc_macro2::TokenStream;
use quote::quote_spanned;
use syn::{Expr, ExprMethodCall, Path};

use super::constants::unparenthesised;
use super::types::last_name;
use crate::syntax::names::{GENERIC_OWNERS, Words};
use crate::syntax::{generated, private_at};

const COMPLEX_TYPES: Words = Words("Complex Complex32 Complex64 ComplexFloat");
const COMPLEX_INVERSES: Words = Words("sqrt cbrt asin acos asinh acosh");
const COMPLEX_POWERS: Words = Words("powf powc");

/// Methods, with how many arguments they take.
const METHODS: &[(bool, Words, usize)] = &[
    (cfg!(feature = "nalgebra"), Words("cholesky determinant inverse try_inverse"), 0),
    (cfg!(feature = "nalgebra"), Words("solve tr_mul"), 1),
    (cfg!(feature = "nalgebra"), Words("exp ln polar scaled_axis singular_values singular_values_unordered"), 0),
    (cfg!(feature = "nalgebra"), Words("symmetric_eigen symmetric_eigenvalues"), 0),
    (cfg!(feature = "nalgebra"), Words("powf pseudo_inverse"), 1),
    (cfg!(feature = "nalgebra"), Words("lerp_slerp slerp svd svd_unordered try_polar try_symmetric_eigen"), 2),
    (cfg!(feature = "nalgebra"), Words("try_lerp_slerp try_slerp"), 3),
    (cfg!(feature = "nalgebra"), Words("try_svd try_svd_unordered"), 4),
    (cfg!(feature = "nalgebra"), Words("norm norm_squared"), 0),
    (cfg!(any(feature = "nalgebra", feature = "ndarray")), Words("sum"), 0),
    (cfg!(any(feature = "nalgebra", feature = "ndarray")), Words("dot"), 1),
    (cfg!(feature = "num-complex"), COMPLEX_INVERSES, 0),
    (cfg!(feature = "num-complex"), COMPLEX_POWERS, 1),
];

/// Associated functions, with the types that they must be of. Where any will do, the probe checks the function itself.
const FUNCTIONS: &[(bool, Option<Words>, Words)] = &[
    (cfg!(feature = "nalgebra"), None, Words("new try_new from_axis_angle from_matrix from_scaled_axis scaled_axis")),
    (cfg!(feature = "nalgebra"), None, Words("new_rotation new_unordered rotation")),
    (cfg!(feature = "nalgebra"), None, Words("rotation_between rotation_between_axis scaled_rotation_between")),
    (cfg!(feature = "num-complex"), Some(COMPLEX_TYPES), COMPLEX_INVERSES),
    (cfg!(feature = "num-complex"), Some(COMPLEX_TYPES), COMPLEX_POWERS),
];

/// How a listed method gets its receiver.
#[derive(Clone, Copy)]
pub enum Diversion {
    Temporary,
    Place,
}

impl Diversion {
    /// That of a call which is not rewritten yet.
    pub fn of(call: &ExprMethodCall) -> Option<Self> {
        let is_listed = |&(is_on, names, arity): &(bool, Words, usize)| {
            is_on && call.args.len() == arity && call.turbofish.is_none() && names.has(&call.method)
        };
        let sums_iterator = call.method == "sum" && is_iterator(&call.receiver);
        (METHODS.iter().any(is_listed) && !sums_iterator).then(|| Self::for_receiver(&call.receiver))
    }

    pub fn for_receiver(receiver: &Expr) -> Self {
        if is_place(receiver) { Self::Place } else { Self::Temporary }
    }

    /// The rewritten call with its probe.
    pub fn around(self, call: &ExprMethodCall) -> Expr {
        let ExprMethodCall { receiver, method, .. } = call;
        let span = generated(method.span());
        let private = private_at(span);
        let divert = quote_spanned!(span=> #private::divert);
        let on = |receiver| ExprMethodCall { receiver: Box::new(Expr::Verbatim(receiver)), ..call.clone() };
        match self {
            Self::Temporary => {
                let receiver = unparenthesised(receiver);
                Expr::MethodCall(on(
                    quote_spanned!(span=> #divert::Divert(#receiver, #divert::name::#method).__diverted().0),
                ))
            }
            Self::Place => {
                let ruled = on(
                    quote_spanned!(span=> (*#divert::Divert(&#receiver, #divert::name::#method).__chosen(__choice))),
                );
                Expr::Verbatim(quote_spanned!(span=> (match #divert::Choice::OPEN {
                    __choice => if __choice.is_rule() {
                        #divert::Choice::of(#ruled, __choice).ruled()
                    } else {
                        __choice.original(#call)
                    }
                })))
            }
        }
    }
}

/// This spares most sums their probe. A wrong guess costs only speed.
fn is_iterator(expr: &Expr) -> bool {
    match unparenthesised(expr) {
        Expr::MethodCall(call) => Words("iter into_iter par_iter zip").has(&call.method) || is_iterator(&call.receiver),
        other => matches!(other, Expr::Range(_)),
    }
}

/// A macro may expand to one.
fn is_place(expr: &Expr) -> bool {
    match expr {
        Expr::Paren(syn::ExprParen { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }) => is_place(expr),
        Expr::Unary(unary) => matches!(unary.op, syn::UnOp::Deref(_)),
        _ => matches!(expr, Expr::Path(_) | Expr::Field(_) | Expr::Index(_) | Expr::Macro(_) | Expr::Verbatim(_)),
    }
}

/// `twin`, which is that of the associated function at `path`, with its probe if it is listed.
pub fn function(path: &Path, twin: TokenStream) -> TokenStream {
    let (Some(owner), name) = (path.segments.iter().nth_back(1), last_name(path)) else { return twin };
    let is_owner = |owners: Option<Words>| match owners {
        Some(owners) => owners.has(&owner.ident),
        None => !GENERIC_OWNERS.has(&owner.ident),
    };
    if !FUNCTIONS.iter().any(|&(is_on, owners, names)| is_on && names.has(name) && is_owner(owners)) {
        return twin;
    }
    let span = generated(name.span());
    let private = private_at(span);
    quote_spanned!(span=> #private::divert::callee(#twin, #private::divert::name::#name).__exchanged(#twin))
}
