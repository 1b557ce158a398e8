//! `jacobian!`, and the passes that all Jacobians are made of. See Note [Passes] in the run-time crate.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::invocation::{Input, Invocation, hidden};
use super::model::{Call, Kind};
use crate::syntax::{generated, located, private};

pub fn dense(call: &Call) -> TokenStream {
    let (private, invocation) = (private(), Invocation::new(call));
    let (jacobian, arms) = (invocation.step("jacobian"), invocation.first_order_arms());
    let outer = invocation.outer().map(|outer| quote!(::<#outer, _, _, _>));
    let result = if call.kind == Kind::Jacobian { quote!(__both.1) } else { quote!(__both) };
    invocation.with_passes(
        quote!(#private::matrix::#jacobian #outer(&__columns, |__pass| match __pass.way() { #arms })),
        result,
    )
}

impl Invocation<'_> {
    /// Evaluates the arguments, then `passes`, which may use `__columns`, and then `result` from its `__both`.
    pub(super) fn with_passes(&self, passes: TokenStream, result: TokenStream) -> TokenStream {
        let private = private();
        let primals = self.inputs.iter().filter(|input| input.is_active).map(Input::primal);
        let written: Vec<_> = (0..self.inputs.len()).map(|index| format_ident!("__written{index}")).collect();
        let take_written = self.inputs.iter().zip(&written).map(|(Input { passed, parts, .. }, written)| {
            let parts = self.outer().map_or(quote!(__no_parts), |_| quote!(#parts));
            quote!(#passed.take_written(#written, &mut #parts);)
        });
        let no_parts =
            self.outer().is_none().then(|| quote!(let mut __no_parts = #private::Parts::<#private::Plain>::CONSTANT;));
        self.with_inputs(quote! {
            use #private::matrix::probes::*;
            let __columns = #private::matrix::Columns::of(|__counting| { #(__counting.argument(#primals);)* });
            let (__outcome, (__form, #(#written,)*)) = #passes;
            #no_parts
            #(#take_written)*
            __form.outcome(__outcome.map(|__both| #result))
        })
    }

    /// Hides each argument behind what stands for it in one pass.
    pub(super) fn stand_ins(&self) -> TokenStream {
        let stand_in = |Input { passed, span, .. }: &Input| {
            let for_pass = Ident::new("for_pass", *span);
            quote!(let mut #passed = #passed.#for_pass();)
        };
        self.inputs.iter().map(stand_in).collect()
    }

    /// One pass in `mode`. `outcome` binds `__form` and `__outcome`, from `__ready` and `__output`.
    pub(super) fn pass(&self, mode: &TokenStream, lifter: TokenStream, outcome: TokenStream) -> TokenStream {
        let (hold, run) = (self.hold(mode, &hidden("lifter")), self.run(mode));
        let (passed, held): (Vec<_>, Vec<_>) = self.inputs.iter().map(|input| (&input.passed, &input.held)).unzip();
        let stand_ins = self.stand_ins();
        quote! {{
            let mut __lifter = #lifter;
            #hold
            let __ready = __lifter.record();
            #stand_ins
            #run
            #outcome
            (__outcome, (__form, #(#passed.written(#held),)*))
        }}
    }

    /// A pass whose rows are the floats of the result. `read` gives the plain value of `__output`.
    pub(super) fn pass_of_rows(&self, mode: &TokenStream, lifter: TokenStream, read: TokenStream) -> TokenStream {
        let (private, error) = (private(), self.returned(mode, quote!(__error)));
        let read = located(read, generated(self.call.function.span()));
        let value = match self.outer() {
            None => read,
            Some(_) => quote!({ #read; #private::shifted::<#mode, _, _>(&__output, #private::Layer::outer) }),
        };
        let outcome = quote! {
            let (__form, __output) = #private::matrix::Returned(__output).or_error();
            let __outcome = match __output {
                ::core::result::Result::Ok(__output) => ::core::result::Result::Ok(#value),
                ::core::result::Result::Err(__error) => ::core::result::Result::Err(#error),
            };
        };
        self.pass(mode, lifter, outcome)
    }

    /// The last arms of a `match` on the way of `__pass`. A nested call has no wide pass, which is dear to compile.
    pub(super) fn first_order_arms(&self) -> TokenStream {
        let private = private();
        let outer = self.outer().cloned().unwrap_or_else(|| quote!(#private::Plain));
        let forward = |lanes: TokenStream| {
            let lanes = quote!({ #private::matrix::#lanes });
            let read = quote!(__pass.pushed::<#lanes, _>(&__output));
            self.pass_of_rows(&quote!(#private::Fwd::<#outer, #lanes>), quote!(__pass.lanes()), read)
        };
        let (taped, inputs) = (self.over_outer(quote!(Rev)), self.over_outer(quote!(Inputs)));
        let reverse = self.pass_of_rows(&taped, quote!(#inputs::start()), quote!(__pass.pulled(__ready, &__output)));
        let (narrow, wide) =
            (forward(quote!(NARROW)), self.outer().is_none().then(|| forward(quote!(WIDE))).into_iter());
        quote! {
            #private::matrix::Way::Reverse => #reverse
            #(#private::matrix::Way::Wide => #private::matrix::wide(#[inline(always)] || #wide),)*
            _ => #narrow
        }
    }
}
