//! `pullback =` and `pushforward =`, which make a function a block. See Note [Blocks] in the run-time crate.
//!
//! The outputs of a block are the function's result and then the final contents of each `&mut` input.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, ExprPath, Signature, parse_quote};

use super::{Parameter, Role, RuleFunctions, Ruled};
use crate::syntax::{
    Passing, generated, is_floatless, may_borrow, mentions, numbered, one_or_tuple, private, private_at, row,
};
use crate::twin::{Callers, Rewriter, mode_parameter};

pub(super) fn implementation(
    ruled: &Ruled,
    [pullback, pushforward]: [&Option<Expr>; 2],
    functions: &RuleFunctions,
    rewriter: &mut Rewriter,
) -> TokenStream {
    let (private, mode, name, names) = (private(), mode_parameter(), &ruled.name, argument_names(ruled));
    let mut method = |function: &Option<Expr>, is_reverse: bool| {
        let Some(Expr::Path(function)) = function else { return None };
        let body = Linearisation { ruled, function, is_reverse }.either_way(functions, rewriter);
        let (method, bound) =
            if is_reverse { (quote!(pull_back), quote!()) } else { (quote!(push_forward), quote!(Self: '__kept)) };
        Some(quote! {
            fn #method<'__kept, #mode: #private::Mode>(
                self,
                __inputs: &[#private::Num<::core::primitive::f64, #mode>],
                __arena: &'__kept #private::rules::Arena,
            ) -> #private::rules::Linearised<'__kept, Self::Output, #mode> where #bound {
                let (#(#names,)*) = self.0;
                #body
            }
        })
    };
    let pulls_back = pullback.is_some();
    let (pullback, pushforward) = (method(pullback, true), method(pushforward, false));
    let passed = ruled.parameters.iter().zip(&names).map(|(parameter, name)| match parameter.role {
        Role::Input => parameter.lend(name),
        _ => name.to_token_stream(),
    });
    let (value, finals) = (ruled.plain_call(passed), ruled.written().map(|(at, _)| &names[at]));
    let result = ruled.result.as_ref().map_or(quote!(()), ToTokens::to_token_stream);
    let final_types = ruled.written().map(|(_, parameter)| parameter.held());
    let (call, (generics, _, bounds)) =
        (ruled.call_type(ruled.parameters.iter().map(Parameter::held)), ruled.generics.split_for_impl());
    quote! {
        impl #generics #private::rules::Block for #call #bounds {
            const NAME: &'static ::core::primitive::str = #name;
            const PULLS_BACK: ::core::primitive::bool = #pulls_back;
            type Output = (#result, #(#final_types,)*);
            fn value(self) -> Self::Output {
                let (#(mut #names,)*) = self.0;
                (#value, #(#finals,)*)
            }
            #pullback
            #pushforward
        }
    }
}

pub(super) fn argument_names(ruled: &Ruled) -> Vec<Ident> {
    row("argument", ruled.parameters.len())
}

/// A function's path, for messages.
pub(super) fn shown(function: &ExprPath) -> String {
    function.path.segments.iter().map(|segment| segment.ident.to_string()).collect::<Vec<_>>().join("::")
}

/// The twin of an expression in which [`argument_names`] are the ruled function's parameters.
pub(super) fn in_twin(ruled: &Ruled, expression: Expr, rewriter: &mut Rewriter) -> TokenStream {
    let parameters = ruled.parameters.iter().zip(argument_names(ruled)).map(|(Parameter { ty, role, .. }, name)| {
        if *role == Role::Cut { quote!(#[no_derivative] #name: #ty) } else { quote!(#name: #ty) }
    });
    let mut signature: Signature = parse_quote!(fn rule(#(#parameters),*));
    signature.generics = ruled.generics.clone();
    let body = syn::Block { stmts: vec![syn::Stmt::Expr(expression, None)], ..parse_quote!({}) };
    rewriter.function(&signature, &body, Callers::Informed).1
}

/// The call of one rule function.
struct Linearisation<'a> {
    ruled: &'a Ruled,
    function: &'a ExprPath,
    is_reverse: bool,
}

impl Linearisation<'_> {
    /// Calls the function's twin if it has one.
    fn either_way(&self, functions: &RuleFunctions, rewriter: &mut Rewriter) -> TokenStream {
        let (function, names) = (self.function, argument_names(self.ruled));
        let call = quote_spanned!(generated(function.span())=> #function(#(#names),*));
        let mut as_twin = || {
            let call = in_twin(self.ruled, parse_quote!(#call), rewriter);
            self.body(true, quote!({ #call }))
        };
        match functions.has_twin(function) {
            Some(true) => {
                // A method that only its twin stands in for is in use all the same.
                let (private, types) = (private(), self.ruled.parameters.iter().map(|parameter| &parameter.ty));
                let twin = as_twin();
                quote!(let _ = || _ = #function(#(#private::bridge::absent::<#types>()),*); #twin)
            }
            Some(false) => self.body(false, call),
            None => {
                let (twin, answer) = (as_twin(), rewriter.ask(&function.path));
                // The import that asks also brings the function, so a misspelt name is reported once.
                let generics = function.path.segments.last().map(|last| &last.arguments);
                let plain = self.body(false, quote_spanned!(answer.span()=> #answer #generics(#(#names),*)));
                quote!((#answer! { differentiable else { #plain } #twin }))
            }
        }
    }

    fn body(&self, has_twin: bool, call: TokenStream) -> TokenStream {
        let Self { ruled, function, is_reverse } = *self;
        let span = generated(function.span());
        let (private, mode) = (private_at(span), mode_parameter());
        let rule = shown(function);
        let arguments = ruled.parameters.iter().enumerate().map(|(at, parameter)| self.argument(at, parameter));
        let finals = ruled.written().map(|(at, _)| numbered("final", at));

        let written = ruled.written().map(|(_, parameter)| &*parameter.name).zip(1..);
        let outputs = ruled.result.iter().map(|_| ("the result", 0)).chain(written);
        let (outputs, forms): (Vec<Ident>, Vec<TokenStream>) = outputs
            .map(|(name, at)| {
                let index = syn::Index::from(at);
                (numbered("output", at), quote!(#private::rules::Form::of(&__outputs.#index, #name)))
            })
            .unzip();
        let inputs: Vec<Ident> = ruled.inputs().map(|(at, _)| numbered("input", at)).collect();
        let (from, to) = if is_reverse { (&outputs, &inputs) } else { (&inputs, &outputs) };
        let given = one_or_tuple(from.iter().map(|form| quote!(__calling.tangent(&#form, &mut __refill))));
        let tangents = row("tangent", to.len());
        let (pattern, inferred) = (one_or_tuple(&tangents), one_or_tuple(tangents.iter().map(|_| quote!(_))));
        let linear = crate::syntax::located(
            quote! {
                let mut __numbers = #private::rules::Flat::new();
                let __outputs: Self::Output =
                    (__calling.output(__value, &mut __numbers), #(__calling.output(#finals, &mut __numbers),)*);
                #(let #outputs = #forms;)*
                #private::rules::Linearised::new(__outputs, __numbers, move |__seeds| {
                    let (mut __refill, mut __numbers) = (__calling.refill(__seeds), #private::rules::Flat::new());
                    let #pattern: #inferred = __map(#given);
                    #(__calling.spread(&#to, #tangents, &mut __numbers);)*
                    __numbers
                })
            },
            span,
        );
        quote_spanned! {span=> {
            let __calling = #private::rules::Calling::<#has_twin, #mode>::new(Self::NAME, #rule);
            let mut __refill = __calling.refill(__inputs);
            #(#arguments)*
            let (__value, __map): (_, _) = #call;
            #linear
        }}
    }

    /// Turns what the call holds into what the rule function takes.
    fn argument(&self, at: usize, parameter: &Parameter) -> TokenStream {
        let (private, Parameter { name, referent, .. }) = (private(), parameter);
        let [argument, form, last] = ["argument", "input", "final"].map(|stem| numbered(stem, at));
        let converted = quote!(__calling.argument(#argument, &mut __refill));
        let value = match (parameter.role, parameter.passing) {
            (Role::Input, Passing::Owned) => quote!(let #argument = #converted;),
            (Role::Input, Passing::Shared) => quote!(let #argument = __arena.hold(#converted);),
            (Role::Input, Passing::Unique) => quote!(let mut #last = #converted; let #argument = &mut #last;),
            (_, Passing::Shared) if self.is_reverse && can_be_copied(referent) => {
                quote!(let #argument = __arena.copy(#argument);)
            }
            (_, Passing::Shared) if self.is_reverse => {
                quote!(let #argument = #private::rules::Lent(#argument).kept_in(__arena);)
            }
            _ => quote!(),
        };
        let form =
            (parameter.role == Role::Input).then(|| quote!(let #form = #private::rules::Form::of(&#argument, #name);));
        quote!(#form #value)
    }
}

/// Data without floats is not `Liftable`, so only the way in which its type is written shows that a copy is as good.
fn can_be_copied(ty: &syn::Type) -> bool {
    is_floatless(ty) && !may_borrow(ty) && !mentions(ty, &|word| word == "Cell" || word == "RefCell")
}

/// What a call holds of a twin's arguments. The numbers of its inputs go to `__inputs`.
pub(super) fn held_arguments(ruled: &Ruled, arguments: &[TokenStream]) -> impl Iterator<Item = TokenStream> {
    ruled.parameters.iter().zip(arguments).map(|pair| match pair {
        (Parameter { role: Role::Input, passing: Passing::Owned, .. }, argument) => quote!(__inputs.take(&#argument)),
        (Parameter { role: Role::Input, .. }, argument) => quote!(__inputs.take(&*#argument)),
        (_, argument) => argument.clone(),
    })
}

pub(super) fn twin_body(ruled: &Ruled, arguments: &[TokenStream]) -> TokenStream {
    let (private, mode, call) = (private(), mode_parameter(), ruled.call(held_arguments(ruled, arguments)));
    let writes = ruled.written().zip((1..).map(syn::Index::from)).map(|((at, _), index)| {
        let argument = &arguments[at];
        quote!(#private::Assign::assign(#argument, __refill.twin(&__outputs.#index));)
    });
    quote! {
        let mut __inputs = #private::rules::Flat::<#mode>::new();
        let __call = #call;
        let (__outputs, __numbers) = <#mode as #private::Mode>::apply_block(__call, &__inputs);
        let mut __refill = #private::rules::Refill::new(&__numbers);
        let __result = __refill.twin(&__outputs.0);
        #(#writes)*
        __result
    }
}
