//! `gradient!`, `value_and_gradient!` and `pullback!` of a function without arguments, by `Params`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::Expr;
use syn::spanned::Spanned;

use super::invocation::{Invocation, hidden};
use super::model::{Call, Function, Kind};
use super::reverse::outcome;
use crate::syntax::{Key, generated, located, private};
use crate::twin::Rewriter;

impl Call {
    /// Whether the one argument could be `Params`.
    pub(super) fn may_list_params(&self) -> bool {
        matches!(self.kind, Kind::Gradient | Kind::ValueAndGradient | Kind::Pullback) && self.arguments.len() == 1
    }
}

/// The expansion by `Params` if the function takes no argument, and otherwise the `explicit` one.
pub fn or_else(call: &Call, explicit: impl FnOnce() -> TokenStream) -> syn::Result<TokenStream> {
    let is_nested = call.surroundings.mode().is_some();
    let lists_params = call.may_list_params()
        && match &call.function {
            Function::Closure(closure) => closure.inputs.is_empty(),
            Function::Path(_) => is_list(&call.arguments[0].value),
        };
    Ok(match &call.function {
        _ if lists_params && is_nested => {
            let advice = "a gradient by `Params` cannot be differentiated; take it in a `#[no_derivative]` function, \
                          or pass the values as arguments";
            return Err(syn::Error::new(call.function.span(), advice));
        }
        _ if lists_params => implicit(call),
        _ if is_nested || !call.may_list_params() => explicit(),
        // Only its macro knows that a function has no parameters.
        function if let Some(path) = function.free_path() => {
            let (mut rewriter, explicit, implicit) =
                (Rewriter::new(Key::of(&hidden("params"))), explicit(), implicit(call));
            let answer = rewriter.ask(path);
            let question = quote!((#answer! { nullary else { { #explicit } } { { #implicit } } }));
            let block = rewriter.answered(question);
            quote!({ #block })
        }
        _ => explicit(),
    })
}

fn is_list(argument: &Expr) -> bool {
    match argument {
        Expr::Reference(syn::ExprReference { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }) => is_list(expr),
        Expr::Macro(call) => call.mac.path.segments.last().is_some_and(|last| last.ident == "params"),
        _ => false,
    }
}

fn implicit(call: &Call) -> TokenStream {
    let (private, params) = (private(), &call.arguments[0].value);
    let nullary = Call { arguments: Vec::new(), ..call.clone() };
    let invocation = Invocation::new(&nullary);
    let (run, grads) = (invocation.run(&quote!(#private::Taped)), quote!(__listed.grads(__adjoints.sweep())));
    let output = located(quote!(__output), generated(call.function.span()));
    let result = match call.kind {
        Kind::Pullback => quote! {
            let (__value, __pullback) = #private::Pullback::new(__recording, #output);
            let __pullback = __pullback.closure(move |__pullback, __cotangent| {
                let mut __adjoints = __pullback.seeded(&__cotangent);
                #grads
            });
            (__value, __pullback)
        },
        _ => outcome(call, &invocation, quote!(let __gradients = #grads;)),
    };
    let body = invocation.with_inputs(quote! {
        let (__listed, __recording) = #private::Listed::record(__params);
        #run
        #result
    });
    let span = generated(params.span());
    let listed = located(quote!(#private::AsParams::as_params), span);
    let listed = quote_spanned!(span=> #listed(&#params));
    quote!(match #listed { __params => #body })
}
