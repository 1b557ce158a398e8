//! `jvp!`, `pushforward!` and `derivative!`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::invocation::{Input, Invocation, hidden};
use super::model::{Argument, Call, Function, Kind};
use crate::syntax::{generated, located, one_or_tuple, private, row};

/// Runs the function on duals, given code that fills `__seeds`, and gives its value and its tangent.
fn push(call: &Call, invocation: &Invocation, seed: &TokenStream) -> TokenStream {
    let private = private();
    let (mode, directions) = (invocation.over_outer(quote!(Fwd)), invocation.over_outer(quote!(Directions)));
    let (hold, run, write_back) =
        (invocation.hold(&mode, &hidden("directions")), invocation.run(&mode), invocation.write_back());
    let output = located(quote!(__output), generated(call.function.span()));
    let (marks, directions) = match invocation.outer().filter(|_| call.kind != Kind::Derivative) {
        None => (quote!(), quote!(#directions::new(__seeds))),
        Some(_) => (
            quote!(let mut __marks = #private::Marks::new([]);),
            quote!(#directions::new(__seeds).standing_for(__marks)),
        ),
    };
    let value_and_tangent = invocation.step("value_and_tangent");
    quote! {
        let mut __seeds = #private::Seeds::default();
        #marks
        #seed
        let mut __directions = #directions;
        #hold
        __directions.end();
        #run
        let __result = #private::#value_and_tangent(#output);
        #write_back
        __result
    }
}

pub fn jvp(call: &Call) -> TokenStream {
    let invocation = Invocation::new(call);
    let seed = |input: &Input| {
        let (direction, companion) = (invocation.direction(input.companion.as_ref()?), input.with_companion());
        Some(quote_spanned!(input.span=> #companion.flatten(#direction, &mut __seeds);))
    };
    let seeds = invocation.inputs.iter().filter_map(seed).collect();
    invocation.unless_fused(push(call, &invocation, &seeds))
}

/// The closure that `derivative!` and `pushforward!` return takes its captures as the user's would.
fn capture(call: &Call) -> TokenStream {
    match &call.function {
        Function::Closure(closure) => quote::ToTokens::to_token_stream(&closure.capture),
        Function::Path(_) => quote!(),
    }
}

pub fn derivative(call: &Call) -> TokenStream {
    if call.arguments.is_empty() {
        let at =
            Call { arguments: vec![Argument { value: syn::parse_quote!(__point), companion: None }], ..call.clone() };
        let (capture, slope) = (capture(call), derivative(&at));
        let private = private();
        let number = call.surroundings.mode().map(|outer| quote!(: #private::Num<_, #outer>));
        return quote!(#capture |__point #number| { #slope });
    }
    let (private, invocation) = (private(), Invocation::new(call));
    let (primal, seed) =
        (invocation.inputs[0].primal(), located(quote!(#private::seed_variable), invocation.inputs[0].span));
    let pushed = push(call, &invocation, &quote!(#seed(#primal, &mut __seeds);));
    invocation.unless_fused(quote!({ #pushed }.1))
}

/// The value comes from one pass, and each call of the differential is another, from a copy of the arguments.
pub fn pushforward(call: &Call) -> TokenStream {
    let (private, first) = (private(), Invocation::new(call));
    let (snapshots, kept) = first.snapshots();
    let primals = first.inputs.iter().map(Input::primal);
    let zero_of = first.outer().map_or(quote!(zero_of), |outer| quote!(twin_zero_of::<#outer, _>));
    let parts: Vec<_> = first.outer().iter().flat_map(|_| &first.inputs).map(|input| &input.parts).collect();
    let directions = row("direction", kept.len());
    let (pattern, shapes) =
        (one_or_tuple(&directions), one_or_tuple(primals.map(|primal| quote!(#private::#zero_of(#primal)))));
    let passed: Vec<_> = first.inputs.iter().map(|input| &input.passed).collect();
    let (styles, copies) = (row("style", kept.len()), row("copy", kept.len()));
    let companions = first.inputs.iter().map(Input::with_companion);
    let plain_directions = directions.iter().map(|direction| first.direction(quote!(&#direction)));
    let seeds = quote!(#(#companions.flatten(#plain_directions, &mut __seeds);)*);
    let (repeated, capture) = (push(call, &first, &seeds), capture(call));
    let zero_seeds = first.inputs.iter().map(Input::primal);
    let once = push(call, &first, &quote!(#(#private::seed_zeros(#zero_seeds, &mut __seeds);)*));
    first.with_inputs(quote! {
        #snapshots
        let __zero = #shapes;
        #(let #styles = #passed.style();)*
        let __kept = (#((#kept, #styles),)* #(#parts.clone(),)*);
        let __value = { #once }.0;
        let __differential = #private::differential(__zero, __kept, #capture |(#((#kept, #styles),)* #(#parts,)*), #pattern| {
            #(let mut #parts = #parts.clone();)*
            let mut __copying = ::core::default::Default::default();
            #(let mut #copies = ::core::option::Option::Some(#private::snapshot(#kept, &mut __copying));)*
            #(let mut #passed = #styles.pass(&mut #copies);)*
            { #repeated }.1
        });
        (__value, __differential)
    })
}
