//! The impls that take a value to its twin and back, and to its tangent.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::parse_quote;
use syn::spanned::Spanned;

use super::model::{Field, Kind, Model};
use super::twin::Twin;
use super::{tangent_twin, walks};
use crate::link::{Variant, boundary_impls};
use crate::syntax::{generated, private, substitute};
use crate::twin::{mode_parameter, with_mode};

pub fn expand(twin: &Twin) -> TokenStream {
    let model = twin.model;
    if !model.converts {
        return quote!();
    }
    let (private, mode, name, twin_name) = (private(), mode_parameter(), &model.input.ident, model.twin_name());
    let (generics, arguments, _) = model.input.generics.split_for_impl();
    let [twinned, differentiable] = [quote!(#private::Twinned), quote!(#private::Differentiable)]
        .map(|bound| model.generics_where(&bound).where_clause);
    let deep = model.arguments(|name| quote!(<#name as #private::Twinned>::Twin<#mode>));
    let lifts = model.variants.iter().enumerate().map(|(index, variant)| {
        let (pattern, built) = (variant.pattern(quote!(Self)), twin.build(index, |field, ty| lift(model, field, ty)));
        quote!(#pattern => #built,)
    });
    let (tangent, lower, boundary) = (walks::methods(model), lower(twin), boundary(twin));
    let subject = if model.variants.is_empty() { quote!(*self) } else { quote!(self) };
    quote! {
        #[doc(hidden)]
        impl #generics #private::Twinned for #name #arguments #twinned {
            type Twin<#mode: #private::Mode> = #twin_name<#(#deep,)* #mode>;
        }
        #[automatically_derived]
        impl #generics #private::Differentiable for #name #arguments #differentiable {
            #[inline]
            fn __twin<#mode: #private::Mode>(&self, __lifter: &mut impl #private::Lifter<#mode>) -> Self::Twin<#mode> {
                match #subject { #(#lifts)* }
            }
            #tangent
        }
        #[doc(hidden)]
        impl #generics #private::Liftable for #name #arguments #differentiable {}
        #lower
        #boundary
    }
}

/// The compiled tier takes types as arguments and results, unless they are generic or structs without fields.
fn boundary(twin: &Twin) -> Option<TokenStream> {
    let (model, name) = (twin.model, &twin.model.input.ident);
    let impls = |ty: TokenStream, generics, types: Vec<TokenStream>| {
        let mut types = types.into_iter();
        let variants = model.variants.iter().map(|variant| {
            let fields = variant.fields.iter().zip(&mut types);
            let fields = fields.map(|(field, ty)| (field.member.clone(), ty, field.kind != Kind::NoDerivative));
            Variant { name: variant.name, fields: fields.collect() }
        });
        boundary_impls(name, &ty, generics, &variants.collect::<Vec<_>>())
    };
    (!model.is_tangent && !twin.has_marker() && model.input.generics.params.is_empty()).then(|| {
        let plain = impls(
            quote!(#name),
            &model.input.generics,
            model.fields().map(|field| field.ty.to_token_stream()).collect(),
        );
        let twin = impls(twin.ty(), &twin.generics, twin.types.concat());
        let with_tangents = model.fields().filter(|field| field.kind != Kind::NoDerivative);
        let members = with_tangents.map(|field| &field.member);
        let paired = (!model.is_enum()).then(|| crate::link::paired_impl(name, members));
        quote!(#plain #twin #paired)
    })
}

pub fn conversion(model: &Model, field: &Field, twin: &TokenStream) -> TokenStream {
    let (private, mode, ty) = (private(), mode_parameter(), &field.ty);
    let label = format!("field `{}` of `{}`", field.member.to_token_stream(), model.input.ident);
    quote!(#private::Conversion::<#ty, #twin, #mode>(#label, ::core::marker::PhantomData))
}

fn lift(model: &Model, field: &Field, twin: &TokenStream) -> TokenStream {
    let (private, mode, binding, conversion) =
        (private(), mode_parameter(), &field.binding, conversion(model, field, twin));
    let span = generated(field.source.ty.span());
    match field.kind {
        _ if field.is_phantom() => quote!(::core::marker::PhantomData),
        Kind::NoDerivative => quote!(#conversion.copy(#binding)),
        Kind::Generic => quote_spanned!(span=> #private::Differentiable::__twin::<#mode>(#binding, __lifter)),
        // A field without a tangent is fine in a constant, but in an input it would lose a derivative unasked.
        Kind::Concrete | Kind::Opaque => {
            let is_differentiable = model.is_differentiable(field);
            let advice = format!(
                "field `{}` of `{}` is not `Differentiable`: derive that for its type, or mark the field `#[no_derivative]`",
                field.member.to_token_stream(),
                model.input.ident,
            );
            quote_spanned! {span=> {
                fn check<#mode: #private::Mode, __L: #private::Lifter<#mode>>(_: &__L) {
                    const { ::core::assert!(!__L::ACTIVE || #is_differentiable, #advice) }
                }
                check(__lifter);
                #conversion.lift(#binding, __lifter)
            }}
        }
    }
}

/// The original's parameters keep their names and bounds, and each active one gains a twin that lowers to it.
fn lower(twin: &Twin) -> TokenStream {
    let (private, mode, model) = (private(), mode_parameter(), twin.model);
    let (name, twin_name, (_, arguments, _)) =
        (&model.input.ident, model.twin_name(), model.input.generics.split_for_impl());
    let twin_of = |name: &syn::Ident| format_ident!("__Twin{name}");
    let mut generics = with_mode(&model.input.generics);
    for name in &model.active {
        let twin = twin_of(name);
        generics.params.push(parse_quote!(#twin: #private::Lower<#mode, Plain = #name>));
    }
    generics.make_where_clause().predicates.extend(tangent_twin::lowering_bounds(model));
    let (bounds, twin_arguments) = (&generics.where_clause, model.arguments(|name| twin_of(name).into_token_stream()));
    let arms = model.variants.iter().enumerate().map(|(index, variant)| {
        let mut types = twin.types[index].iter();
        let built = variant.of(name, &variant.fields, |field| {
            let ty = substitute(types.next(), &|word, _| {
                model.active.contains(&word).then(|| twin_of(word).into_token_stream())
            });
            let (binding, conversion) = (&field.binding, conversion(model, field, &ty));
            match field.kind {
                _ if field.is_phantom() => quote!(::core::marker::PhantomData),
                Kind::NoDerivative => quote!(#conversion.copy(#binding)),
                _ if model.is_tangent => quote!(#private::Lower::<#mode>::lower(#binding, __visitor)),
                _ => quote!(#conversion.lower(#binding, __visitor)),
            }
        });
        let pattern = twin.pattern(index);
        quote!(#pattern => #built,)
    });
    let impossible = twin.impossible_arm();
    quote! {
        impl #generics #private::Lower<#mode> for #twin_name<#(#twin_arguments,)* #mode> #bounds {
            type Plain = #name #arguments;
            #[inline]
            fn lower(&self, __visitor: &mut impl #private::Visitor<#mode>) -> #name #arguments {
                match self { #(#arms)* #impossible }
            }
        }
    }
}
