//! Writes the code that moves a rule's Rust values out of cells and into them. See Note [Layout].

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};

use crate::ir::Type;
use crate::lower::{Field, Layout, Shape, Variant};

pub fn cells([f64s, f32s, words]: [usize; 3]) -> TokenStream {
    quote!([#f64s, #f32s, #words])
}

/// Whether generated code can build a value of this type, and own it.
pub fn is_buildable(layout: &Layout) -> bool {
    let is_known = match layout.shape {
        Shape::Slice { .. } | Shape::Shared(_) | Shape::Mutable(_) | Shape::Opaque => false,
        Shape::Enum(_) => !layout.variants.is_empty(),
        _ => true,
    };
    is_known && layout.parts().into_iter().all(is_buildable)
}

/// Whether it has floats outside `#[no_derivative]` fields.
pub fn has_tangent(layout: &Layout) -> bool {
    match layout.shape {
        Shape::Scalar(ty) => ty.is_float(),
        Shape::Tuple | Shape::Struct(_) | Shape::Enum(_) | Shape::Option => {
            layout.fields().any(|field| !field.no_derivative && has_tangent(&field.layout))
        }
        _ => layout.parts().into_iter().any(has_tangent),
    }
}

pub fn primitive(ty: Type) -> TokenStream {
    let name = format_ident!("{}", if ty.is_pointer() { Type::USIZE } else { ty }.to_string());
    quote!(::core::primitive::#name)
}

/// The integer, boolean or pointer at `at`.
pub fn word(ty: Type, at: &TokenStream) -> TokenStream {
    let name = primitive(ty);
    if ty == Type::Bool { quote!((__passage.word(#at) != 0)) } else { quote!((__passage.word(#at) as #name)) }
}

/// The value whose cells start at `at`. A slice comes as a `Vec`.
pub fn read(layout: &Layout, at: &TokenStream, is_active: bool) -> TokenStream {
    let each = |element: &Layout| {
        let (cells, value) = (cells(element.cells), read(element, &quote!(__at), is_active));
        quote!(#at, #cells, |__passage, __at| #value)
    };
    match &layout.shape {
        &Shape::Scalar(ty) if ty.is_float() => {
            let float = primitive(ty);
            quote!(__passage.float::<#float>(#at, #is_active))
        }
        &Shape::Scalar(ty) => word(ty, at),
        Shape::Array(element, length) => {
            let each = each(element);
            quote!(__passage.array::<_, #length>(#each))
        }
        Shape::Vec(element) | Shape::Slice { element, .. } => {
            let each = each(element);
            quote!(__passage.sequence(#each))
        }
        _ => {
            let field = |_, field: &Field| read(&field.layout, &start(field, at), is_active && !field.no_derivative);
            let mut values = layout.variants.iter().map(|variant| built(layout, variant, field));
            let (last, tags) = (values.next_back(), 0..layout.variants.len() as u64);
            if layout.tag().is_none() {
                return last.into_token_stream();
            }
            quote!(match __passage.word(#at) { #(#tags => #values,)* _ => #last })
        }
    }
}

/// Writes what `value` refers to into the cells that start at `at`.
pub fn write(layout: &Layout, at: &TokenStream, value: &TokenStream, is_active: bool) -> TokenStream {
    let each = |element: &Layout| {
        let (cells, item) = (cells(element.cells), write(element, &quote!(__at), &quote!(__item), is_active));
        quote!(#cells, #value, |__passage, __at, __item| { #item })
    };
    match &layout.shape {
        Shape::Scalar(ty) if ty.is_float() => quote!(__passage.set_float(#at, *#value, #is_active);),
        Shape::Scalar(_) => quote!(__passage.set_word(#at, *#value as ::core::primitive::u64);),
        Shape::Array(element, _) => {
            let each = each(element);
            quote!(__passage.set_each(#at, #each);)
        }
        Shape::Slice { element, .. } => {
            let (cells, each) = (cells(element.cells), each(element));
            quote!(let __first = __passage.target(#at, #cells); __passage.set_each(__first, #each);)
        }
        Shape::Vec(element) => {
            let each = each(element);
            quote!(__passage.set_vec(#at, #each);)
        }
        _ => {
            let name = |position: usize| format_ident!("__field{position}").into_token_stream();
            let arms = layout.variants.iter().zip(0u64..).map(|(variant, tag)| {
                let pattern = built(layout, variant, |position, _| name(position));
                let tag = layout.tag().map(|_| quote!(__passage.set_word(#at, #tag);));
                let fields = variant.fields.iter().enumerate().map(|(position, field)| {
                    write(&field.layout, &start(field, at), &name(position), is_active && !field.no_derivative)
                });
                quote!(#pattern => { #tag #(#fields)* })
            });
            quote!(match #value { #(#arms)* })
        }
    }
}

fn start(field: &Field, owner: &TokenStream) -> TokenStream {
    let cells = cells(field.first_cells);
    quote!(#owner.plus(#cells))
}

/// A variant as an expression or a pattern.
fn built(layout: &Layout, variant: &Variant, part: impl Fn(usize, &Field) -> TokenStream) -> TokenStream {
    let parts = variant.fields.iter().enumerate().map(|(position, field)| part(position, field));
    let owner = match &layout.shape {
        Shape::Struct(name) => member(name),
        Shape::Enum(name) => [member(name), quote!(::), member(&variant.name)].into_iter().collect(),
        Shape::Option => [quote!(::core::option::Option::), member(&variant.name)].into_iter().collect(),
        _ => return quote!((#(#parts,)*)),
    };
    let names = variant.fields.iter().map(|field| member(&field.name));
    quote!(#owner { #(#names: #parts),* })
}

/// A name, which may be a keyword, or a position.
fn member(name: &str) -> TokenStream {
    match name.parse::<usize>() {
        Ok(position) => syn::Index::from(position).into_token_stream(),
        Err(_) => Ident::new_raw(name, Span::call_site()).into_token_stream(),
    }
}
