//! `sparse_jacobian!`, `sparse_hessian!` and their kin: one closure finds the pattern, and another the values.

use proc_macro2::TokenStream;
use quote::quote;

use super::invocation::{Input, Invocation};
use super::model::{Call, Gives};
use crate::syntax::{generated, located, private};

pub fn jacobian(call: &Call, gives: Gives) -> TokenStream {
    let (private, invocation) = (private(), Invocation::new(call));
    let (mode, read) = (quote!(#private::matrix::Trace::<false>), quote!(__pass.traced(__ready, &__output)));
    let (trace, arms) = (invocation.pass_of_rows(&mode, quote!(__pass.inputs()), read), invocation.first_order_arms());
    let rest = quote!(|__pass| #trace, |__pass| match __pass.way() { #arms });
    filling(&invocation, gives, quote!(sparse_jacobian), rest)
}

pub fn hessian(call: &Call, gives: Gives) -> TokenStream {
    let (private, invocation) = (private(), Invocation::new(call));
    let mode = quote!(#private::matrix::Trace::<true>);
    let [by_product, error] = [quote!(__by_product), quote!(__error)].map(|twin| invocation.returned(&mode, twin));
    let split = located(quote!(#private::split::<#mode, _, _>(__output)), generated(call.function.span()));
    let outcome = quote! {
        let (__form, __parts) = #split;
        let __outcome = __parts.map_err(|__error| #error).map(|(__number, __by_product)| {
            __pass.traced(__ready, &__number);
            __form.value(__number, #by_product)
        });
    };
    let trace = invocation.pass(&mode, quote!(__pass.inputs()), outcome);
    let products = invocation.products(&quote!(#private::matrix::NARROW));
    let primals = invocation.inputs.iter().filter(|input| input.is_active).map(Input::primal);
    let rest = quote! {
        |__pass| #trace,
        {
            let mut __curvature = #private::Curvature::start();
            #(__curvature.add_input(#primals);)*
            __curvature
        },
        #products
    };
    filling(&invocation, gives, quote!(sparse_hessian), rest)
}

/// Calls `step` on the matrix to fill, and `rest`.
fn filling(invocation: &Invocation, gives: Gives, step: TokenStream, rest: TokenStream) -> TokenStream {
    let private = private();
    let fill = |matrix: TokenStream| quote!(#private::matrix::#step((#matrix, &__columns), #rest));
    if let Some(kept) = invocation.inputs.iter().find_map(|input| input.companion.as_ref()) {
        return invocation.with_passes(fill(quote!(#kept)), quote!(__both));
    }
    let fill = fill(quote!(&mut __matrix));
    let passes = quote!({
        let mut __matrix = ::core::default::Default::default();
        let (__outcome, __rest) = #fill;
        (__outcome.map(|__value| (__value, __matrix)), __rest)
    });
    invocation.with_passes(passes, if gives == Gives::Matrix { quote!(__both.1) } else { quote!(__both) })
}
