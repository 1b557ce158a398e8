//! `jacobian!`, and the passes that all Jacobians are made of. See Note [Passes] in the run-time crate.

use proc_macro2::TokenStream;
use quote::quote;

use super::invocation::Invocation;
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
