//! What the written form of a signature, a type or a path tells.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{
    Expr, ExprBlock, ExprClosure, FnArg, GenericParam, Generics, PatType, Path, ReceiverKind, Signature, Type,
    WherePredicate, parse_quote,
};

use super::names::{CONTAINERS, FLOATLESS_TYPES, FLOATS, is_capitalised};
use super::{generated, mentions};

#[derive(Clone, Copy, PartialEq)]
pub enum Passing {
    Owned,
    Shared,
    Unique,
}

impl Passing {
    pub fn of(ty: &Type) -> Self {
        match bare(ty) {
            Type::Reference(reference) if reference.mutability.is_some() => Self::Unique,
            Type::Reference(_) => Self::Shared,
            _ => Self::Owned,
        }
    }

    /// `place` as an argument, or a type as a parameter's.
    pub fn lend(self, place: impl ToTokens) -> TokenStream {
        match self {
            Self::Owned => quote!(#place),
            Self::Shared => quote!(&#place),
            Self::Unique => quote!(&mut #place),
        }
    }
}

/// The word for it in the run-time crate's macros.
impl ToTokens for Passing {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Self::Owned => quote!(owned),
            Self::Shared => quote!(shared),
            Self::Unique => quote!(unique),
        });
    }
}

pub fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(syn::TypeGroup { elem, .. }) | Type::Paren(syn::TypeParen { elem, .. }) => bare(elem),
        other => other,
    }
}

/// `ty` without its reference.
pub fn referent(ty: &Type) -> &Type {
    if let Type::Reference(reference) = bare(ty) { &reference.elem } else { bare(ty) }
}

pub fn is_unit(ty: &Type) -> bool {
    matches!(bare(ty), Type::Tuple(tuple) if tuple.elems.is_empty())
}

pub fn input_type(input: &FnArg) -> Type {
    match input {
        FnArg::Typed(parameter) => (*parameter.ty).clone(),
        FnArg::Receiver(receiver) => match &receiver.kind {
            ReceiverKind::Typed(_, ty) => Type::clone(ty),
            ReceiverKind::Reference(_, lifetime, mutability) => parse_quote!(&#lifetime #mutability Self),
            _ => parse_quote!(Self),
        },
    }
}

/// Whether a type is written with integers, text and the like alone.
pub fn is_floatless(ty: &Type) -> bool {
    match bare(ty) {
        Type::Reference(syn::TypeReference { elem, .. })
        | Type::Slice(syn::TypeSlice { elem, .. })
        | Type::Array(syn::TypeArray { elem, .. }) => is_floatless(elem),
        Type::Tuple(tuple) => tuple.elems.iter().all(is_floatless),
        Type::Path(syn::TypePath { qself: None, path, .. }) => path.segments.last().is_some_and(|last| {
            let syn::PathArguments::AngleBracketed(list) = &last.arguments else {
                return FLOATLESS_TYPES.has(&last.ident);
            };
            let is_plain = |argument: &_| matches!(argument, syn::GenericArgument::Type(ty) if is_floatless(ty));
            (CONTAINERS.has(&last.ident) || last.ident == "Range" || last.ident == "Cell")
                && list.args.iter().all(is_plain)
        }),
        _ => false,
    }
}

/// Whether a reference, a lifetime or an `impl Trait` is written in `tokens`.
pub fn may_borrow(tokens: &dyn ToTokens) -> bool {
    tokens.to_token_stream().into_iter().any(|token| match token {
        TokenTree::Punct(sign) => matches!(sign.as_char(), '&' | '\''),
        TokenTree::Ident(word) => word == "impl",
        TokenTree::Group(group) => may_borrow(&group.stream()),
        TokenTree::Literal(_) => false,
    })
}

/// Whether `tokens` mention a type that only a caller knows.
pub fn is_abstract(tokens: &dyn ToTokens, generics: &Generics) -> bool {
    let is_parameter = |word: &Ident| generics.type_params().any(|parameter| parameter.ident == *word);
    mentions(tokens, &|word| is_parameter(word) || word == "impl" || word == "dyn")
}

pub fn typed_parameters(signature: &Signature) -> impl Iterator<Item = &PatType> {
    signature.inputs.iter().filter_map(|input| match input {
        FnArg::Typed(parameter) => Some(parameter),
        FnArg::Receiver(_) => None,
    })
}

/// `closure` with no parameters, but a `let` for each. That gives each its argument's type at once.
pub fn with_arguments(closure: &ExprClosure, arguments: &[impl ToTokens]) -> TokenStream {
    let (parameters, output, mut body) = (closure.inputs.iter(), &closure.output, closure.body.clone());
    // rustc would call these braces needless, now that they are inside others.
    if let Expr::Block(ExprBlock { block, .. }) = &mut *body {
        block.brace_token = syn::token::Brace(generated(block.brace_token.span.join()));
    }
    quote!(|| #output { #(let #parameters = #arguments;)* #body })
}

/// The type and constant parameters, as arguments.
pub fn generic_arguments(generics: &Generics) -> impl Iterator<Item = &Ident> {
    generics.params.iter().filter_map(|parameter| match parameter {
        GenericParam::Type(parameter) => Some(&parameter.ident),
        GenericParam::Const(parameter) => Some(&parameter.ident),
        GenericParam::Lifetime(_) => None,
    })
}

pub fn without_bounds_on_self(generics: &Generics) -> Generics {
    let mut generics = generics.clone();
    let predicates = &mut generics.make_where_clause().predicates;
    let is_kept = |predicate: &WherePredicate| match predicate {
        WherePredicate::Type(predicate) => !mentions(&predicate.bounded_ty, &|word| word == "Self"),
        _ => true,
    };
    *predicates = std::mem::take(predicates).into_iter().filter(is_kept).collect();
    generics
}

/// Whether `path` has no type in it, as that of a module or of a free function.
pub fn is_free(path: &Path) -> bool {
    !path.segments.iter().any(|segment| is_capitalised(&segment.ident) || FLOATS.has(&segment.ident))
}
