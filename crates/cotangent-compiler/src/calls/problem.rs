//! `argmin_problem!`. See Note [Problems] in the run-time crate.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::Expr;
use syn::spanned::Spanned;

use super::model::{Call, Function};
use super::{jacobian, reverse, second_order};
use crate::syntax::{generated, private, with_arguments, without_clippy};

pub fn problem(call: &Call) -> TokenStream {
    let (private, lints, start) = (private(), without_clippy(), &call.arguments[0].value);
    let (steps, place) = (quote!(#private::argmin), generated(start.span()));
    let point = quote_spanned!(place=> __point.pass());

    let mut at_point = call.clone();
    at_point.arguments[0].value = Expr::Verbatim(point.clone());
    let (capture, plain) = match &mut at_point.function {
        Function::Path(path) => (None, quote!(#path(#point))),
        Function::Closure(closure) => {
            let plain = with_arguments(closure, &[&point]);
            (closure.capture.take(), quote!((#plain)()))
        }
    };
    let [value, gradient, hessian, jacobian] =
        [plain, reverse::gradient(&at_point), second_order::hessian(&at_point), jacobian::dense(&at_point)].map(
            |outcome| {
                quote!({
                    let __outcome = { #outcome };
                    let (_, __outcome) = #private::matrix::Returned(__outcome).or_error();
                    __outcome.map_err(|__error| #steps::Failure(__error).__error(|__refusal| __refusal.__reason()))
                })
            },
        );
    let begin = quote_spanned!(place=> #steps::Start(#start).__start());
    quote! {
        use #steps::probes::*;
        let __start = #begin;
        #lints
        let __problem = __start.problem(#capture |mut __point, __request| {
            let __value = (__request == #steps::Request::Value).then(|| #value);
            let __kind = #steps::Output::of(&__value).__kind();
            let __answer = match __request {
                #steps::Request::Value => #steps::value(__value),
                #steps::Request::Gradient => __kind.if_scalar(|| #steps::gradient(#gradient)),
                #steps::Request::Hessian => __kind.if_scalar(|| #steps::matrix(#hessian)),
                #steps::Request::Jacobian => __kind.if_vector(|| #steps::matrix(#jacobian)),
            };
            (__kind, __answer)
        });
        __problem
    }
}
