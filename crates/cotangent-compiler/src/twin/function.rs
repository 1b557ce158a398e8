//! Functions: signatures, bodies, and the macro through which callers find a free function's twin.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::{Block, FnArg, Item, ItemFn, Pat, PatType, ReturnType, Signature, Type, parse_quote};

use super::arrays::is_view;
use super::checkpoint::Checkpoint;
use super::plain_locals::PlainLocals;
use super::scope::Binding;
use super::types::float;
use super::unit::Member;
use super::{Rewriter, mode_parameter, named_macro};
use crate::link;
use crate::rules::Site;
use crate::syntax::names::FLOAT_METHODS;
use crate::syntax::visit::Visit;
use crate::syntax::{
    Marking, Passing, cfgs, generated, has_no_derivative, inherited, marking, may_borrow, mentions, numbered, private,
    typed_parameters,
};

/// Who calls a twin, which decides the type of a `#[no_derivative]` parameter.
#[derive(Clone, Copy, PartialEq)]
pub enum Callers {
    /// They go through the function's macro, which hands it plain values.
    Informed,
    /// They call a method by its name, and cannot know of the attribute.
    Uninformed,
}

/// Gives each parameter a plain name, and returns the names.
pub fn name_parameters(signature: &mut Signature) -> Vec<Ident> {
    let parameters = signature.inputs.iter_mut().filter_map(|input| match input {
        FnArg::Typed(parameter) => Some(parameter),
        FnArg::Receiver(_) => None,
    });
    let rename = |(index, parameter): (usize, &mut PatType)| {
        let name = numbered("argument", index);
        *parameter.pat = parse_quote!(#name);
        name
    };
    parameters.enumerate().map(rename).collect()
}

/// Why a function can have no twin.
pub fn refusal(signature: &Signature) -> Option<syn::Error> {
    let advice = "an `async fn` cannot be differentiated; move its arithmetic into an ordinary function";
    let asynchronous = signature.asyncness.map(|keyword| syn::Error::new(keyword.span, advice));
    let bad_parameter = typed_parameters(signature).find_map(|parameter| match marking(&parameter.attrs) {
        Ok(Marking::Differentiable(_)) => Some(syn::Error::new_spanned(
            &parameter.attrs[0],
            "a parameter is differentiable unless it is `#[no_derivative]`",
        )),
        other => other.err(),
    });
    asynchronous.or(bad_parameter)
}

impl Rewriter {
    /// The twin of a signature, whose parameters come into scope.
    pub(super) fn signature(&mut self, signature: &Signature, callers: Callers) -> Signature {
        let mut twin = Signature { constness: None, abi: None, ..signature.clone() };
        twin.ident.set_span(generated(twin.ident.span()));
        twin.generics = self.twin_generics(&signature.generics);
        for input in &mut twin.inputs {
            match input {
                FnArg::Receiver(receiver) => {
                    receiver.attrs = inherited(&receiver.attrs);
                    if let syn::ReceiverKind::Typed(_, ty) = &mut receiver.kind {
                        **ty = self.twin_type(ty);
                    }
                    self.locals.push(("self".into(), Binding::Twin));
                }
                FnArg::Typed(parameter) => {
                    let is_plain = has_no_derivative(&parameter.attrs);
                    if !is_plain || callers == Callers::Uninformed {
                        *parameter.ty = self.twin_type(&parameter.ty);
                    }
                    parameter.attrs = inherited(&parameter.attrs);
                    match is_plain {
                        // It takes a plain value apart, so it stays as it is.
                        true => self.pattern(&mut parameter.pat.clone(), Binding::NoDerivative),
                        false => self.pattern(&mut parameter.pat, Binding::Twin),
                    }
                }
            }
        }
        if let ReturnType::Type(_, output) = &mut twin.output {
            **output = self.twin_type(output);
        }
        twin
    }

    /// The signature and the body of a function's twin. Every differentiated body is produced here.
    pub fn function(&mut self, signature: &Signature, body: &Block, callers: Callers) -> (Signature, TokenStream) {
        if let Some(twin) = crate::autodiff::Twin::of(body) {
            let mut signature = self.in_function(|this| this.signature(&twin.signature, callers));
            signature.generics.make_where_clause().predicates.extend(twin.predicates);
            return (signature, twin.body);
        }
        self.plain_locals = PlainLocals::of(&|uses| {
            uses.visit_signature(signature);
            uses.visit_block(body);
        });
        self.reads = Default::default();
        self.reads.visit_block(body);
        self.in_function(|this| {
            let mut twin = this.signature(signature, callers);
            let lowerings = (callers == Callers::Uninformed).then(|| this.lowerings(signature, &mut twin));
            let macros = this.macros_used_by(body);
            let mut body = body.clone();
            this.block(&mut body);
            let statements = &body.stmts;
            (twin, quote!(#(#macros)* #lowerings #(#statements)*))
        })
    }

    /// Makes a method's `#[no_derivative]` parameters plain. Their patterns move from `twin` to these statements.
    fn lowerings(&self, original: &Signature, twin: &mut Signature) -> TokenStream {
        let mut statements = TokenStream::new();
        for (at, pair) in original.inputs.iter().zip(&mut twin.inputs).enumerate() {
            if let (FnArg::Typed(PatType { attrs, pat, ty, .. }), FnArg::Typed(parameter)) = pair
                && has_no_derivative(attrs)
                && !matches!(**pat, Pat::Wild(_))
            {
                let name = match &**pat {
                    Pat::Ident(pattern) => pattern.ident.clone(),
                    _ => numbered("argument", at),
                };
                let plain = self.plain_argument(&name, ty);
                *parameter.pat = parse_quote!(#name);
                statements.extend(quote!(let #pat = #plain;));
            }
        }
        statements
    }

    /// The plain value of a parameter that has the twin of type `ty`.
    pub(super) fn plain_argument(&self, name: &impl quote::ToTokens, ty: &Type) -> TokenStream {
        let (private, mode) = (private(), &self.mode);
        match Passing::of(ty) {
            Passing::Shared => quote!(&*#private::Lowering(#name).unless_plain().in_mode::<#mode>().borrowed()),
            Passing::Owned => quote!(#private::Lowering(#name).unless_owned_plain().in_mode::<#mode>().owned()),
            Passing::Unique => quote!(#name),
        }
    }
}

/// What a free function gains.
pub fn expand(function: &ItemFn, member: &Member, mut rewriter: Rewriter) -> syn::Result<TokenStream> {
    let ItemFn { attrs, vis, sig, block, .. } = function;
    let is_entry_point = sig.ident == "main" || attrs.iter().any(|attribute| attribute.path().is_ident("test"));
    if !member.is_marked && (is_entry_point || sig.asyncness.is_some()) || member.left_plain.contains(&sig.ident) {
        return Ok(quote!());
    }
    if let Some(error) = refusal(sig) {
        return Err(error);
    }
    if sig.receiver().is_some() {
        return Err(syn::Error::new_spanned(&sig.ident, "put `#[differentiable]` on the `impl` around this method"));
    }
    let (private, mode, key, name, cfgs) = (private(), mode_parameter(), member.key, &sig.ident, cfgs(attrs));
    if member.options.is_none() {
        return Ok(named_macro(name, key, vis, &cfgs, calling_arms(sig, None)));
    }
    let ruled = rewriter.ruled(&Site { key, attributes: attrs, signature: sig, owner: None }, Callers::Informed);
    let has_body = ruled.is_none();
    let (mut twin, body) = ruled.unwrap_or_else(|| rewriter.function(sig, block, Callers::Informed));
    let checkpoint = Checkpoint::of(attrs, sig, &mut twin, Callers::Informed);
    let join = link::join(key, sig, &twin).filter(|_| has_body);
    let prologue = match checkpoint {
        Some(checkpoint) => Some(checkpoint.prologue(&twin, quote!(self.call), join)),
        None => join,
    };
    twin.ident = format_ident!("call");
    twin.inputs.insert(0, parse_quote!(self));
    let attributes = inherited(attrs);
    let check =
        is_nameable(sig).then(|| quote!(#private::assert_same_function(called, &#name, ::core::stringify!(#name));));
    let called = check.as_ref().map(|_| quote!(, called: &(impl ::core::marker::Sized + 'static)));
    let registration = rewriter.anonymous(quote! {
        #[doc(hidden)]
        #[derive(::core::clone::Clone, ::core::marker::Copy)]
        pub struct __Twin<#mode>(::core::marker::PhantomData<#mode>);
        impl #private::Registered<__Twin<()>> for #private::Key<#key> {
            const HANDLE: __Twin<()> = __Twin(::core::marker::PhantomData);
        }
        impl __Twin<()> {
            #[inline(always)]
            #[track_caller]
            pub fn at<#mode>(self #called) -> __Twin<#mode> {
                #check
                __Twin(::core::marker::PhantomData)
            }
        }
        impl<#mode: #private::Mode> __Twin<#mode> {
            #(#attributes)*
            pub #twin { #prologue #body }
        }
    });
    let callee = named_macro(name, key, vis, &cfgs, arms(sig, member));
    Ok(quote!(#callee #(#cfgs)* #registration))
}

/// Whether the function's name alone is a value, which it is not if types must be inferred.
pub fn is_nameable(signature: &Signature) -> bool {
    let generics = &signature.generics;
    generics.params.len() == generics.lifetimes().count() && !mentions(&signature.inputs, &|word| word == "impl")
}

fn argument_names(signature: &Signature) -> Vec<Ident> {
    (0..signature.inputs.len()).map(|index| format_ident!("argument{index}")).collect()
}

/// The answers of an annotated function's macro. Any other question goes on to `unannotated!`.
fn arms(signature: &Signature, member: &Member) -> TokenStream {
    let (private, key) = (private(), member.key);
    let called = is_nameable(signature).then(|| quote!(&$($function)*));
    let twin = quote!(<#private::Key<#key> as #private::Registered<_>>::HANDLE.at::<$M>(#called).call $($generics)*);
    let passed = typed_parameters(signature).map(|parameter| match has_no_derivative(&parameter.attrs) {
        true => quote!(inert),
        false => quote!(passed),
    });
    let (names, calls) = (argument_names(signature), calling_arms(signature, Some(twin)));
    let compiled = link::function_arms(signature, key);
    let nullary = names.is_empty().then(|| quote!((nullary else $otherwise:tt { $($then:tt)* }) => { $($then)* };));
    quote! {
        #calls
        #nullary
        #compiled
        (differentiable else $otherwise:tt $then:tt) => { $then };
        (arity else $otherwise:tt #($#names:tt)* $chosen:tt $($later:tt)*) => { $chosen };
        (inputs #($#names:expr),*) => { (#(#private::Argument($#names).#passed(),)*) };
    }
}

/// The arms that call `twin`, or without one the function itself on plain values.
fn calling_arms(signature: &Signature, twin: Option<TokenStream>) -> TokenStream {
    let private = private();
    let kind = |parameter: &PatType| match (Passing::of(&parameter.ty), float(&parameter.ty)) {
        _ if (twin.is_none() || has_no_derivative(&parameter.attrs)) && is_view(&parameter.ty) => {
            quote!((no_derivative view))
        }
        (passing, _) if twin.is_none() || has_no_derivative(&parameter.attrs) => quote!((no_derivative #passing)),
        (_, Some(float)) => quote!((float ::core::primitive::#float)),
        // A copy could not outlive the call, and `dyn` has none.
        _ if may_borrow(&signature.output) => quote!((other)),
        (passing, None) if !mentions(&parameter.ty, &|word| word == "dyn" || word == "impl") => quote!((#passing)),
        _ => quote!((other)),
    };
    let kinds: Vec<_> = typed_parameters(signature).map(kind).collect();
    let names = argument_names(signature);
    let call = |arguments: Vec<TokenStream>| {
        let arguments = quote!(#(#private::twin_argument!($M, #kinds #arguments)),*);
        match &twin {
            Some(twin) => quote!(#twin(#arguments)),
            None => quote!(#private::lifted!($M, #private::Cut::enter().leave($($function)*(#arguments)))),
        }
    };
    let direct = call(names.iter().map(|name| quote!($#name)).collect());
    let through_closure = call(names.iter().map(|name| quote!([any #name])).collect());
    // A closure is generic over a lifetime only if its parameter says so.
    let types = typed_parameters(signature).map(|parameter| Passing::of(&parameter.ty).lend(quote!(_)));
    quote! {
        (call $M:ty, $guess:ident [$($function:tt)*] [$($generics:tt)*] #($#names:tt)*) => { #direct };
        (value $M:ty, [$($function:tt)*] [$($generics:tt)*]) => { |#(#names: #types),*| #through_closure };
    }
}

/// For a module named `f64` or `f32`: the functions by which a twin reaches those that hide the primitive's.
pub fn primitive_names(items: &[Item]) -> TokenStream {
    let hiding = items.iter().filter_map(|item| match item {
        Item::Fn(function) if FLOAT_METHODS.has(&function.sig.ident) => Some(function),
        _ => None,
    });
    let forwarder = |function: &ItemFn| {
        let (name, visibility, mut signature) = (&function.sig.ident, &function.vis, function.sig.clone());
        let arguments = name_parameters(&mut signature);
        let mut rewriter = Rewriter::new(crate::syntax::Key::of(name));
        let (mut twin, body) =
            rewriter.function(&signature, &parse_quote!({ #name(#(#arguments),*) }), Callers::Uninformed);
        twin.ident = format_ident!("__{name}");
        twin.generics = super::with_mode(&twin.generics);
        let body = rewriter.answered(body);
        quote!(#[doc(hidden)] #visibility #twin { #body })
    };
    hiding.map(forwarder).collect()
}
