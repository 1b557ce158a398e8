//! `Serialize` and `Deserialize` for a tangent. See Note [Storing a tangent] in the run-time crate.
//!
//! serde's own derive does the work, on a copy of the declaration in which each field's type is a parameter.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Fields, GenericArgument, PathArguments, Type};

use super::model::{Field, Model};
use super::tangent::{has_tangent, kept};
use crate::syntax::{private, respanned, without_clippy};

pub fn expand(original: &Model, tangent: &Model) -> TokenStream {
    let (private, name, lints) = (private(), &tangent.input.ident, without_clippy());
    let (mirror, library) = (mirror(tangent), quote!(__stored::library));
    let forms = original.variants.iter().flat_map(kept).map(|field| match has_tangent(field) {
        true => form(&field.ty),
        false => quote!(__stored::Itself),
    });
    let probes: Vec<_> =
        tangent.fields().zip(forms).map(|(Field { ty, .. }, form)| quote!(<__stored::Field<#ty, #form>>)).collect();
    let arms = |from: &dyn ToTokens, to: &dyn ToTokens, function: TokenStream| {
        let mut probes = probes.iter();
        let arms = tangent.variants.iter().map(|variant| {
            let convert = |Field { binding, .. }: &Field| {
                let probe = probes.next();
                quote!(#probe::#function(#binding))
            };
            let (pattern, value) = (variant.pattern(from), variant.of(to, &variant.fields, convert));
            quote!(#pattern => #value,)
        });
        arms.collect::<TokenStream>()
    };
    let (writing, reading) =
        (arms(name, &quote!(__Mirror), quote!(writer)), arms(&quote!(__Mirror), name, quote!(read)));
    let (generics, (_, arguments, _)) = (&tangent.input.generics, tangent.input.generics.split_for_impl());
    let (parameters, types) = (&generics.params, generics.type_params().map(|parameter| &parameter.ident));
    let bounds = quote!(where #(#private::Tangent<#types>: #library::Serialize + #library::de::DeserializeOwned,)*);
    quote! {
        #lints
        // serde allows some lints of the group `unused`, which the user may forbid.
        #[allow(forbidden_lint_groups)]
        const _: () = { #private::with_serde! {
            use #private::serde::{self as __stored, Unstorable as _};
            #mirror
            #[automatically_derived]
            impl<#parameters> #library::Serialize for #name #arguments #bounds {
                fn serialize<__S: #library::Serializer>(&self, __serializer: __S) -> ::core::result::Result<__S::Ok, __S::Error> {
                    #library::Serialize::serialize(&match self { #writing }, __serializer)
                }
            }
            #[automatically_derived]
            impl<'__de, #parameters> #library::Deserialize<'__de> for #name #arguments #bounds {
                fn deserialize<__D: #library::Deserializer<'__de>>(__deserializer: __D) -> ::core::result::Result<Self, __D::Error> {
                    ::core::result::Result::map(#library::Deserialize::deserialize(__deserializer), |__mirror| match __mirror { #reading })
                }
            }
        } };
    }
}

fn mirror(tangent: &Model) -> TokenStream {
    let parameters: Vec<Ident> = (0..tangent.fields().count()).map(|index| format_ident!("__Field{index}")).collect();
    let mut types = parameters.iter().map(ToTokens::to_token_stream);
    let declarations = tangent.variants.iter().map(|variant| {
        let (name, fields) = (respanned(variant.name), variant.declaration(variant.fields.iter().zip(&mut types)));
        quote!(#name #fields)
    });
    let (declarations, head) = (declarations.collect::<Vec<_>>(), quote!(__Mirror<#(#parameters),*>));
    let body = match tangent.variants[0].shape {
        _ if tangent.is_enum() => quote!(enum #head { #(#declarations),* }),
        Fields::Named(_) => quote!(struct #head #(#declarations)*),
        _ => quote!(struct #head #(#declarations)*;),
    };
    let name = tangent.input.ident.to_string();
    quote! {
        #[derive(__stored::library::Serialize, __stored::library::Deserialize)]
        #[serde(crate = "__stored::library", rename = #name, expecting = #name, deny_unknown_fields)]
        #body
    }
}

/// Leads to the arrays in a type. A wrong guess leaves the field unstorable.
fn form(ty: &Type) -> TokenStream {
    through_arrays(ty).unwrap_or_else(|| quote!(__stored::Itself))
}

fn through_arrays(ty: &Type) -> Option<TokenStream> {
    match ty {
        Type::Group(group) => through_arrays(&group.elem),
        Type::Array(array) => {
            let element = form(&array.elem);
            Some(quote!(__stored::Array<#element>))
        }
        Type::Path(path) => {
            let last = path.path.segments.last().filter(|last| last.ident == "Vec" || last.ident == "VecDeque")?;
            let PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
            let GenericArgument::Type(element) = arguments.args.first()? else { return None };
            through_arrays(element).map(|element| quote!(__stored::List<#element>))
        }
        _ => None,
    }
}
