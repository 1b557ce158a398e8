//! Reverse mode of a compiled function, with no tape.

use proc_macro2::TokenStream;
use quote::quote;

use super::model::{Derivative, Parameter};
use super::request::Kind;
use crate::syntax::{Key, is_unit, private};
use crate::twin::{float, is_nameable};

impl Parameter {
    fn place(&self) -> TokenStream {
        let name = &self.name;
        if self.is_reference() { quote!(*#name) } else { quote!(#name) }
    }

    /// Whether its cells must be found again. Those of a constant are, if the function writes them.
    fn is_input(&self) -> bool {
        self.kind != Kind::Const || self.is_unique()
    }
}

/// A statement that returns from the generated function, or else runs nothing.
pub fn attempt(derivative: &Derivative, key: Key) -> Option<TokenStream> {
    let result = derivative.output.as_ref().map(|output| &output.ty).filter(|ty| !is_unit(ty));
    if derivative.is_forward() || !is_nameable(derivative.primal) || result.is_some_and(|ty| float(ty).is_none()) {
        return None;
    }
    let (private, parameters, width) = (private(), &derivative.parameters, derivative.request.width);
    let (bridge, inputs) = (quote!(#private::bridge), || parameters.iter().filter(|each| each.is_input()));
    let fits = inputs().flat_map(|input| {
        let (place, shadows) = (input.place(), input.shadows.iter().map(|shadow| quote!(*#shadow)));
        let shadows = shadows.chain(input.shadows.is_empty().then(|| place.clone()));
        shadows.map(move |shadow| quote!(Pairing(&#place).is_covered_by(&#shadow)))
    });
    let offers = parameters.iter().map(|parameter| {
        let (place, offer) =
            (parameter.place(), if parameter.is_input() { quote!(offer_input) } else { quote!(offer_constant) });
        quote!(#bridge::Offer(&#place).#offer())
    });
    let offers = quote!((#(#offers,)*));
    let result = result.map_or(quote!(()), |ty| quote!(#ty));
    let seed = derivative.seed().map(|seed| quote!(__sweeps.seed(#seed);));
    let active: Vec<_> = inputs().filter(|input| input.kind == Kind::Active).map(|input| &input.name).collect();

    let lane = |lane: usize| {
        // Each pass meets every input, and does with it what `choose` says: to the shadow, or else to the value.
        let pass = |choose: &dyn Fn(&Parameter) -> (TokenStream, bool)| {
            let steps = inputs().map(|input| {
                let (place, (transfer, is_for_shadow)) = (input.place(), choose(input));
                let cursor = quote!(__cells.to(#bridge::Transfer::#transfer));
                match input.shadows.get(lane).filter(|_| is_for_shadow) {
                    Some(shadow) => quote!(#bridge::Pairing(&#place).beside(&mut *#shadow, #cursor);),
                    None => quote!(#bridge::Pairing(&mut #place).own(#cursor);),
                }
            });
            quote!(let mut __cells = __sweeps.cells(); #(#steps)*)
        };
        let is_output = |input: &Parameter| input.is_unique() && input.kind == Kind::Duplicated;
        let seeds = inputs()
            .any(is_output)
            .then(|| pass(&|input| (if is_output(input) { quote!(Seed) } else { quote!(Skip) }, true)));
        // Every lane starts from the same values.
        let writes = (lane + 1 == width && inputs().any(Parameter::is_unique))
            .then(|| pass(&|input| if input.is_unique() { (quote!(Value), false) } else { (quote!(Skip), true) }));
        let reads = pass(&|input| match input.kind {
            Kind::Const => (quote!(Skip), false),
            Kind::Duplicated if !input.is_unique() => (quote!(Add), true),
            _ => (quote!(Replace), true),
        });
        quote! {
            let ::core::option::Option::Some((mut __sweeps, __value)) =
                #bridge::Sweeping::forward::<#result, _, _>(#bridge::callee::<#key, _>(), #offers)
            else {
                break '__direct;
            };
            #(let mut #active = #active;)*
            #seed
            #seeds
            #writes
            __sweeps.reverse();
            #reads
            __cells.finish();
            __sweeps.finish();
        }
    };
    let (lanes, gathered) = ((0..width).map(lane), derivative.gathered(quote!(__value), &active));
    Some(quote! {
        '__direct: {
            use #bridge::probes::*;
            if !(true #(&& #bridge::#fits)*) {
                break '__direct;
            }
            #(#lanes)*
            return #gathered;
        }
    })
}
