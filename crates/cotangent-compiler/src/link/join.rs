//! The first statement of a twin, which hands a call on the tape to the compiled sweeps where that pays.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{FnArg, Pat, ReturnType, Signature};

use super::bridge;
use crate::syntax::{Key, mentions};
use crate::twin::{is_nameable, mode_parameter};

/// Nothing where the signature already rules that out.
pub fn join(key: Key, original: &Signature, twin: &Signature) -> Option<TokenStream> {
    let (bridge, mode) = (bridge(), mode_parameter());
    let ReturnType::Type(_, result) = &twin.output else { return None };
    let is_opaque = mentions(original, &|word| word == "impl" || word == "dyn");
    if !is_nameable(original) || is_opaque || matches!(**result, syn::Type::Never(_)) {
        return None;
    }
    let arguments = twin.inputs.iter().map(|input| match input {
        FnArg::Receiver(receiver) => Some(receiver.self_token.to_token_stream()),
        FnArg::Typed(parameter) => match &*parameter.pat {
            Pat::Ident(pattern) if parameter.attrs.is_empty() => Some(pattern.ident.to_token_stream()),
            _ => None,
        },
    });
    let arguments: Vec<TokenStream> = arguments.collect::<Option<_>>()?;
    let fused = super::fused::join(key, original, &arguments);
    Some(quote! {{
        use #bridge::probes::*;
        #fused
        let __join = #bridge::Join::<#mode, #result>(::core::marker::PhantomData);
        if let ::core::option::Option::Some(__result) =
            __join.try_compiled(#bridge::callee::<#key, _>(), (#(#bridge::Offer(&#arguments).offer_twin(),)*))
        {
            return __result;
        }
    }})
}
