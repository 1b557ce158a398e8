//! The twin of a tangent. Its fields are found by projection, so its generic arguments stay plain.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{GenericParam, WherePredicate, parse_quote};

use super::model::{Field, Model};
use super::twin::Twin;
use super::{conversions, direct_name};
use crate::syntax::{private, without_clippy};
use crate::twin::{mode_parameter, named_macro, with_mode};

pub fn expand(model: &Model) -> TokenStream {
    let (private, mode, lints) = (private(), mode_parameter(), without_clippy());
    let twin_type = |Field { ty, .. }: &Field| quote!(<#ty as #private::Twinned>::Twin<#mode>);
    let types = model.variants.iter().map(|variant| variant.fields.iter().map(twin_type).collect()).collect();
    let twin = Twin { model, generics: with_mode(&model.input.generics), types };
    let (declaration, constructor, conversions) = (twin.declaration(), twin.constructor(), conversions::expand(&twin));
    let (ty, parameters, bounds, answers) =
        (twin.ty(), twin.generics.params.iter(), lowering_bounds(model), answers(model));
    quote! {
        #lints
        #declaration
        #answers
        #lints
        const _: () = {
            #constructor
            #conversions
            #private::tangent_operators! { twin #mode [#(#parameters,)*] #ty, [#(#bounds,)*] }
        };
    }
}

/// What a tangent's twin needs in order to be lowered. It holds of every type, but no bound can say so for all modes.
pub fn lowering_bounds(model: &Model) -> Vec<WherePredicate> {
    let (private, mode) = (private(), mode_parameter());
    let bound = |syn::TypeParam { ident, .. }: &syn::TypeParam| {
        let tangent = quote!(#private::Tangent<#ident>);
        parse_quote!(<#tangent as #private::Twinned>::Twin<#mode>: #private::Lower<#mode, Plain = #tangent>)
    };
    model.input.generics.type_params().filter(|_| model.is_tangent).map(bound).collect()
}

/// The type's macro. It is given the twins of the arguments, and goes back to the plain ones.
fn answers(model: &Model) -> TokenStream {
    let (private, input) = (private(), model.input);
    let written = input.generics.params.iter().enumerate().map(|(index, parameter)| {
        let name = format_ident!("argument{index}");
        match parameter {
            GenericParam::Type(_) => (quote!($#name:ty,), quote!(<$#name as #private::Lower<$M>>::Plain,)),
            _ => (quote!($#name:tt,), quote!($#name,)),
        }
    });
    let inferred = input.generics.params.iter().filter(|parameter| !matches!(parameter, GenericParam::Lifetime(_)));
    let cases = [(quote!(<>), quote!()), (quote!(), inferred.map(|_| quote!(_,)).collect()), written.collect()];
    let (head, direct) = (quote!($M:ty, [$($prefix:tt)*] [$($path:tt)*]), direct_name(&input.ident));
    let arms = cases.iter().map(|(pattern, arguments)| {
        let twin = quote!(<$($path)*<#arguments> as #private::Twinned>::Twin<$M>);
        quote! {
            (type #head [#pattern] $plain:tt $($rest:tt)*) => { #private::Same::<#twin> $($rest)* };
            (constructor #head [#pattern] $plain:tt) => { <#twin>::__new };
            (direct #head [#pattern] $plain:tt) => { $($prefix)* #direct<#arguments $M> };
        }
    });
    let arms = quote!(#(#arms)* (derived else $otherwise:tt { $($then:tt)* }) => { $($then)* };);
    named_macro(&input.ident, model.key, &input.vis, &[], arms)
}
