//! `gradient!`, `value_and_gradient!`, `gradient_into!` and `pullback!`.

use proc_macro2::TokenStream;
use quote::quote;

use super::invocation::{Input, Invocation, hidden};
use super::model::{Call, Kind};
use crate::link::direct_gradient;
use crate::syntax::{generated, located, numbered, one_or_tuple, private};

/// Runs the function on a fresh tape, and leaves `__recording` and `__output`.
fn record(invocation: &Invocation) -> TokenStream {
    let (mode, inputs) = (invocation.over_outer(quote!(Rev)), invocation.over_outer(quote!(Inputs)));
    let (hold, run) = (invocation.hold(&mode, &hidden("inputs")), invocation.run(&mode));
    quote! {
        let mut __inputs = #inputs::start();
        #hold
        let __recording = __inputs.record();
        #run
    }
}

pub(super) fn result(kind: Kind) -> TokenStream {
    match kind {
        Kind::Gradient => quote!(__gradients),
        Kind::ValueAndGradient | Kind::Problem => quote!((__value, __gradients)),
        _ => quote!(__value),
    }
}

/// What a gradient's macro gives once the function has run. `gradients` binds `__gradients`, from `__adjoints`.
pub(super) fn outcome(call: &Call, invocation: &Invocation, gradients: TokenStream) -> TokenStream {
    let (result, write_back) = (result(call.kind), invocation.write_back());
    let seeded = seeded(invocation, &invocation.over_outer(quote!(Rev)), quote!(#gradients #result));
    quote!(#seeded #write_back __form.outcome(__result))
}

/// Takes `__output` apart, and leaves its `__form` and a `__result`: the function's error, or else what `success` makes
/// of `__value` and `__adjoints`.
pub(super) fn seeded(invocation: &Invocation, mode: &TokenStream, success: TokenStream) -> TokenStream {
    let (private, value) = (private(), invocation.step("value"));
    let [by_product, error] = [quote!(__by_product), quote!(__error)].map(|twin| invocation.returned(mode, twin));
    let span = generated(invocation.call.function.span());
    let objective = match invocation.call.kind {
        // See Note [Problems] in the run-time crate.
        Kind::Problem => quote!(__kind.objective::<#mode, _>(__output)),
        _ => quote!(__output),
    };
    let split = located(quote!(#private::split::<#mode, _, _>(#objective)), span);
    quote! {
        let (__form, __parts) = #split;
        let __result = match __parts {
            ::core::result::Result::Ok((__number, __by_product)) => {
                let __value = __form.#value(__number, #by_product);
                let __tape = __recording.finish();
                let mut __adjoints = #private::seeded(&__tape, __number);
                let __success = { #success };
                ::core::result::Result::Ok(__success)
            }
            ::core::result::Result::Err(__error) => ::core::result::Result::Err(#error),
        };
    }
}

pub fn gradient(call: &Call) -> TokenStream {
    let invocation = Invocation::new(call);
    let record = record(&invocation);
    let read = |input: &Input| invocation.gradient_by(input);
    let gradients = one_or_tuple(invocation.inputs.iter().filter(|input| input.is_active).map(read));
    let (stream, result) = (invocation.stream(), result(call.kind));
    let outcome = outcome(call, &invocation, quote!(let mut __stream = #stream; let __gradients = #gradients;));
    let taped = quote!(#record #outcome);
    if invocation.outer().is_some() {
        return invocation.unless_fused(taped);
    }
    let name = |position: usize| numbered("gradient", position);
    let active = (0..invocation.inputs.len()).filter(|&position| invocation.inputs[position].is_active);
    let gathered = one_or_tuple(active.map(name));
    let bind = |position: usize| {
        let (name, gradient) = (name(position), read(&invocation.inputs[position]));
        quote!(let #name = #gradient;)
    };
    let direct =
        direct_gradient(&call.function, &invocation.inputs, bind, quote!(let __gradients = #gathered; #result), true);
    invocation.unless_fused(match direct {
        Some(direct) => quote!(if let ::core::option::Option::Some(__result) = #direct { __result } else { #taped }),
        None => taped,
    })
}

pub fn pullback(call: &Call) -> TokenStream {
    let (private, invocation) = (private(), Invocation::new(call));
    let (record, write_back, (snapshots, shapes)) =
        (record(&invocation), invocation.write_back(), invocation.snapshots());
    let gradients: Vec<_> = shapes.iter().map(|shape| invocation.tangent_of(quote!(&#shape))).collect();
    let (gradients, output) = (one_or_tuple(&gradients), located(quote!(__output), generated(call.function.span())));
    let ([new, closure, seeded], stream) =
        (["new", "closure", "seeded"].map(|name| invocation.step(name)), invocation.stream());
    invocation.with_inputs(quote! {
        #snapshots
        #record
        let (__value, __pullback) = #private::Pullback::#new(__recording, #output);
        #write_back
        let __pullback = __pullback.#closure(move |__pullback, __cotangent| {
            let mut __adjoints = __pullback.#seeded(&__cotangent);
            let mut __stream = #stream;
            #gradients
        });
        (__value, __pullback)
    })
}
