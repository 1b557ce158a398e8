//! The walks over a derived type and its tangent. See Note [Walks] in the run-time crate.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;

use super::conversions::conversion;
use super::model::{Field, Model, Variant};
use super::tangent::{generics, has_tangent, kept, zero_of, zero_variant};
use crate::syntax::{generated, mentions, private, private_at};
use crate::twin::mode_parameter;

fn other(field: &Field) -> TokenStream {
    format_ident!("{}_tangent", field.binding).into_token_stream()
}

fn walked<'v, 'a>(variant: &'v Variant<'a>) -> impl Iterator<Item = &'v Field<'a>> {
    variant.fields.iter().filter(|field| has_tangent(field))
}

/// A `match` on `self`, with `arm` for each variant.
fn each_variant(model: &Model, arm: impl Fn(&Model, &Variant) -> TokenStream) -> TokenStream {
    let subject = if model.variants.is_empty() { quote!(*self) } else { quote!(self) };
    let arms = model.variants.iter().map(|variant| {
        let (pattern, body) = (variant.pattern(quote!(Self)), arm(model, variant));
        quote!(#pattern => { #body })
    });
    quote!(match #subject { #(#arms)* })
}

/// Binds an `Option` of each field's tangent, out of `__tangent`.
fn optional_tangents(model: &Model, variant: &Variant) -> TokenStream {
    let pattern = variant.of(model.tangent_name(), kept(variant), other);
    let tangents: Vec<_> = walked(variant).map(other).collect();
    let nones = tangents.iter().map(|_| quote!(::core::option::Option::None));
    quote! {
        let (#(#tangents,)*) = match __tangent {
            ::core::option::Option::Some(#pattern) => (#(::core::option::Option::Some(#tangents),)*),
            _ => (#(#nones,)*),
        };
    }
}

fn overwrite(model: &Model, variant: &Variant) -> TokenStream {
    let (pattern, zero) = (variant.of(model.tangent_name(), kept(variant), other), zero_of(model, variant));
    let fields = walked(variant).map(|field| {
        let (owner, binding, tangent) = (model.tangent_of(field), &field.binding, other(field));
        quote!(#owner::overwrite(#binding, #tangent, __cotangents);)
    });
    quote! {
        loop {
            match __tangent {
                #pattern => {
                    #(#fields)*
                    return;
                }
                _ => *__tangent = #zero,
            }
        }
    }
}

fn walk(model: &Model, variant: &Variant) -> TokenStream {
    let (private, tangent, zero) = (private(), model.tangent_name(), zero_variant(model));
    let check = variant.name.map(|name| {
        let (title, omits, name) = (name.to_string(), *name == zero, crate::syntax::respanned(name));
        quote! {
            __walk.enter_variant(#title);
            match __tangent {
                ::core::option::Option::None | ::core::option::Option::Some(#tangent::#zero | #tangent::#name { .. }) => {}
                ::core::option::Option::Some(__other) => {
                    __walk.variants(#omits, __path, #title, #private::TangentVector::__variant(__other))?
                }
            }
        }
    });
    let constructor = variant.constructor.as_ref().map(|_| quote!(__walk.constructor();));
    let tangents = optional_tangents(model, variant);
    let fields = walked(variant).map(|field| {
        let (owner, binding, tangent, label) = (model.tangent_of(field), &field.binding, other(field), field.label());
        quote!(#owner::walk(#binding, #tangent, &#private::ScalarPath::Field(__path, #label), __walk)?;)
    });
    quote!(#check #constructor #tangents #(#fields)* ::core::result::Result::Ok(()))
}

fn update(model: &Model, variant: &Variant) -> TokenStream {
    let (owners, bindings) =
        (walked(variant).map(|field| model.tangent_of(field)), walked(variant).map(|field| &field.binding));
    quote!(#(#owners::update(#bindings, __mover)?;)* ::core::result::Result::Ok(()))
}

fn rebuilt(model: &Model, variant: &Variant) -> TokenStream {
    let private = private();
    let value = |field: &Field| {
        let (binding, step) = (&field.binding, format!(".{}", field.label()));
        if field.is_phantom() {
            return quote!(::core::marker::PhantomData);
        }
        if model.is_tangent {
            return quote!(#private::Differentiable::__rebuilt(#binding, __mover)?);
        }
        let conversion = conversion(model, field, &field.ty.to_token_stream());
        if !has_tangent(field) {
            return quote!(#conversion.copy(#binding));
        }
        let owner = model.tangent_of(field);
        quote! {
            match #owner::rebuilt(#binding, __mover) {
                ::core::result::Result::Ok(::core::option::Option::Some(__moved)) => __moved,
                ::core::result::Result::Ok(::core::option::Option::None) => #conversion.copy(#binding),
                ::core::result::Result::Err(__error) => return ::core::result::Result::Err(#private::error_within(__error, #step)),
            }
        }
    };
    let Some(constructor) = &variant.constructor else {
        let built = variant.of(quote!(Self), &variant.fields, value);
        return quote!(::core::result::Result::Ok(#built));
    };
    let fields = || variant.fields.iter().filter(|field| !field.is_phantom());
    let (bindings, values) = (fields().map(|field| &field.binding), fields().map(value));
    let (title, span) =
        (constructor.to_token_stream().to_string().replace(" :: ", "::"), generated(constructor.span()));
    let (arguments, located) = (fields().map(|field| &field.binding), private_at(span));
    let outcome = quote_spanned!(span=> #located::Constructed::<Self>::outcome((#constructor)(#(#arguments),*)));
    quote! {
        use #private::DebugReason as _;
        #(let #bindings = #values;)*
        #outcome.map_err(|__error| #private::refused_by(#title, #private::Refusal(__error).__reason()))
    }
}

/// The members of `Differentiable` that concern the tangent.
pub fn methods(model: &Model) -> TokenStream {
    let (private, mode, name, generics) = (private(), mode_parameter(), model.tangent_name(), generics(model));
    let (_, arguments, _) = generics.split_for_impl();
    let [overwrite, walk, update, rebuilt] = [overwrite, walk, update, rebuilt].map(|arm| each_variant(model, arm));
    // A field is copied as it would be for a twin, in any mode.
    let plain = mentions(&rebuilt, &|word| *word == mode).then(|| quote!(use #private::Plain as #mode;));
    quote! {
        type Tangent = #name #arguments;
        #[inline]
        fn __overwrite(&self, __tangent: &mut Self::Tangent, __cotangents: &mut impl #private::Cotangents) {
            #overwrite
        }
        #[inline]
        fn __walk(
            &self,
            __tangent: ::core::option::Option<&Self::Tangent>,
            __path: &#private::ScalarPath<'_>,
            __walk: &mut #private::Walk<impl #private::OnScalar>,
        ) -> #private::Fits {
            #walk
        }
        #[inline]
        fn __update(&mut self, __mover: &mut #private::Mover) -> #private::Fits {
            #update
        }
        #[inline]
        fn __rebuilt(&self, __mover: &mut #private::Mover) -> ::core::result::Result<Self, #private::ShapeError> {
            #plain
            #rebuilt
        }
    }
}

fn zip(model: &Model, variant: &Variant) -> TokenStream {
    let private = private();
    if variant.name.is_some_and(|name| *name == zero_variant(model)) {
        // The zero becomes that of the other side's variant, and starts again.
        let arms = model.variants[..model.variants.len() - 1].iter().map(|variant| {
            let (name, zero) = (variant.name, zero_of(model, variant));
            quote!(::core::option::Option::Some(Self::#name { .. }) => {
                *self = #zero;
                #private::TangentVector::__zip(self, __tangent, __combine)
            })
        });
        return quote!(match __tangent { #(#arms)* _ => {} });
    }
    let tangents = optional_tangents(model, variant);
    let (bindings, others) = (variant.fields.iter().map(|field| &field.binding), variant.fields.iter().map(other));
    quote!(#tangents #(#private::TangentVector::__zip(#bindings, #others, __combine);)*)
}

/// The members of `TangentVector`, for the model of a tangent. The zero of an enum is its last variant.
pub fn vector_methods(model: &Model) -> TokenStream {
    let (zero, zip) = (model.variants.last().map(|variant| zero_of(model, variant)), each_variant(model, zip));
    let float = quote!(::core::primitive::f64);
    let names = model.is_enum().then(|| {
        let names = each_variant(model, |_, variant| variant.name.map(ToString::to_string).into_token_stream());
        quote!(#[inline] fn __variant(&self) -> &'static str { #names })
    });
    quote! {
        #[inline]
        fn zero() -> Self { #zero }
        #[inline]
        fn __zip(&mut self, __tangent: ::core::option::Option<&Self>, __combine: &mut impl ::core::ops::FnMut(#float, #float) -> #float) {
            #zip
        }
        #names
    }
}
