//! Calls that may be of another crate's function for which we have a rule. See Note [Diversions] in the run-time crate.
//!
//! A name is listed only under its crate's feature, so that other users' twins have no probe for it.

use proc_macro2::TokenStream;
use quote::quote_spanned;
use syn::{Expr, ExprMethodCall, Ident, Path};

use super::Rewriter;
use super::constants::unparenthesised;
use super::types::last_name;
use crate::syntax::names::{GENERIC_OWNERS, Words};
use crate::syntax::visit::Visit;
use crate::syntax::{generated, private_at};

const NALGEBRA: bool = cfg!(feature = "nalgebra");
const COMPLEX: bool = cfg!(feature = "num-complex");
const ARRAYS: bool = NALGEBRA || cfg!(feature = "ndarray");

/// Methods, with how many arguments they take.
const METHODS: &[(bool, Words, usize)] = &[
    (NALGEBRA, Words("cholesky determinant inverse norm norm_squared try_inverse exp ln scaled_axis"), 0),
    (NALGEBRA, Words("complex_eigenvalues eigenvalues polar singular_values singular_values_unordered"), 0),
    (NALGEBRA, Words("symmetric_eigen symmetric_eigenvalues"), 0),
    (NALGEBRA, Words("exp_eps powf pseudo_inverse solve tr_mul"), 1),
    (NALGEBRA, Words("lerp_slerp slerp svd svd_unordered try_polar try_symmetric_eigen"), 2),
    (NALGEBRA, Words("try_lerp_slerp try_slerp"), 3),
    (NALGEBRA, Words("try_svd try_svd_unordered"), 4),
    (ARRAYS, Words("sum"), 0),
    (ARRAYS, Words("dot"), 1),
    (COMPLEX, Words("sqrt cbrt asin acos asinh acosh"), 0),
    (COMPLEX, Words("powf powc"), 1),
];

/// `nalgebra`'s associated functions. Their owner may have any name, since the probe checks the function itself.
const FUNCTIONS: Words = Words(
    "new new_eps new_unordered try_new try_new_unordered new_rotation new_rotation_wrt_point rotation
     from_axis_angle from_matrix from_matrix_eps from_scaled_axis from_scaled_axis_eps
     rotation_between rotation_between_axis scaled_rotation_between scaled_rotation_between_axis",
);

/// The owners whose methods are diverted as paths too, up to their first digit. Any other may be a trait, whose `Self`
/// the probe would take for one of these.
const METHOD_OWNERS: Words = Words(
    "Matrix DMatrix OMatrix SMatrix Vector DVector OVector SVector FullPivLU LU Complex ComplexFloat
     Isometry IsometryMatrix Quaternion Rotation Unit UnitQuaternion UnitVector",
);

/// Methods whose rules only save time. Their paths are left alone, since a user's trait may be called `Vector` too.
const FOR_SPEED: Words = Words("cholesky dot inverse norm norm_squared solve sum tr_mul try_inverse");

/// How many calls that are written twice may stand around one that holds another. The code grows at most eightfold.
const MOST_DOUBLINGS: usize = 2;

/// How a listed method gets its receiver.
#[derive(Clone, Copy, PartialEq)]
pub enum Diversion {
    Temporary,
    /// The call is written twice.
    Place,
    /// A place that can only be borrowed or copied.
    Lent,
}

impl Rewriter {
    pub(super) fn method_call(&mut self, call: &mut ExprMethodCall, is_used: bool) -> Expr {
        let diversion = match Diversion::of(call) {
            Some(Diversion::Place) if self.doublings >= MOST_DOUBLINGS && holds_doubling(call) => Some(Diversion::Lent),
            diversion => diversion,
        };
        let doubles = usize::from(diversion == Some(Diversion::Place));
        self.doublings += doubles;
        let twin = self.diverted_call(call, is_used, diversion);
        self.doublings -= doubles;
        twin
    }
}

impl Diversion {
    /// That of a call which is not rewritten yet.
    fn of(call: &ExprMethodCall) -> Option<Self> {
        let is_listed = |&(is_on, names, arity): &(bool, Words, usize)| {
            is_on && call.args.len() == arity && call.turbofish.is_none() && names.has(&call.method)
        };
        let takes_closure = call.args.iter().any(|argument| matches!(argument, Expr::Closure(_)));
        let sums_iterator = call.method == "sum" && is_iterator(&call.receiver);
        (METHODS.iter().any(is_listed) && !takes_closure && !sums_iterator).then(|| Self::for_receiver(&call.receiver))
    }

    pub fn for_receiver(receiver: &Expr) -> Self {
        if is_place(receiver) { Self::Place } else { Self::Temporary }
    }

    /// The rewritten call with its probe.
    pub fn around(self, call: &ExprMethodCall, mode: &TokenStream) -> Expr {
        let ExprMethodCall { receiver, method, .. } = call;
        let span = generated(method.span());
        let private = private_at(span);
        let divert = quote_spanned!(span=> #private::divert);
        let name = quote_spanned!(span=> #divert::name::#method);
        // See Note [Rivals] in the run-time crate.
        let contest = quote_spanned!(span=> |__receiver| {
            use #divert::name::rival::#method::*;
            __receiver.#method(&#divert::Uncontested)
        });
        let on = |receiver| {
            Expr::MethodCall(ExprMethodCall { receiver: Box::new(Expr::Verbatim(receiver)), ..call.clone() })
        };
        let lent = quote_spanned!(span=> #divert::Divert(&#receiver, #name));
        match self {
            Self::Temporary => {
                let receiver = unparenthesised(receiver);
                on(quote_spanned!(span=> #divert::Divert(#receiver, #name).__diverted::<#mode>(#contest).0))
            }
            Self::Lent => on(quote_spanned!(span=> (*#lent.__lent::<#mode>(#contest)))),
            Self::Place => {
                let ruled = on(quote_spanned!(span=> (*#lent.__chosen::<#mode>(__choice, #contest))));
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

/// Whether the receiver or an argument has a call that would be written twice.
fn holds_doubling(call: &ExprMethodCall) -> bool {
    struct Search(bool);
    impl<'ast> Visit<'ast> for Search {
        fn visit_expr_method_call(&mut self, call: &'ast ExprMethodCall) {
            self.0 = self.0 || Diversion::of(call) == Some(Diversion::Place) || holds_doubling(call);
        }
    }
    let mut search = Search(false);
    call.args.iter().chain([&*call.receiver]).for_each(|part| search.visit_expr(part));
    search.0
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
pub fn function(path: &Path, twin: TokenStream, mode: &TokenStream) -> TokenStream {
    let (Some(owner), name) = (path.segments.iter().nth_back(1), last_name(path)) else { return twin };
    let is_function = NALGEBRA && FUNCTIONS.has(name) && !GENERIC_OWNERS.has(&owner.ident);
    let is_method = METHODS.iter().any(|&(is_on, names, _)| is_on && names.has(name)) && !FOR_SPEED.has(name);
    if !(is_function || is_method && owns_methods(&owner.ident)) {
        return twin;
    }
    let span = generated(name.span());
    let private = private_at(span);
    quote_spanned!(span=> #private::divert::callee(#twin, #private::divert::name::#name).__exchanged::<#mode>(#twin))
}

fn owns_methods(owner: &Ident) -> bool {
    let owner = owner.to_string();
    METHOD_OWNERS.0.split_ascii_whitespace().any(|word| owner.split(char::is_numeric).next() == Some(word))
}
