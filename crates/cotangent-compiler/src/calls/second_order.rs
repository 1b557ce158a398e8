//! `hvp!`, `hessian!` and their kin. See Note [Second order] in the run-time crate.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::invocation::{Input, Invocation, hidden};
use super::model::{Call, Kind};
use super::reverse::seeded;
use crate::link::direct_products;
use crate::syntax::{one_or_tuple, private, row};

impl Invocation<'_> {
    /// A closure that makes one pass from the directions in a `&mut Curvature<lanes>` to its products, and can run again.
    ///
    /// It gives the function's value or error, its `Form`, and what was written to the arguments unless no twin ran.
    pub(super) fn products(&self, lanes: &TokenStream) -> TokenStream {
        let (private, written) = (private(), self.written());
        let taped = self.taped_products(lanes, self.stand_ins(), &quote!(__value));
        let taped = quote!(#taped (__result, (__form, ::core::option::Option::Some((#written)))));
        let direct = quote! {
            (::core::result::Result::Ok(__value), (#private::Form::default(), ::core::option::Option::None))
        };
        let pass = self.direct_or(&direct, taped);
        quote!(|__pass: &mut #private::Curvature<{ #lanes }>| #pass)
    }

    /// Evaluates the arguments, then `passes`, which runs [`Self::products`] and may use `__columns` and the `Curvature`
    /// `__pass`, and then `result` from its `__both`.
    pub(super) fn with_products(&self, lanes: &TokenStream, passes: TokenStream, result: TokenStream) -> TokenStream {
        let (private, columns) = (private(), self.columns());
        let primals = self.inputs.iter().filter(|input| input.is_active).map(Input::primal);
        let passed = self.inputs.iter().map(|input| &input.passed);
        let written = row("written", self.inputs.len());
        self.with_inputs(quote! {
            #columns
            let __pass = &mut #private::Curvature::<{ #lanes }>::start();
            #(__pass.add_input(#primals);)*
            let (__outcome, (__form, __written)) = #passes;
            if let ::core::option::Option::Some((#(#written,)*)) = __written {
                #(#passed.take_written(#written, &mut #private::Parts::<#private::Swept<{ #lanes }>>::default());)*
            }
            __form.outcome(__outcome.map(|__both| #result))
        })
    }

    /// Runs the twin and sweeps its tape into `__pass`. Leaves `__form`, and a `__result` of `success` or the error.
    fn taped_products(&self, lanes: &TokenStream, lenders: TokenStream, success: &TokenStream) -> TokenStream {
        let private = private();
        let mode = quote!(#private::SecondOrder::<{ #lanes }>);
        let (hold, run) = (self.hold(&mode, &hidden("inputs")), self.run(&mode));
        let seeded = seeded(self, &mode, quote!(__pass.sweep(__number, &mut __adjoints); #success));
        // The mode has two levels, and a `Param` counts one scope for each.
        quote! {
            let mut __inputs = __pass.inputs();
            #hold
            let __recording = __inputs.record();
            #lenders
            let __forward_scope = #private::Scope::enter();
            #run
            __forward_scope.leave();
            #seeded
        }
    }

    /// Gives `direct`, which may use `__value`, if the compiled sweeps can make the pass, and otherwise `taped`.
    fn direct_or(&self, direct: &TokenStream, taped: TokenStream) -> TokenStream {
        match direct_products(&self.call.function, &self.inputs, direct) {
            Some(direct) => {
                quote!(if let ::core::option::Option::Some(__result) = #direct { __result } else { #taped })
            }
            None => quote!({ #taped }),
        }
    }
}

pub fn hessian(call: &Call) -> TokenStream {
    let (private, invocation) = (private(), Invocation::new(call));
    let lanes = quote!(#private::matrix::HESSIAN_LANES);
    let products = invocation.products(&lanes);
    let result = if call.kind == Kind::Hessian { quote!(__both.1) } else { quote!(__both) };
    invocation.with_products(&lanes, quote!(#private::matrix::hessian(&__columns, __pass, #products)), result)
}

pub fn hvp(call: &Call) -> TokenStream {
    let (private, invocation) = (private(), Invocation::new(call));
    let direct = |input: &Input| {
        let (direction, companion) = (input.companion.as_ref()?, input.with_companion());
        Some(quote_spanned!(input.span=> #companion.flatten(#direction, __pass.seeds()); __pass.end_input();))
    };
    let directions = invocation.inputs.iter().filter_map(direct);
    let active = invocation.inputs.iter().filter(|input| input.is_active);
    let tangents = one_or_tuple(active.map(|input| invocation.tangent_of(input.primal())));
    let [gradient, product] =
        [quote!(gradient), quote!(product)].map(|part| quote!({ let mut __stream = __pass.#part(); #tangents }));
    let success = match call.kind {
        Kind::Hvp => product,
        Kind::ValueAndHvp => quote!((__value, #product)),
        _ => quote!((__value, #gradient, #product)),
    };
    let success = quote!(let __products = #success; __products);
    let (taped, write_back) = (invocation.taped_products(&quote!(1), quote!(), &success), invocation.write_back());
    let pass = invocation.direct_or(&success, quote!(#taped #write_back __form.outcome(__result)));
    invocation.with_inputs(quote! {
        let __pass = &mut #private::Curvature::<1>::start();
        #(#directions)*
        let __outcome = #pass;
        __outcome
    })
}
