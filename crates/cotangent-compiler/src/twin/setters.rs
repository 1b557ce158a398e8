//! Calls of a method named `set`, whose receiver may be a `Param`. See Note [Setting a parameter] in the run-time crate.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Expr, ExprMethodCall};

use super::constants::base;
use crate::syntax::{mentions, private};

/// Whether the call can be probed. That repeats the receiver's code, and ends its temporaries with the call.
pub fn may_set_param(call: &ExprMethodCall, is_used: bool) -> bool {
    call.method == "set"
        && call.args.len() == 1
        && !matches!(call.args[0], Expr::Closure(_))
        && (!is_used || matches!(base(&call.receiver), Expr::Path(_)))
        && !mentions(&call.receiver, &|name| name == "set")
}

/// Sends the argument of a rewritten call through the probe, and gives what puts the probe around that call.
pub fn probe(call: &mut ExprMethodCall, mode: &TokenStream) -> impl FnOnce(Expr) -> Expr + use<> {
    let (private, receiver, value) = (private(), &call.receiver, &call.args[0]);
    let assignee = quote!(#private::Assignee::<_, #mode>::UNKNOWN);
    let typing = quote!(if false { __assignee.is(&#receiver); ::core::unreachable!() });
    call.args[0] = Expr::Verbatim(quote!(__assignee.assigned(#value)));
    move |call| Expr::Verbatim(quote!((match #assignee { __assignee => { #typing #call } })))
}
