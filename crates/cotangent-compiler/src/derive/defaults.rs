//! Generic parameters with defaults. The twin's have none, because the mode comes after them.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{ConstParam, Expr, GenericParam};

use super::model::Model;
use crate::syntax::private;
use crate::twin::{Rewriter, mode_parameter, with_mode};

/// For each list of arguments that stops short, its pattern in the type's macro and the whole list. Then the impls
/// through which a default is named, wherever that macro is called.
pub fn expand(model: &Model) -> (Vec<(TokenStream, TokenStream)>, TokenStream) {
    let (private, mode, name, generics) = (private(), mode_parameter(), &model.input.ident, &model.input.generics);
    let has_default = |parameter: &GenericParam| match parameter {
        GenericParam::Type(parameter) => parameter.default.is_some(),
        GenericParam::Const(parameter) => parameter.default.is_some(),
        GenericParam::Lifetime(_) => false,
    };
    let Some(required) = generics.params.iter().position(has_default) else { return Default::default() };
    let mut rewriter = Rewriter::new(model.key);
    rewriter.declare_generics(generics);
    let ((plain_generics, arguments, bounds), twin_generics) = (generics.split_for_impl(), with_mode(generics));
    let constant = |index: usize| format_ident!("__DEFAULT_{index}");
    let impls = generics.params.iter().enumerate().filter_map(|(index, parameter)| match parameter {
        GenericParam::Type(parameter) => {
            let twin = rewriter.twin_type(&parameter.default.as_ref()?.1);
            Some(quote! {
                impl #twin_generics #private::DefaultArgument<#index, #mode> for #name #arguments #bounds { type Twin = #twin; }
            })
        }
        GenericParam::Const(parameter) => {
            let (constant, ty, value) = (constant(index), &parameter.ty, &parameter.default.as_ref()?.1);
            Some(quote!(#[doc(hidden)] impl #plain_generics #name #arguments #bounds { pub const #constant: #ty = #value; }))
        }
        GenericParam::Lifetime(_) => None,
    });
    let impls = impls.collect();
    let completion = |count: usize| {
        let names: Vec<_> = (0..count).map(|index| format_ident!("argument{index}")).collect();
        let fragments = generics.params.iter().map(|parameter| match parameter {
            GenericParam::Type(_) => quote!(ty),
            GenericParam::Const(_) | GenericParam::Lifetime(_) => quote!(tt),
        });
        let fragments: Vec<_> = fragments.collect();
        let original = quote!($($path)*<#($#names),*>);
        let omitted = generics.params.iter().enumerate().skip(count).map(|(index, parameter)| match parameter {
            GenericParam::Type(_) => quote!(<#original as #private::DefaultArgument<#index, $M>>::Twin),
            // A constant's path cannot mention the mode, as a type among the given arguments may.
            GenericParam::Const(ConstParam { default: Some((_, value @ Expr::Lit(_))), .. }) => quote!(#value),
            _ => {
                let constant = constant(index);
                quote!({ <#original>::#constant })
            }
        });
        let pattern = if count == 0 { quote!(<>) } else { quote!(#($#names:#fragments,)*) };
        (pattern, quote!(#($#names,)* #(#omitted,)*))
    };
    ((required..generics.params.len()).map(completion).collect(), rewriter.anonymous(impls))
}
