//! What the macros share that run their function several times. See Note [Passes] in the run-time crate.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::invocation::{Input, Invocation, hidden};
use crate::syntax::{private, row};

impl Invocation<'_> {
    /// Evaluates the arguments, then `passes`, which may use `__columns`, and then `result` from its `__both`.
    pub(super) fn with_passes(&self, passes: TokenStream, result: TokenStream) -> TokenStream {
        let (private, columns) = (private(), self.columns());
        let written = row("written", self.inputs.len());
        let take_written = self.inputs.iter().zip(&written).map(|(Input { passed, parts, .. }, written)| {
            let parts = self.outer().map_or(quote!(__no_parts), |_| quote!(#parts));
            quote!(#passed.take_written(#written, &mut #parts);)
        });
        let no_parts =
            self.outer().is_none().then(|| quote!(let mut __no_parts = #private::Parts::<#private::Plain>::CONSTANT;));
        self.with_inputs(quote! {
            #columns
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
        let (stand_ins, written) = (self.stand_ins(), self.written());
        quote! {{
            let mut __lifter = #lifter;
            #hold
            let __ready = __lifter.record();
            #stand_ins
            #run
            #outcome
            (__outcome, (__form, #written))
        }}
    }

    /// Binds `__columns`, and brings the probes of a pass into scope.
    pub(super) fn columns(&self) -> TokenStream {
        let (private, primals) = (private(), self.inputs.iter().filter(|input| input.is_active).map(Input::primal));
        quote! {
            use #private::matrix::probes::*;
            let __columns = #private::matrix::Columns::of(|__counting| { #(__counting.argument(#primals);)* });
        }
    }

    /// What a pass wrote to each argument, each with a comma.
    pub(super) fn written(&self) -> TokenStream {
        self.inputs.iter().map(|Input { passed, held, .. }| quote!(#passed.written(#held),)).collect()
    }
}
