//! Paths in expressions and patterns: what each names, and its twin.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::{ExprPath, Path, PathArguments, Type};

use super::types::{last_name, prefix};
use super::{Rewriter, diversions};
use crate::syntax::names::{
    CONCRETE_ALIASES, FLOAT_METHODS, FLOATLESS_TYPES, FLOATS, FROM_BITS, PRELUDE_VALUES, STD_TRAITS, is_capitalised,
};
use crate::syntax::private;

/// What a path names, by its spelling.
pub enum Named {
    /// Something of std or of a generic parameter, which takes twins as it is.
    Generic,
    /// A function in a module.
    Function,
    /// A struct.
    Struct,
    /// A variant, function or constant of the type that the path starts with.
    Member(Path),
}

impl Rewriter {
    pub(super) fn named(&self, path: &Path) -> Named {
        let name = last_name(path);
        if PRELUDE_VALUES.has(name) && path.segments.len() == 1 && !self.scope.declares_type(name)
            || self.is_generic(&path.segments[0].ident) && (self.captures.is_none() || path.segments.len() > 1)
        {
            return Named::Generic;
        }
        if let Some(variant) = self.scope.variant(path).filter(|_| is_capitalised(name)) {
            return Named::Member(variant);
        }
        match path.segments.iter().nth_back(1).map(|parent| &parent.ident) {
            Some(parent) if FLOATLESS_TYPES.has(parent) => Named::Generic,
            Some(parent) if is_capitalised(parent) || FLOATS.has(parent) => Named::Member(path.clone()),
            _ if is_capitalised(name) => Named::Struct,
            _ => Named::Function,
        }
    }

    /// Whether nothing in sight shows that a capitalised name is a struct's or a variant's.
    pub(super) fn may_be_variable(&self, name: &syn::Ident) -> bool {
        self.scope.declaration(name).is_none() && matches!(self.named(&name.clone().into()), Named::Struct)
    }

    /// The twin of the type at `path`, followed by `rest`. It may be a macro call, so `rest` must end the syntax.
    fn type_then(&mut self, path: &Path, rest: TokenStream) -> TokenStream {
        let private = private();
        let name = last_name(path);
        let is_certain =
            FLOATS.has(name) || CONCRETE_ALIASES.has(name) || self.aliased(path).is_some() || path.is_ident("Self");
        if is_certain || path.get_ident().is_some_and(|name| self.concrete_types.contains(name)) {
            let twin = self.twin_type(&Type::Path(syn::parse_quote!(#path)));
            return quote!(#private::Same::<#twin> #rest);
        }
        let twin = self.twin_arguments(path);
        if !self.is_users_type(path) || STD_TRAITS.has(name) && !self.scope.declares_type(name) && name != "Error" {
            return quote!(#twin #rest);
        }
        self.ask_type(quote!(type), &twin, quote!(), twin.to_token_stream(), rest)
    }

    /// The twin of a struct or a variant, followed by its fields.
    pub(super) fn shaped(&mut self, path: &Path, fields: TokenStream) -> TokenStream {
        match self.named(path) {
            Named::Member(path) => {
                let twin = self.twin_arguments(&path);
                let member = twin.segments.last();
                self.type_then(&prefix(&path, path.segments.len() - 1), quote!(::#member #fields))
            }
            Named::Struct => self.type_then(path, fields),
            Named::Generic | Named::Function => {
                let twin = self.twin_arguments(path);
                quote!(#twin #fields)
            }
        }
    }

    /// If `path` is a struct's, the twin of that name as a value. The original may be followed by empty `braces`.
    pub(super) fn constructor(&mut self, path: &Path, braces: TokenStream) -> Option<TokenStream> {
        match self.named(path) {
            Named::Generic if path.is_ident("Self") && self.captures.is_none() => Some(quote!(Self::__new)),
            Named::Struct => {
                let twin = self.twin_arguments(path);
                let constructor = self.ask_type(quote!(constructor), &twin, quote!(), quote!(#twin #braces), quote!());
                Some(quote!((#constructor)))
            }
            _ => None,
        }
    }

    /// The twin of a path that is neither a variable nor a constant.
    pub(super) fn path_value(&mut self, expr: &ExprPath) -> TokenStream {
        let (mode, path) = (self.mode.clone(), &expr.path);
        if let Some(qself) = &expr.qself {
            return self.qualified_path(qself, path);
        }
        match self.named(path) {
            Named::Generic | Named::Struct => {
                self.constructor(path, quote!()).unwrap_or_else(|| self.twin_arguments(path).into_token_stream())
            }
            Named::Member(path) if path.segments.len() == 2 && FLOATS.has(&path.segments[0].ident) => {
                let (float, name) = (&path.segments[0].ident, last_name(&path));
                if FROM_BITS.has(name) {
                    return path.into_token_stream();
                }
                let shaped = self.shaped(&path, quote!());
                if !FLOAT_METHODS.has(name) {
                    return shaped;
                }
                // A module named like the primitive hides it, and cannot be imported to be asked.
                let function = quote::format_ident!("__{name}");
                quote::quote_spanned!(name.span()=> #float::#function::<#mode>)
            }
            Named::Member(_) => {
                let shaped = self.shaped(path, quote!());
                diversions::function(&self.scope.in_full(path), quote!((#shaped)), &mode)
            }
            Named::Function => {
                let twin = self.twin_arguments(path);
                let (answer, generics) = (self.ask(path), turbofish(&twin));
                quote_spanned!(answer.span()=> (#answer!(value #mode, [#twin] [#generics])))
            }
        }
    }
}

pub fn turbofish(path: &Path) -> &PathArguments {
    &path.segments[path.segments.len() - 1].arguments
}
