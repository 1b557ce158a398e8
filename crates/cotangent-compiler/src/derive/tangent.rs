//! The tangent type. It has the original's shape, less its named `#[no_derivative]` fields; an enum's has a zero too.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::{Fields, GenericParam, Generics, TypeParamBound, WherePredicate};

use super::model::{Field, Kind, Model, Variant};
use super::{stored, tangent_twin, walks};
use crate::syntax::{mentions, private, respanned};

pub fn kept<'v, 'a>(variant: &'v Variant<'a>) -> impl Iterator<Item = &'v Field<'a>> {
    variant.fields.iter().filter(|field| field.kind != Kind::NoDerivative || field.source.ident.is_none())
}

pub fn has_tangent(field: &Field) -> bool {
    matches!(field.kind, Kind::Generic | Kind::Concrete)
}

pub fn zero_variant(model: &Model) -> Ident {
    if let Some(last) = model.variants.last().and_then(|variant| variant.name).filter(|_| model.is_tangent) {
        return last.clone();
    }
    let is_taken = model.variants.iter().any(|variant| variant.name.is_some_and(|name| name == "Zero"));
    format_ident!("{}", if is_taken { "ZeroTangent" } else { "Zero" })
}

/// The parameters that the tangent's fields mention, with the bounds that those need.
pub fn generics(model: &Model) -> Generics {
    if model.is_tangent {
        return model.input.generics.clone();
    }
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
            let bounds = bounds.iter().chain(in_where_clause(&model.input.generics, ident));
            let bounds = bounds.filter(|bound| !mentions(bound, &is_unused));
            is_used(ident).then(|| quote!(#ident: #private::Differentiable #(+ #bounds)*))
        }
    };
    let parameters = model.input.generics.params.iter().filter_map(parameter);
    syn::parse_quote!(<#(#parameters),*>)
}

/// The traits that the `where` clause demands of `parameter`, if they mean the same on another type.
fn in_where_clause<'a>(generics: &'a Generics, parameter: &Ident) -> impl Iterator<Item = &'a TypeParamBound> {
    let bounds = |predicate: &'a WherePredicate| match predicate {
        WherePredicate::Type(syn::PredicateType {
            lifetimes: None, bounded_ty: syn::Type::Path(ty), bounds, ..
        }) => ty.path.is_ident(parameter).then_some(bounds),
        _ => None,
    };
    let is_local = |word: &Ident| word == "Self" || generics.lifetimes().any(|other| other.lifetime.ident == *word);
    let predicates = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    predicates.filter_map(bounds).flatten().filter(move |bound| !mentions(bound, &is_local))
}

pub fn zero_of(model: &Model, variant: &Variant) -> TokenStream {
    let private = private();
    variant.of(model.tangent_name(), kept(variant), |_| quote!(#private::TangentVector::zero()))
}

fn declaration(model: &Model) -> TokenStream {
    let (private, name, visibility) = (private(), model.tangent_name(), respanned(&model.input.vis));
    let generics = generics(model);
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
    let zero = zero_variant(model);
    let body = match &model.variants[..] {
        [variant] if !model.is_enum() => {
            let end = (!matches!(variant.shape, Fields::Named(_))).then(|| quote!(;));
            quote!(struct #name #generics #(#declarations)* #end)
        }
        _ => quote!(enum #name #generics { #(#declarations,)* #[doc = "The zero of every variant."] #zero }),
    };
    let doc = format!("The type of a derivative with respect to `{}`.", model.input.ident);
    quote!(#[doc = #doc] #visibility #body)
}

pub fn expand(original: &Model) -> syn::Result<TokenStream> {
    let declaration = declaration(original);
    let input = syn::parse2(declaration.clone())?;
    let model = Model::of_tangent(&input)?;
    let (private, name, (generics, arguments, _)) = (private(), &input.ident, input.generics.split_for_impl());
    let clones = model.variants.iter().map(|variant| {
        let clone = |Field { binding, .. }: &Field| quote!(::core::clone::Clone::clone(#binding));
        let (pattern, cloned) = (variant.pattern(name), variant.of(name, &variant.fields, clone));
        quote!(#pattern => #cloned)
    });
    let prints = model.variants.iter().map(|variant| {
        let (pattern, title) = (variant.pattern(name), variant.name.unwrap_or(name).to_string());
        let (labels, bindings) =
            (variant.fields.iter().map(Field::label), variant.fields.iter().map(|field| &field.binding));
        match variant.shape {
            Fields::Named(_) => {
                quote!(#pattern => __formatter.debug_struct(#title) #(.field(#labels, #bindings))* .finish())
            }
            _ => quote!(#pattern => __formatter.debug_tuple(#title) #(.field(#bindings))* .finish()),
        }
    });
    let (methods, twin, parameters) =
        (walks::vector_methods(&model), tangent_twin::expand(&model), input.generics.params.iter());
    let stored = stored::expand(original, &model);
    Ok(quote! {
        #declaration
        #[automatically_derived]
        impl #generics #private::TangentVector for #name #arguments {
            #methods
        }
        #[automatically_derived]
        impl #generics ::core::clone::Clone for #name #arguments {
            #[inline]
            fn clone(&self) -> Self { match self { #(#clones),* } }
        }
        #[automatically_derived]
        impl #generics ::core::fmt::Debug for #name #arguments {
            #[inline]
            fn fmt(&self, __formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { match self { #(#prints),* } }
        }
        const _: () = { #private::tangent_operators! { plain [#(#parameters,)*] #name #arguments } };
        #twin
        #stored
    })
}
