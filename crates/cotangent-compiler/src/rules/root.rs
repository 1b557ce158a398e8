//! `root_of =`, which makes a function's call an equation. See Note [Roots] in the run-time crate.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, ExprCall, ExprMethodCall, ExprPath, ImplItem, Type, parse_quote, parse_quote_spanned};

use super::block::{argument_names, held_arguments, in_twin, shown};
use super::functions::{is_method, type_name};
use super::{Parameter, Role, Ruled, Site};
use crate::link::method_key;
use crate::syntax::{Key, Marking, Passing, cfgs, generated, marking, private, private_at};
use crate::twin::{Rewriter, mode_parameter};

/// What a solver's own impl tells of its residual.
#[derive(Clone, Copy, Default)]
pub struct Sibling {
    /// Whether the residual is called on the solver's `self`, which then comes before the result.
    shares_receiver: bool,
    /// How many parameters it has.
    arity: Option<usize>,
    /// Its key, if it is sure to have a handle.
    key: Option<Key>,
}

impl Sibling {
    pub(super) fn of(residual: &ExprPath, site: &Site) -> Self {
        let (Some((owner, of_impl)), true) = (site.owner, is_method(residual)) else { return Self::default() };
        let mut names = residual.path.segments.iter().rev().map(|segment| &segment.ident);
        let (name, parent) = (names.next(), names.next());
        let is_own = parent.is_some_and(|parent| parent == "Self" || Some(parent) == type_name(&owner.self_ty));
        let found = owner.items.iter().enumerate().find_map(|(position, item)| match item {
            ImplItem::Fn(method) if is_own && Some(&method.sig.ident) == name => Some((position, method)),
            _ => None,
        });
        let Some((position, method)) = found else {
            return Self { shares_receiver: is_own && site.signature.receiver().is_some(), ..Self::default() };
        };
        let has_handle = cfgs(&method.attrs).is_empty()
            && matches!(marking(&method.attrs), Ok(Marking::Unmarked | Marking::Differentiable(_)));
        Self {
            shares_receiver: site.signature.receiver().is_some() && method.sig.receiver().is_some(),
            arity: Some(method.sig.inputs.len()),
            key: has_handle.then(|| method_key(of_impl, position)),
        }
    }

    /// Whether the residual is compiled, as an expression in an `is_ready(asked)`, if there is a way to ask.
    pub fn readiness(self, residual: &ExprPath, solver: Key, asked: &TokenStream) -> Option<TokenStream> {
        let private = private();
        if is_method(residual) {
            return self.key.map(|key| quote!(#private::bridge::callee::<#key, _>().is_ready(#asked)));
        }
        let mut rewriter = Rewriter::new(solver);
        let answer = rewriter.ask(&residual.path);
        let ready =
            quote!((#answer! { differentiable else { false } { (#answer! { handle else {} }).is_ready(#asked) } }));
        Some(rewriter.answered(ready))
    }
}

pub(super) fn implementation(ruled: &Ruled, residual: &ExprPath, rewriter: &mut Rewriter) -> TokenStream {
    let (private, mode, names) = (private(), mode_parameter(), argument_names(ruled));
    let (solver, residual_name, result) = (&ruled.name, shown(residual), &ruled.result);
    let held = || ruled.parameters.iter().zip(&names);
    let value = ruled.plain_call(held().map(|(parameter, name)| match (parameter.role, parameter.passing) {
        (Role::Input, Passing::Owned) => quote!(#private::copied(#name)),
        (Role::Input, _) => quote!(&*#name),
        _ => constant(parameter, name),
    }));
    let arguments = held().map(|(parameter, name)| match parameter.role {
        Role::Input => parameter.lend(quote!(__refill.twin(#name))),
        _ => constant(parameter, name),
    });
    let (body, call) =
        (evaluation(ruled, residual, rewriter), ruled.call_type(ruled.parameters.iter().map(Parameter::held)));
    let (generics, _, bounds) = ruled.generics.split_for_impl();
    let numbers = quote!(&[#private::Num<::core::primitive::f64, #mode>]);
    quote! {
        impl #generics #private::roots::Equation for #call #bounds {
            const SOLVER: &'static ::core::primitive::str = #solver;
            const RESIDUAL: &'static ::core::primitive::str = #residual_name;
            type Root = #result;
            fn solve(&mut self) -> Self::Root {
                let (#(#names,)*) = &mut self.0;
                #value
            }
            fn residual<#mode: #private::Mode>(
                &mut self,
                __root: &Self::Root,
                __unknowns: #numbers,
                __inputs: #numbers,
            ) -> #private::rules::Flat<#mode> {
                let (#(#names,)*) = &mut self.0;
                let __root = #private::rules::Refill::new(__unknowns).twin(__root);
                let (mut __refill, mut __numbers) = (#private::rules::Refill::new(__inputs), #private::rules::Flat::new());
                #(let #names = #arguments;)*
                #body;
                __numbers
            }
        }
    }
}

/// An argument that has no derivative, for one of several calls. `held` borrows it.
fn constant(parameter: &Parameter, held: &Ident) -> TokenStream {
    match parameter.passing {
        Passing::Owned => quote_spanned!(generated(parameter.ty.span())=> ::core::clone::Clone::clone(&*#held)),
        Passing::Shared => quote!(*#held),
        Passing::Unique => quote!(&mut **#held),
    }
}

/// The residual's call on `__root` and these arguments.
fn call(ruled: &Ruled, residual: &ExprPath, mut arguments: Vec<Expr>) -> Expr {
    let span = generated(residual.span());
    let (private, root) = (private_at(span), quote!(__root));
    let receiver = ruled.sibling.shares_receiver.then(|| arguments.remove(0));
    // Only rustc knows how the residual takes the result, so a rewriter must leave this as it is.
    arguments.insert(0, Expr::Verbatim(quote_spanned!(span=> #private::roots::passed(&mut #root))));
    let args = arguments.into_iter().collect();
    match (receiver, residual.path.segments.last()) {
        (Some(receiver), Some(method)) => {
            Expr::MethodCall(ExprMethodCall { args, ..parse_quote_spanned!(span=> #receiver.#method()) })
        }
        _ => Expr::Call(ExprCall { args, ..parse_quote_spanned!(span=> #residual()) }),
    }
}

/// Calls the residual's twin on `__root` and on as many of the arguments as it takes.
fn evaluation(ruled: &Ruled, residual: &ExprPath, rewriter: &mut Rewriter) -> TokenStream {
    let error = |advice: &str| syn::Error::new_spanned(residual, advice).into_compile_error();
    let misfit =
        error("a residual takes the solver's result and then its arguments, of which it may omit the last ones");
    let possible = 1 + usize::from(ruled.sibling.shares_receiver)..=1 + ruled.parameters.len();
    let mut taking = |arity: usize| match possible.contains(&arity) {
        true => evaluation_with(ruled, residual, arity - 1, rewriter),
        false => quote!({ #misfit }),
    };
    if is_method(residual) {
        return taking(ruled.sibling.arity.unwrap_or(*possible.end()));
    }
    let choices: Vec<_> = (0..=*possible.end()).map(taking).collect();
    let plain = error("a residual is differentiated in its solver's place; put `#[differentiable]` on it");
    let answer = rewriter.ask(&residual.path);
    quote!((#answer! { differentiable else { { #plain } } { (#answer! { arity else { { #misfit } } #(#choices)* }) } }))
}

/// A block that passes it the first `count` arguments, and appends what it gives to `__numbers`.
fn evaluation_with(ruled: &Ruled, residual: &ExprPath, count: usize, rewriter: &mut Rewriter) -> TokenStream {
    // Its slope would be 0, and at a value that leaves the root alone, as a fit's first often does, no test could tell.
    if let Some(Parameter { name, ty, .. }) = ruled.parameters[count..].iter().find(|each| each.role == Role::Input) {
        let advice = format!(
            "the residual omits `{name}`, so there is no derivative by it; add it to the residual, or mark it \
             `#[no_derivative]` if it does not move the root"
        );
        let error = syn::Error::new_spanned(ty, advice).into_compile_error();
        return quote!({ #error });
    }
    let private = private();
    let found = match ruled.result.as_ref().is_some_and(is_fallible) {
        true => quote!(#private::roots::Success::found),
        false => quote!(::core::option::Option::Some),
    };
    let passed = |(parameter, name): (&Parameter, Ident)| match (parameter.role, parameter.passing) {
        (Role::Cut, Passing::Shared) if is_method(residual) => lent_as_twin(&name),
        (Role::Input, _) => unconverted(name, &parameter.ty),
        _ => parse_quote!(#name),
    };
    let arguments = ruled.parameters[..count].iter().zip(argument_names(ruled)).map(passed);
    let twin = in_twin(ruled, call(ruled, residual, arguments.collect()), rewriter);
    // Any other function's twin keeps it in use.
    let mention = (!ruled.generics.params.is_empty()).then(|| {
        let absent = |Parameter { ty, .. }: &Parameter| parse_quote!(#private::bridge::absent::<#ty>());
        let plain = call(ruled, residual, ruled.parameters[..count].iter().map(absent).collect());
        quote!(let _ = |__root: Self::Root| { let mut __root = #found(__root); _ = #plain; };)
    });
    quote!({
        #mention
        let mut __root = #found(__root);
        __numbers.take(&{ #twin });
    })
}

/// Unlike a variable, a block reaches its callee as it is, so rustc reports a misfit at `ty` and in its own words.
fn unconverted(mut twin: Ident, ty: &Type) -> Expr {
    twin.set_span(generated(ty.span()));
    parse_quote_spanned!(twin.span()=> { #twin })
}

/// A constant twin of what `plain` borrows. A method takes twins even for its `#[no_derivative]` parameters.
fn lent_as_twin(plain: &Ident) -> Expr {
    let (private, mode) = (private(), mode_parameter());
    Expr::Verbatim(quote!((&*#private::Lift(#plain).floatless().copied::<#mode>().0)))
}

fn is_fallible(result: &Type) -> bool {
    type_name(result).is_some_and(|name| name == "Option" || name == "Result")
}

pub(super) fn twin_body(ruled: &Ruled, arguments: &[TokenStream]) -> TokenStream {
    let (private, mode, call) = (private(), mode_parameter(), ruled.call(held_arguments(ruled, arguments)));
    quote! {
        let mut __inputs = #private::rules::Flat::<#mode>::new();
        let __call = #call;
        let (__root, __unknowns) = #private::roots::solve(__call, &__inputs);
        #private::rules::Refill::new(&__unknowns).twin(&__root)
    }
}
