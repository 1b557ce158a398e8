//! The first statements of a checkpoint's twin. See Note [Checkpoints on the tape] in the run-time crate.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, FnArg, Pat, ReturnType, Signature, parse_quote};

use super::function::Callers;
use super::mode_parameter;
use crate::syntax::{
    Passing, checkpoint, generated, generic_arguments, has_no_derivative, input_type, is_abstract, may_borrow,
    numbered, private, private_at,
};

/// A function, whose twin is to start with [`Checkpoint::prologue`].
pub struct Checkpoint<'a> {
    original: &'a Signature,
    callers: Callers,
    /// Binds the patterns that parameters had.
    bindings: TokenStream,
}

impl<'a> Checkpoint<'a> {
    /// Gives each parameter of `twin` a name, if the function is a checkpoint.
    pub fn of(
        attributes: &[Attribute],
        original: &'a Signature,
        twin: &mut Signature,
        callers: Callers,
    ) -> Option<Self> {
        checkpoint(attributes)?;
        let mut bindings = TokenStream::new();
        for (at, input) in twin.inputs.iter_mut().enumerate() {
            if let FnArg::Typed(syn::PatType { pat, .. }) = input
                && !matches!(&**pat, Pat::Ident(name) if name.by_ref.is_none() && name.subpat.is_none())
            {
                let name = numbered("argument", at);
                bindings.extend(quote!(let #pat = #name;));
                **pat = parse_quote!(#name);
            }
        }
        Some(Self { original, callers, bindings })
    }

    /// `callee` is how the twin calls itself, and `join` hands the call to sweeps, which have checkpoints of their own.
    pub fn prologue(&self, twin: &Signature, callee: TokenStream, join: Option<TokenStream>) -> TokenStream {
        let (private, mode, bindings) = (private(), mode_parameter(), &self.bindings);
        let call = self.refusal().map_or_else(|| self.call(twin, callee), syn::Error::into_compile_error);
        quote! {
            if !#private::checkpoint::is_run::<#mode>() {
                #join
                if const { <#mode as #private::Mode>::HAS_CHECKPOINTS } { #call }
            }
            #bindings
        }
    }

    fn refusal(&self) -> Option<syn::Error> {
        let Signature { inputs, output, generics, .. } = self.original;
        if let Some(input) = inputs.iter().find(|input| is_abstract(input, generics)) {
            let advice = "a checkpoint keeps a copy of each argument, so it needs a concrete type; write one, or put \
                          `checkpoint` on a function that calls this one";
            return Some(syn::Error::new_spanned(input, advice));
        }
        let ReturnType::Type(_, result) = output else { return None };
        let advice = "a checkpoint must return an owned, concrete type";
        (is_abstract(result, generics) || may_borrow(result)).then(|| syn::Error::new_spanned(result, advice))
    }

    fn call(&self, twin: &Signature, callee: TokenStream) -> TokenStream {
        let (private, mode, function) = (private(), mode_parameter(), crate::syntax::names::text(&self.original.ident));
        let output = |value: &dyn ToTokens| quote!(#private::checkpoint::Output(#value, ::core::marker::PhantomData::<#mode>).whole(__stash).success(__stash));
        let [mut keeps, mut restores, mut checks, mut writes] = [(); 4].map(|()| TokenStream::new());
        let (mut passed, mut outputs) = (Vec::new(), vec![output(&quote!(__result))]);
        for (at, (original, input)) in self.original.inputs.iter().zip(&twin.inputs).enumerate() {
            let passing = Passing::of(&input_type(original));
            let (name, is_plain) = match (original, input) {
                (FnArg::Typed(original), FnArg::Typed(input)) => {
                    let Pat::Ident(name) = &*input.pat else { continue };
                    (
                        name.ident.to_token_stream(),
                        has_no_derivative(&original.attrs) && self.callers == Callers::Informed,
                    )
                }
                (_, FnArg::Receiver(receiver)) => (receiver.self_token.to_token_stream(), false),
                _ => continue,
            };
            let [kept, copy] = ["kept", "copy"].map(|stem| numbered(stem, at));
            let (span, shown) = (generated(original.span()), name.to_string());
            let (located, keep) = (private_at(span), syn::Ident::new(if is_plain { "cloned" } else { "keep" }, span));
            let referent = if passing == Passing::Owned { quote!(&#name) } else { quote!(&*#name) };
            let input =
                quote_spanned!(span=> #located::checkpoint::Input(#referent, ::core::marker::PhantomData::<#mode>));
            keeps.extend(quote!(let #kept = #input.#keep(&mut __arguments);));
            restores.extend(quote!(let mut #copy = #kept.restore(__unstash);));
            passed.push(passing.lend(&copy));
            match passing {
                Passing::Owned => {}
                Passing::Shared => checks.extend(quote!(#kept.require_unchanged::<#mode>(&#copy, #function, #shown);)),
                Passing::Unique => {
                    let position = syn::Index::from(outputs.len());
                    writes
                        .extend(quote!(#private::Assign::assign(#name, __outputs.#position.restore(&mut __unstash));));
                    outputs.push(output(&copy));
                }
            }
        }
        let generics = generic_arguments(&self.original.generics);
        let mut run = quote!(#callee::<#(#generics),*>(#(#passed),*));
        if matches!(self.original.safety, syn::Safety::Unsafe(_)) {
            run = quote!(unsafe { #run });
        }
        quote! {
            use #private::checkpoint::{Cloneable as _, Unsplit as _};
            let mut __arguments = <#private::checkpoint::Stash<#mode> as ::core::default::Default>::default();
            #keeps
            let (__outputs, mut __unstash) = #private::checkpoint::call(#function, __arguments, move |__unstash, __stash| {
                #restores
                #private::checkpoint::begin_run();
                let __result = #run;
                #checks
                (#(#outputs,)*)
            });
            let __result = __outputs.0.restore(&mut __unstash);
            #writes
            return __result;
        }
    }
}
