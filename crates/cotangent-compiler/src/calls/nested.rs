//! The steps in which a call inside a twin differs from an outermost one. See Note [Nesting] in the run-time crate.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::invocation::{Input, Invocation};
use crate::syntax::{private, row};

impl Invocation<'_> {
    /// Runs `body` on plain copies of the arguments, with each input's `parts` bound too.
    pub(super) fn with_twin_inputs(
        &self,
        outer: &TokenStream,
        values: &[impl ToTokens],
        companions: &[TokenStream],
        body: TokenStream,
    ) -> TokenStream {
        let private = private();
        let split = |(input, value): (&Input, _)| {
            let sharing = if input.is_active { quote!(&mut __sharing) } else { quote!(&mut #private::Memo::new()) };
            quote! {
                #private::shift::<#outer, _>((#value).__reborrow()).peel().floatless().owned_floatless()
                    .split_borrowed(#sharing).split(#sharing)
            }
        };
        let splits = self.inputs.iter().zip(values).map(split);
        let (copies, twins) = (row("copy", values.len()), row("twin", companions.len()));
        let parts: Vec<_> = self.inputs.iter().map(|input| &input.parts).collect();
        let stand_ins: Vec<_> = copies.iter().map(|copy| quote!(#copy.stand_in())).collect();
        let body = self.with_plain_inputs(&stand_ins, &twins, body);
        quote! {
            let mut __sharing = #private::Memo::new();
            match (#(#splits,)* #(#companions,)*) {
                (#((mut #copies, mut #parts),)* #(#twins,)*) => {
                    let __result = #body;
                    #(#copies.rejoin(&#parts);)*
                    __result
                }
            }
        }
    }

    /// The name of a run-time step that has a `twin_` form.
    pub fn step(&self, name: &str) -> Ident {
        format_ident!("{}{name}", if self.outer().is_some() { "twin_" } else { "" })
    }

    /// A reference to the plain tangent that is, or stands for, the one that `direction` refers to. It needs `__marks`.
    pub fn direction(&self, direction: impl ToTokens) -> TokenStream {
        let private = private();
        match self.outer() {
            None => direction.into_token_stream(),
            Some(outer) => quote!(&#private::shift::<#outer, _>(#direction).peel().peel().marked(&mut __marks)),
        }
    }

    /// The value of `__stream`, from which the inputs' gradients are read. It sweeps `__adjoints`.
    pub fn stream(&self) -> TokenStream {
        let private = private();
        match self.outer() {
            None => quote!(#private::stream(__adjoints.sweep())),
            Some(_) => quote!(#private::Marks::reading(__adjoints.sweep().iter().copied())),
        }
    }

    pub fn tangent_of(&self, primal: TokenStream) -> TokenStream {
        let private = private();
        match self.outer() {
            None => quote!(#private::tangent_of(#primal, &mut __stream)),
            Some(_) => quote!(__stream.tangent_of(#primal)),
        }
    }

    /// Reads the gradient by `input` from `__stream`, into its destination if it has one.
    pub fn gradient_by(&self, input: &Input) -> TokenStream {
        match &input.companion {
            Some(destination) => self.overwrite(input, destination),
            None => self.tangent_of(input.primal()),
        }
    }

    fn overwrite(&self, input: &Input, destination: &Ident) -> TokenStream {
        let (private, companion) = (private(), input.with_companion());
        let overwrite = |plain| quote_spanned!(input.span=> #companion.overwrite(#plain, &mut __stream));
        let Some(outer) = self.outer() else { return overwrite(quote!(#destination)) };
        let (sharing, overwrite) = (quote!(&mut #private::Memo::new()), overwrite(quote!(__plain.stand_in())));
        quote!({
            let mut __plain = #private::shift::<#outer, _>(#destination).peel().split_borrowed(#sharing).split(#sharing).0;
            #overwrite;
            __plain.unmark(&mut __stream)
        })
    }

    /// What the caller gets for `twin`, a value of any type in `mode`.
    pub fn returned(&self, mode: &TokenStream, twin: TokenStream) -> TokenStream {
        let private = private();
        match self.outer() {
            None => quote!(#private::Lowering(#twin).in_mode::<#mode>().returned()),
            Some(_) => quote!(#private::shift::<#mode, _>(#twin).owned_floatless().converted(#private::Layer::outer).0),
        }
    }
}
