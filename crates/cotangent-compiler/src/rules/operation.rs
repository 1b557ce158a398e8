//! `derivative =`, which makes a function one more operation, like those in the table of derivatives.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{Expr, Pat, Signature, parse_quote};

use super::{Parameter, Role, Ruled};
use crate::syntax::visit_mut::{self, VisitMut};
use crate::syntax::{Passing, one_or_tuple, private, row};
use crate::twin::{Callers, Rewriter, mode_parameter, with_mode};

pub(super) fn implementation(ruled: &Ruled, expression: &Expr, rewriter: &mut Rewriter) -> TokenStream {
    let (private, mode, count) = (&private(), mode_parameter(), ruled.inputs().count());
    let constants = || ruled.parameters.iter().filter(|parameter| parameter.role != Role::Input);
    let call = ruled.call_type(constants().map(Parameter::held));
    let arguments = |float: TokenStream| {
        let (mut operands, mut constants) = (0..count, (0..).map(syn::Index::from));
        ruled.parameters.iter().map(move |parameter| {
            let referent = &parameter.referent;
            if parameter.role == Role::Input {
                let at = operands.next();
                return parameter.lend(quote!(#private::convert::<#referent, _, _>(__operands[#at]) #float));
            }
            let at = constants.next();
            quote!(::core::clone::Clone::clone(&(self.0).#at))
        })
    };
    let (value, numbers) = (ruled.plain_call(arguments(quote!(.value))), arguments(quote!()));
    let names = row("partial", count);
    let (partials, pattern) = (partials(ruled, expression, rewriter), one_or_tuple(&names));
    let ((generics, _, bounds), generic_arguments) = (ruled.generics.split_for_impl(), ruled.generic_arguments());
    quote! {
        #partials
        impl #generics #private::Operation<#count> for &#call #bounds {
            #[inline]
            fn value<__F: #private::Real>(&self, __operands: [#private::Num<__F, #private::Plain>; #count]) -> __F {
                __F::narrow(#private::Real::widen(#value))
            }
            #[inline]
            fn partials<__F: #private::Real, #mode: #private::Mode>(
                &self,
                __operands: [#private::Num<__F, #mode>; #count],
                __result: #private::Num<__F, #mode>,
            ) -> [#private::Num<__F, #mode>; #count] {
                let #pattern = __partials::<#generic_arguments #mode>(#(#numbers,)* #private::convert(__result));
                [#(#private::convert(#names)),*]
            }
        }
    }
}

/// The twin of the expression, as a function of the parameters and the result.
fn partials(ruled: &Ruled, expression: &Expr, rewriter: &mut Rewriter) -> TokenStream {
    let (mut result, expression) = match expression {
        Expr::Closure(closure) => (closure.inputs[0].clone(), &*closure.body),
        _ => (parse_quote!(_), expression),
    };
    if let Pat::Type(typed) = result {
        result = *typed.pat;
    }
    let mut variables = Variables::default();
    let parameters = ruled.parameters.iter().map(|Parameter { pattern, ty, role, .. }| {
        let (mut pattern, is_twin) = (pattern.clone(), matches!(role, Role::Input | Role::Floatless));
        variables.visit_pat_mut(&mut pattern);
        if is_twin { quote!(#pattern: #ty) } else { quote!(#[no_derivative] #pattern: #ty) }
    });
    let parameters: TokenStream = parameters.map(|parameter| quote!(#parameter,)).collect();
    let (result_type, types) = (&ruled.result, one_or_tuple(ruled.inputs().map(|(_, input)| &input.referent)));
    let mut signature: Signature = parse_quote!(fn __partials(#parameters #result: #result_type) -> #types);
    signature.generics = ruled.generics.clone();
    let body = match expression {
        Expr::Block(block) if block.label.is_none() => block.block.clone(),
        _ => parse_quote!({ #expression }),
    };
    let (mut twin, body) = rewriter.function(&signature, &body, Callers::Informed);
    twin.generics = with_mode(&ruled.generics);
    let variables = variables.0;
    quote!(#[inline] #twin { let _ = (#(&#variables,)*); #body })
}

/// The variables of the parameters, which the expression need neither use nor change.
#[derive(Default)]
struct Variables(Vec<Ident>);

impl VisitMut for Variables {
    fn visit_pat_ident_mut(&mut self, pattern: &mut syn::PatIdent) {
        pattern.mutability = None;
        self.0.push(pattern.ident.clone());
        visit_mut::visit_pat_ident_mut(self, pattern);
    }
}

pub(super) fn twin_body(ruled: &Ruled, arguments: &[TokenStream]) -> TokenStream {
    let (private, mode) = (private(), mode_parameter());
    let constants = ruled.parameters.iter().zip(arguments).filter(|(parameter, _)| parameter.role != Role::Input);
    let call = ruled.call(constants.map(|(_, argument)| argument.clone()));
    let operands = ruled.inputs().map(|(at, input)| {
        let (argument, star) = (&arguments[at], (input.passing == Passing::Shared).then(|| quote!(*)));
        quote!(#private::convert::<::core::primitive::f64, _, _>(#star #argument))
    });
    quote!(#private::convert(<#mode as #private::Mode>::apply(&#call, [#(#operands),*])))
}
