//! The twin of a function with a custom rule, which has none of its body.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{FnArg, Signature};

use super::Rewriter;
use super::function::{Callers, name_parameters};
use crate::rules::{Parameter, Role, Ruled, Site};
use crate::syntax::{Passing, numbered, private};

impl Rewriter {
    /// The signature and the body of the twin, if the function has a rule.
    pub(super) fn ruled(&mut self, site: &Site, callers: Callers) -> Option<(Signature, TokenStream)> {
        let (ruled, mut signature) = (site.ruled()?, site.signature.clone());
        let mut names: Vec<_> = name_parameters(&mut signature).iter().map(ToTokens::to_token_stream).collect();
        if let Some(FnArg::Receiver(receiver)) = signature.inputs.first_mut() {
            receiver.mutability = None;
            names.insert(0, receiver.self_token.to_token_stream());
        }
        let twin = self.in_function(|this| this.signature(&signature, callers));
        // A rule's mistakes are reported once, where its call is defined.
        let Ok(ruled) = ruled else { return Some((twin, quote!(let _ = (#(#names,)*); ::core::unreachable!()))) };

        let mut lowerings = TokenStream::new();
        for (at, (parameter, name)) in ruled.parameters.iter().zip(&mut names).enumerate() {
            if parameter.role == Role::Unmentioned || parameter.role == Role::Cut && callers == Callers::Uninformed {
                let plain = numbered("plain", at).into_token_stream();
                lowerings.extend(self.made_plain(&ruled, parameter, name, &plain));
                *name = plain;
            }
        }
        let body = ruled.twin_body(&names);
        Some((twin, quote!(#lowerings #body)))
    }

    fn made_plain(&self, ruled: &Ruled, parameter: &Parameter, twin: &TokenStream, plain: &TokenStream) -> TokenStream {
        let (private, mode, function, Parameter { name, referent, .. }) =
            (private(), &self.mode, &ruled.name, parameter);
        let is_shared = parameter.passing == Passing::Shared;
        let check = (parameter.role == Role::Unmentioned).then(|| {
            let lent = if is_shared { quote!(#twin) } else { quote!(&#twin) };
            quote!(#private::rules::Unmentioned(#lent, ::core::marker::PhantomData::<#mode>).require_constant(#function, #name);)
        });
        // The copy of a slice is a `Vec`.
        let (ty, value) = (is_shared.then(|| quote!(: &#referent)), self.plain_argument(twin, &parameter.ty));
        quote!(#check let #plain #ty = #value;)
    }
}
