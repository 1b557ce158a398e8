//! Lowers and compiles a unit, and assembles all that the compiled tier adds to it.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

use super::candidates::{Candidate, candidates};
use super::chain::Answer;
use super::compile::{Compilation, foreign};
use super::handle::Handle;
use super::{plain_types, rules};
use crate::ir;
use crate::lower::{self, Compiled, LoweredItem};
use crate::syntax::{private, without_clippy};
use crate::twin::Member;
use crate::unit::{Decline, Unit};

pub fn assemble(members: &[Member], unit: &Unit, answers: &[Answer]) -> TokenStream {
    let (private, candidates) = (private(), candidates(members));
    let lower::Lowered { module, items, audits, rules, interfaces } = lower::lower(unit, answers);
    let (rules, unusable) = rules::handles(members, &rules);
    let with_usable_rules = |candidate| {
        let compiled = outcome(candidate, &items)?;
        let decline = foreign(&module, compiled.index).into_iter().find_map(|callee| unusable.get(&callee.key));
        decline.map_or(Ok(compiled), |decline| Err(decline.clone()))
    };
    let outcomes: Vec<Result<&Compiled, Decline>> = candidates.iter().map(with_usable_rules).collect();
    let roots: Vec<usize> = outcomes.iter().flatten().map(|compiled| compiled.index).collect();
    let plain_types = plain_types::impls(members, &outcomes.iter().flatten().copied().collect::<Vec<_>>());
    let compilation = Compilation::new(module, &roots, &interfaces);

    let free = candidates.iter().map(|each| each.owner.is_none().then(|| (each.key.0, each.signature.clone())));
    let seen_from_outside = lower::foreign_signatures(unit, &free.collect::<Vec<_>>());

    let (mut inside, mut outside) = (compilation.text(), TokenStream::new());
    for (position, (candidate, outcome)) in candidates.iter().zip(outcomes).enumerate() {
        let outcome = outcome.and_then(|compiled| match compilation.adjoint(compiled.index) {
            Ok(adjoint) => Ok((compiled, adjoint)),
            Err(reason) => Err(Decline::new(candidate.signature.ident.span(), reason)),
        });
        let handle =
            Handle { name: format_ident!("Function{position}"), candidate, compilation: &compilation, outcome };
        inside += &handle.definition(seen_from_outside[position].as_ref());
        outside.extend(handle.in_users_scope(unit, answers));
    }
    let constants =
        compilation.externals.iter().enumerate().map(|(position, (text, ty))| external(position, text, *ty));
    let (inside, without_clippy) = (tokens(&inside), without_clippy());
    quote! {
        #without_clippy
        const _: () = {
            #[doc(hidden)]
            #[allow(arithmetic_overflow, unconditional_panic)]
            pub mod __sweeps {
                use #private::sweeps::*;
                pub struct Outside;
                #inside
            }
            impl __sweeps::Outside { #(#constants)* }
            #audits
            #rules
            #plain_types
            #outside
        };
    }
}

/// Text that this crate wrote, which is well formed unless it has a bug.
fn tokens(text: &str) -> TokenStream {
    text.parse()
        .unwrap_or_else(|_| quote!(::core::compile_error!("cotangent wrote code that does not parse, which is a bug");))
}

fn outcome<'i>(candidate: &Candidate, items: &'i [LoweredItem]) -> Result<&'i Compiled, Decline> {
    let name = &candidate.signature.ident;
    let text = |ty: &syn::Type| ty.to_token_stream().to_string();
    let owner = candidate.owner.map(|owner| text(&owner.self_ty));
    let mut same =
        items.iter().filter(|item| item.signature.ident == *name && item.self_type.as_ref().map(text) == owner);
    match (same.next(), same.next()) {
        _ if candidate.owner.is_some_and(|owner| owner.trait_.is_some()) => {
            Err(Decline::new(name.span(), "it implements a trait"))
        }
        (Some(item), None) => item.outcome.as_ref().map_err(Decline::clone),
        _ => Err(Decline::new(name.span(), "it is not the only function of its name")),
    }
}

/// Reads a constant from outside the unit. The audit makes sure that it has the type.
fn external(position: usize, text: &str, ty: ir::Type) -> TokenStream {
    let (private, name, value, ty) =
        (private(), format_ident!("constant_{position}"), tokens(text), format_ident!("{ty}"));
    quote! {
        #[inline(always)]
        fn #name() -> ::core::primitive::#ty { #private::bridge::constant_as(&#value) }
    }
}
