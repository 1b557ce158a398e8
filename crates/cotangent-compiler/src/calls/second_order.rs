//! `hvp!`, `hessian!` and their kin. See Note [Second order] in the run-time crate.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::invocation::{Input, Invocation, hidden, one_or_tuple};
use super::model::{Call, Kind};
use super::reverse::seeded;
use crate::link::direct_products;
use crate::syntax::private;

/// One pass from the directions in `__pass`, a `&mut Curvature<lanes>`, to its products.
///
/// It gives `success`, which may use `__value`, as the function gives its value: bare or in a `Result`. Where the
/// function's twin has run, `afterwards` runs last, and can take what is held.
pub(super) fn products(
    invocation: &Invocation,
    lanes: &TokenStream,
    success: &TokenStream,
    afterwards: &TokenStream,
) -> TokenStream {
    let private = private();
    let mode = quote!(#private::SecondOrder::<{ #lanes }>);
    let (hold, run) = (invocation.hold(&mode, &hidden("inputs")), invocation.run(&mode));
    let seeded = seeded(invocation, &mode, quote!(__pass.sweep(&mut __adjoints); #success));
    // The mode has two levels, and a `Param` counts one scope for each.
    let taped = quote!({
        let mut __inputs = __pass.inputs();
        #hold
        let __recording = __inputs.record();
        let __forward_scope = #private::Scope::enter();
        #run
        __forward_scope.leave();
        #seeded
        #afterwards
        __form.outcome(__result)
    });
    match direct_products(&invocation.call.function, &invocation.inputs, success) {
        Some(direct) => quote!(if let ::core::option::Option::Some(__result) = #direct { __result } else #taped),
        None => taped,
    }
}

pub fn hvp(call: &Call) -> TokenStream {
    let (private, invocation) = (private(), Invocation::new(call));
    let direct = |input: &Input| {
        let (direction, companion) = (input.companion.as_ref()?, input.with_companion());
        Some(quote_spanned!(input.span=> #companion.flatten(#direction, __pass.seeds()); __pass.end_input();))
    };
    let directions = invocation.inputs.iter().filter_map(direct);
    let active = invocation.inputs.iter().filter(|input| input.is_active);
    let tangents = one_or_tuple(&active.map(|input| invocation.tangent_of(input.primal())).collect::<Vec<_>>());
    let [gradient, product] =
        [quote!(gradient), quote!(product)].map(|part| quote!({ let mut __stream = __pass.#part(); #tangents }));
    let success = match call.kind {
        Kind::Hvp => product,
        Kind::ValueAndHvp => quote!((__value, #product)),
        _ => quote!((__value, #gradient, #product)),
    };
    let success = quote!(let __products = #success; __products);
    let pass = products(&invocation, &quote!(1), &success, &invocation.write_back());
    invocation.with_inputs(quote! {
        let __pass = &mut #private::Curvature::<1>::start();
        #(#directions)*
        let __outcome = #pass;
        __outcome
    })
}
