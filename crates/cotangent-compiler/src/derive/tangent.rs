//! The tangent type. It has the original's shape, less its named `#[no_derivative]` fields; an enum's has a zero too.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Fields, GenericParam, Generics};

use super::model::{Field, Kind, Model, Variant};
use crate::syntax::{mentions, private, respanned};

fn kept<'v, 'a>(variant: &'v Variant<'a>) -> impl Iterator<Item = &'v Field<'a>> {
    variant.fields.iter().filter(|field| field.kind != Kind::NoDerivative || field.source.ident.is_none())
}

fn has_tangent(field: &Field) -> bool {
    matches!(field.kind, Kind::Generic | Kind::Concrete)
}

fn zero_variant(model: &Model) -> Ident {
    let is_taken = model.variants.iter().any(|variant| variant.name.is_some_and(|name| name == "Zero"));
    format_ident!("{}", if is_taken { "ZeroTangent" } else { "Zero" })
}

/// The parameters that the tangent's fields mention, with the bounds that those need.
fn generics(model: &Model) -> Generics {
    let private = private();
    let is_used = |name: &Ident| model.uses(name, has_tangent);
    let parameter = |parameter: &GenericParam| match parameter {
        GenericParam::Lifetime(syn::LifetimeParam { lifetime, .. }) => {
            is_used(&lifetime.ident).then(|| quote!(#lifetime))
        }
        GenericParam::Const(syn::ConstParam { ident, ty, .. }) => is_used(ident).then(|| quote!(const #ident: #ty)),
        GenericParam::Type(syn::TypeParam { ident, bounds, .. }) => {
            let is_unused =
                |word: &Ident| model.input.generics.type_params().any(|other| other.ident == *word) && !is_used(word);
            let bounds = bounds.iter().filter(|bound| !mentions(bound, &is_unused));
            is_used(ident).then(|| quote!(#ident: #private::Differentiable #(+ #bounds)*))
        }
    };
    let parameters = model.input.generics.params.iter().filter_map(parameter);
    syn::parse_quote!(<#(#parameters),*>)
}

fn other(field: &Field) -> TokenStream {
    format_ident!("{}_tangent", field.binding).into_token_stream()
}

fn zero_of(model: &Model, variant: &Variant) -> TokenStream {
    let private = private();
    variant.of(model.named("Tangent"), kept(variant), |_| quote!(#private::TangentVector::zero()))
}

pub fn expand(model: &Model) -> TokenStream {
    let (private, name, visibility) = (private(), model.named("Tangent"), respanned(&model.input.vis));
    let generics = generics(model);
    let (_, arguments, _) = generics.split_for_impl();
    let field_type = |field: &Field| match has_tangent(field).then(|| model.tangent_of(field)) {
        Some(owner) => quote!(#owner::Tangent),
        None => quote!(#private::NoTangent),
    };
    let declarations = model.variants.iter().map(|variant| {
        let doc = variant.name.map(|name| format!("The tangent of `{name}`.")).into_iter();
        let (name, fields) =
            (respanned(variant.name), variant.declaration(kept(variant).map(|field| (field, field_type(field)))));
        quote!(#(#[doc = #doc])* #name #fields)
    });
    let zero_name = zero_variant(model);
    let (declaration, zero) = match &model.variants[..] {
        [variant] if !model.is_enum() => {
            let end = (!matches!(variant.shape, Fields::Named(_))).then(|| quote!(;));
            (quote!(struct #name #generics #(#declarations)* #end), zero_of(model, variant))
        }
        _ => (
            quote!(enum #name #generics { #(#declarations,)* #[doc = "The zero of every variant."] #zero_name }),
            quote!(#name::#zero_name),
        ),
    };

    let (mut clones, mut equalities, mut prints) = (Vec::new(), Vec::new(), Vec::new());
    for variant in &model.variants {
        let pattern = variant.of(&name, kept(variant), |field| field.binding.to_token_stream());
        let other_pattern = variant.of(&name, kept(variant), other);
        let (bindings, others): (Vec<_>, Vec<_>) = kept(variant).map(|field| (&field.binding, other(field))).unzip();
        let cloned =
            variant.of(&name, kept(variant), |Field { binding, .. }| quote!(::core::clone::Clone::clone(#binding)));
        clones.push(quote!(#pattern => #cloned));
        equalities.push(quote!((#pattern, #other_pattern) => true #(&& #bindings == #others)*));
        let (title, labels) = (
            variant.name.unwrap_or(&name).to_string(),
            kept(variant).map(|field| field.member.to_token_stream().to_string()),
        );
        prints.push(match variant.shape {
            Fields::Named(_) => {
                quote!(#pattern => __formatter.debug_struct(#title) #(.field(#labels, #bindings))* .finish())
            }
            _ => quote!(#pattern => __formatter.debug_tuple(#title) #(.field(#bindings))* .finish()),
        });
    }
    if model.is_enum() {
        clones.push(quote!(#zero => #zero));
        equalities.extend([quote!((#zero, #zero) => true), quote!(_ => false)]);
        prints.push(quote!(#zero => __formatter.write_str(::core::stringify!(#zero_name))));
    }
    let doc = format!("The type of a derivative with respect to `{}`.", model.input.ident);
    quote! {
        #[doc = #doc]
        #visibility #declaration
        #[automatically_derived]
        impl #generics #private::TangentVector for #name #arguments {
            fn zero() -> Self { #zero }
        }
        #[automatically_derived]
        impl #generics ::core::default::Default for #name #arguments {
            fn default() -> Self { #zero }
        }
        #[automatically_derived]
        impl #generics ::core::clone::Clone for #name #arguments {
            fn clone(&self) -> Self { match self { #(#clones),* } }
        }
        #[automatically_derived]
        impl #generics ::core::cmp::PartialEq for #name #arguments {
            fn eq(&self, __other: &Self) -> bool { match (self, __other) { #(#equalities),* } }
        }
        #[automatically_derived]
        impl #generics ::core::fmt::Debug for #name #arguments {
            fn fmt(&self, __formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { match self { #(#prints),* } }
        }
    }
}

/// The members of `Differentiable` that concern the tangent.
pub fn methods(model: &Model) -> TokenStream {
    let (private, name, zero_name, generics) =
        (private(), model.named("Tangent"), zero_variant(model), generics(model));
    let (_, arguments, _) = generics.split_for_impl();
    let (mut overwrites, mut flattens) = (Vec::new(), Vec::new());
    for variant in &model.variants {
        let (pattern, tangent_pattern) = (variant.pattern(quote!(Self)), variant.of(&name, kept(variant), other));
        let fields: Vec<_> = variant.fields.iter().filter(|field| has_tangent(field)).collect();
        let owners: Vec<_> = fields.iter().map(|field| model.tangent_of(field)).collect();
        let (bindings, tangents): (Vec<_>, Vec<_>) = fields.iter().map(|field| (&field.binding, other(field))).unzip();
        let steps = fields.iter().map(|field| format!(".{}", field.member.to_token_stream()));
        let (zero, title) = (zero_of(model, variant), format!("variant `{}`", variant.name.unwrap_or(&name)));
        let omitted = model.is_enum().then(|| quote!(| ::core::option::Option::Some(#name::#zero_name)));
        let nones = fields.iter().map(|_| quote!(::core::option::Option::None));
        overwrites.push(quote! {
            #pattern => loop {
                match __tangent {
                    #tangent_pattern => {
                        #(#owners::overwrite(#bindings, #tangents, __cotangents);)*
                        return;
                    }
                    _ => *__tangent = #zero,
                }
            }
        });
        flattens.push(quote! {
            #pattern => {
                let (#(#tangents,)*) = match __tangent {
                    ::core::option::Option::None #omitted => (#(#nones,)*),
                    ::core::option::Option::Some(#tangent_pattern) => (#(::core::option::Option::Some(#tangents),)*),
                    _ => return ::core::result::Result::Err(#private::Mismatch::new(#title, "another")),
                };
                #(#owners::flatten(#bindings, #tangents, __seeds).map_err(|mismatch| mismatch.within(#steps))?;)*
                ::core::result::Result::Ok(())
            }
        });
    }
    let subject = if model.variants.is_empty() { quote!(*self) } else { quote!(self) };
    quote! {
        type Tangent = #name #arguments;
        #[inline]
        fn __overwrite(&self, __tangent: &mut Self::Tangent, __cotangents: &mut impl #private::Cotangents) {
            match #subject { #(#overwrites)* }
        }
        fn __flatten(
            &self,
            __tangent: ::core::option::Option<&Self::Tangent>,
            __seeds: &mut #private::Seeds,
        ) -> ::core::result::Result<(), #private::Mismatch> {
            match #subject { #(#flattens)* }
        }
    }
}
