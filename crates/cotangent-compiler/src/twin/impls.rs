//! Impls. A twin's methods keep their names, so a method call needs no lookup.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, ImplItem, ImplItemConst, ImplItemFn, ItemImpl, Path, ReceiverKind, Type};

use super::checkpoint::Checkpoint;
use super::function::{Callers, is_nameable, name_parameters, refusal};
use super::types::{last_name, without_arguments};
use super::unit::Member;
use super::{Rewriter, named_macro, with_mode};
use crate::link;
use crate::rules::Site;
use crate::syntax::names::{DELEGATED_TRAITS, FLOATLESS_TYPES, FLOATS, STD_TRAITS};
use crate::syntax::visit::{self, Visit};
use crate::syntax::visit_mut::{self, VisitMut};
use crate::syntax::{
    Marking, cfgs, generated, inherited, marking, mentions, private, respanned, substitute, typed_parameters,
};

/// The path that a type starts with, behind any references.
fn head(ty: &Type) -> Option<&Path> {
    match ty {
        Type::Path(path) if path.qself.is_none() => Some(&path.path),
        Type::Reference(syn::TypeReference { elem, .. }) | Type::Group(syn::TypeGroup { elem, .. }) => head(elem),
        _ => None,
    }
}

/// The type whose twin the impl is for: its own, or else the first of the user's in its header.
fn subject(item: &ItemImpl, rewriter: &Rewriter) -> Option<Path> {
    struct Search<'a>(&'a Rewriter, Option<Path>);
    impl<'ast> Visit<'ast> for Search<'_> {
        fn visit_type_path(&mut self, ty: &'ast syn::TypePath) {
            match self.0.aliased(&ty.path) {
                _ if self.1.is_some() => {}
                Some(aliased) => Visit::visit_type(self, &aliased),
                None if self.0.is_users_type(&ty.path) => self.1 = Some(without_arguments(&ty.path)),
                None => visit::visit_type_path(self, ty),
            }
        }
    }
    let mut search = Search(rewriter, None);
    search.visit_type(&item.self_ty);
    item.trait_
        .iter()
        .filter(|(path, _)| STD_TRAITS.has(last_name(path)))
        .for_each(|(path, _)| search.visit_path(path));
    search.1
}

pub fn expand(item: &ItemImpl, member: &Member, mut rewriter: Rewriter) -> syn::Result<TokenStream> {
    let trait_path = item.trait_.as_ref().map(|(path, _)| path);
    let std_trait =
        trait_path.filter(|path| last_name(path) == "Error" || !rewriter.scope.declares_type(last_name(path)));
    let std_trait =
        std_trait.filter(|path| path.segments.iter().all(|segment| segment.arguments.is_none())).map(last_name);
    rewriter.declare_generics(&item.generics);
    let subject = subject(item, &rewriter);
    let is_floatless = head(&item.self_ty).is_some_and(|path| FLOATLESS_TYPES.has(last_name(path)));
    if std_trait.is_some_and(|name| DELEGATED_TRAITS.has(name)) || is_floatless && subject.is_none() {
        return Ok(quote!());
    }

    let generics = with_mode(&rewriter.twin_generics(&item.generics));
    let self_ty =
        rewriter.flavoured(|flavour| flavour.direct = subject.is_some(), |this| this.twin_type(&item.self_ty));
    let is_local = head(&item.self_ty).is_some_and(|path| rewriter.is_users_type(path));
    rewriter.self_type = subject.clone().filter(|_| is_local);
    // The derive has impls of these two, and calls a written one if there is one.
    let overrides = std_trait.filter(|name| *name == "Clone" || *name == "Default");
    let header = trait_path.filter(|_| overrides.is_none()).map(|path| {
        let direct = !is_local && STD_TRAITS.has(last_name(path));
        let path = rewriter.flavoured(|flavour| flavour.direct = direct, |this| this.trait_path(path));
        quote!(#path for)
    });
    let members = (0..item.items.len()).map(|position| rewriter.impl_item(position, item, member, overrides.is_some()));
    let members = members.collect::<syn::Result<Vec<_>>>()?;
    let (attributes, unsafety, bounds) = (inherited(&item.attrs), &item.unsafety, &generics.where_clause);
    let calls = item.items.iter().filter(|inner| matches!(inner, ImplItem::Macro(_)));
    let macros = rewriter.macros_used_by(&quote!(#(#calls)*));
    let mut twin = quote!(#(#macros)* #(#attributes)* #[doc(hidden)] #unsafety impl #generics #header #self_ty #bounds { #(#members)* });

    if let Some(path) = trait_path.filter(|path| !STD_TRAITS.has(last_name(path)) && fixes_floats(item)) {
        let advice = "this trait's methods have floats, so it needs `#[differentiable]` too";
        let otherwise = member.is_marked.then(|| syn::Error::new_spanned(path, advice).into_compile_error());
        twin = rewriter.if_annotated(path, twin, quote!(#otherwise));
    }
    if let Some(subject) = &subject {
        let advice =
            format!("`{}` needs `#[derive(Differentiable)]` for its impls to be differentiated", last_name(subject));
        let otherwise = member.is_marked.then(|| syn::Error::new_spanned(subject, advice).into_compile_error());
        let answer = rewriter.ask(subject);
        twin = quote!((#answer! { derived else { { #otherwise } } { { #twin } } }));
    }
    let (cfgs, twin) = (cfgs(&item.attrs), rewriter.anonymous(twin));
    let drop_marker = subject.filter(|_| std_trait.is_some_and(|name| name == "Drop")).map(|subject| {
        let arms = quote!((dropped else $otherwise:tt) => { {} };);
        named_macro(
            &crate::derive::drop_marker(last_name(&subject)),
            member.key,
            &syn::Visibility::Inherited,
            &cfgs,
            arms,
        )
    });
    Ok(quote!(#(#cfgs)* #twin #drop_marker))
}

/// Whether the methods have floats that nothing in the impl's header or associated types could turn into twins.
fn fixes_floats(item: &ItemImpl) -> bool {
    let has_float = |tokens: &dyn ToTokens| mentions(tokens, &|name| FLOATS.has(name));
    let in_methods = item.items.iter().any(|inner| matches!(inner, ImplItem::Fn(method) if has_float(&method.sig)));
    let in_types = item.items.iter().any(|inner| matches!(inner, ImplItem::Type(alias) if has_float(&alias.ty)));
    in_methods && !in_types && !has_float(&item.self_ty) && !item.trait_.iter().any(|(path, _)| has_float(path))
}

impl Rewriter {
    fn impl_item(
        &mut self,
        position: usize,
        item: &ItemImpl,
        member: &Member,
        renames: bool,
    ) -> syn::Result<TokenStream> {
        Ok(match &item.items[position] {
            ImplItem::Fn(method) if member.left_plain.contains(&method.sig.ident) => quote!(),
            ImplItem::Fn(method) => self.method(method, position, item, member, renames)?,
            ImplItem::Type(alias) => {
                let mut twin = alias.clone();
                twin.generics = self.twin_generics(&alias.generics);
                twin.ty = self.configured(&alias.attrs, |this| this.twin_type(&alias.ty));
                twin.into_token_stream()
            }
            ImplItem::Const(constant) => self.configured(&constant.attrs, |this| this.constant(constant, item)),
            other => other.to_token_stream(),
        })
    }

    /// It `renames` the methods of a trait for which the derive has an impl.
    fn method(
        &mut self,
        method: &ImplItemFn,
        position: usize,
        item: &ItemImpl,
        member: &Member,
        renames: bool,
    ) -> syn::Result<TokenStream> {
        let is_cut = match marking(&method.attrs)? {
            Marking::Unmarked if method.sig.asyncness.is_some() && item.trait_.is_none() => {
                return Ok(quote!());
            }
            Marking::Unmarked => member.options.is_none(),
            own => matches!(own, Marking::NoDerivative),
        };
        refusal(&method.sig).map_or(Ok(()), Err)?;
        let site = Site::method(member.key, item, position);
        let ruled = self.configured(&method.attrs, |this| this.ruled(&site?, Callers::Uninformed));
        let has_body = ruled.is_none() && !is_cut;
        let (mut signature, body) = self.configured(&method.attrs, |this| match ruled {
            Some(twin) => twin,
            None if is_cut => this.without_derivative(method, item),
            None => this.function(&method.sig, &method.block, Callers::Uninformed),
        });
        if renames {
            signature.ident = format_ident!("__{}", signature.ident);
        }
        // A method that only twins call is in use all the same.
        let (name, original) = (&method.sig.ident, &item.self_ty);
        let is_concrete = item.trait_.is_none() && item.generics.params.is_empty() && is_nameable(&method.sig);
        let mention = is_concrete.then(|| quote!(let _ = <#original>::#name;));
        let key = (is_concrete && has_body).then(|| link::method_key(member.key, position));
        let checkpoint = Checkpoint::of(&method.attrs, &method.sig, &mut signature, Callers::Uninformed);
        let join = key.and_then(|key| link::join(key, &method.sig, &signature));
        let prologue = match checkpoint {
            Some(checkpoint) => {
                let implemented = item.trait_.iter().filter(|_| !renames).map(|(path, _)| self.trait_path(path));
                let name = &signature.ident;
                Some(checkpoint.prologue(&signature, quote!(<Self #(as #implemented)*>::#name), join))
            }
            None => join,
        };
        let (attributes, visibility) = (inherited(&method.attrs), respanned(&method.vis));
        Ok(quote!(#(#attributes)* #visibility #signature { #mention #prologue #body }))
    }

    /// A twin's constant stays plain, and is lifted where it is read, unless its type has to follow `Self`.
    fn constant(&mut self, constant: &ImplItemConst, item: &ItemImpl) -> TokenStream {
        let ImplItemConst { attrs, vis, ident, ty, expr, .. } = constant;
        let (original, follows_self) =
            (&item.self_ty, mentions(ty, &|name| self.is_generic(name) && !self.is_length(name)));
        let as_original =
            |tokens: &dyn ToTokens| substitute(tokens, &|name, _| (name == "Self").then(|| original.to_token_stream()));
        let (ty, value) = match &item.trait_ {
            None if item.generics.type_params().next().is_none() => (as_original(ty), quote!(<#original>::#ident)),
            _ if follows_self => {
                let mut value = expr.clone();
                Constants(self).visit_expr_mut(&mut value);
                (self.twin_type(ty).into_token_stream(), value.into_token_stream())
            }
            _ => (ty.to_token_stream(), expr.to_token_stream()),
        };
        let (attributes, visibility, name) = (inherited(attrs), respanned(vis), respanned(ident));
        quote!(#(#attributes)* #visibility const #name: #ty = #value;)
    }

    /// The twin of a `#[no_derivative]` method runs the original on plain values.
    fn without_derivative(&mut self, method: &ImplItemFn, item: &ItemImpl) -> (syn::Signature, TokenStream) {
        let (private, mode, name) = (private(), self.mode.clone(), &method.sig.ident);
        let mut signature = method.sig.clone();
        let names = name_parameters(&mut signature);
        let arguments = names
            .iter()
            .zip(typed_parameters(&signature))
            .map(|(name, parameter)| self.plain_argument(name, &parameter.ty));
        let arguments: Vec<_> = arguments.collect();
        let mut twin = self.scoped(|this| this.signature(&signature, Callers::Uninformed));
        let original = match (head(&item.self_ty), &item.trait_) {
            (_, Some((path, _))) => without_arguments(path).into_token_stream(),
            (Some(path), None) => without_arguments(path).into_token_stream(),
            (None, None) => quote!(Self),
        };
        let call = |receiver: TokenStream| {
            let call = quote_spanned!(generated(name.span())=> #original::#name(#receiver #(#arguments),*));
            self.lifted(quote!(#private::Cut::enter().leave(#call)))
        };
        let Some(syn::FnArg::Receiver(receiver)) = twin.inputs.first_mut() else {
            return (twin, call(quote!()).into_token_stream());
        };
        let this = receiver.self_token;
        let body = match &receiver.kind {
            ReceiverKind::Reference(_, _, None) => {
                call(quote!(&#private::lower::<#mode, Self>(#this),)).into_token_stream()
            }
            ReceiverKind::Reference(_, _, Some(keyword)) => {
                let advice = "`#[no_derivative]` on a `&mut self` method would cut the derivative of every field; \
                              use `stop_gradient` in its body";
                let error = syn::Error::new(keyword.span(), advice).into_compile_error();
                quote!(#error)
            }
            _ => {
                receiver.mutability = None;
                call(quote!(#private::lower::<#mode, _>(&#this),)).into_token_stream()
            }
        };
        (twin, body)
    }
}

/// Rewrites the value of a constant, where no probe can run.
struct Constants<'a>(&'a mut Rewriter);

impl VisitMut for Constants<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let private = private();
        if self.0.quiet(expr).is_some()
            && !matches!(expr, Expr::Path(path) if !mentions(&*path, &|name| FLOATS.has(name)))
        {
            let is_float = expr.to_token_stream().into_iter().any(|token| token.to_string().contains('.'));
            if is_float || mentions(&*expr, &|name| FLOATS.has(name)) {
                *expr = Expr::Verbatim(quote!(#private::constant(#expr)));
            }
            return;
        }
        visit_mut::visit_expr_mut(self, expr);
        match expr {
            Expr::Struct(syn::ExprStruct { path, fields, .. }) => {
                *expr = Expr::Verbatim(self.0.shaped(path, quote!({ #fields })))
            }
            Expr::Path(path) if self.0.root(&Expr::Path(path.clone())).is_none() => {
                *expr = Expr::Verbatim(self.0.path_value(path))
            }
            _ => {}
        }
    }
}
