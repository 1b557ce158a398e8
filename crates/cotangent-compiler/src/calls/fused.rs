//! The short way of a gradient or a `jvp!`, nested or not, whose function is fused. See Note [Fusing] in the run-time crate.

use proc_macro2::TokenStream;
use quote::quote;

use super::invocation::Invocation;
use super::model::Kind;
use crate::link::Fusible;
use crate::syntax::{numbered, one_or_tuple, private};

impl Invocation<'_> {
    /// Like `with_inputs`, but `body` runs only if the function is not fused.
    pub fn unless_fused(&self, body: TokenStream) -> TokenStream {
        let Some(fused) = Fusible::new(self.call).and_then(|function| self.fused(&function)) else {
            return self.with_inputs(body);
        };
        let either = |body| quote!(if let ::core::option::Option::Some(__result) = #fused { __result } else { #body });
        let Some(outer) = self.outer() else { return self.with_inputs(either(body)) };
        let values = self.call.arguments.iter().map(|argument| &argument.value);
        let directions = self.call.arguments.iter().filter_map(|argument| argument.companion.as_ref());
        let given: Vec<_> = (0..self.inputs.len()).map(given).collect();
        let companions: Vec<_> =
            self.inputs.iter().flat_map(|input| &input.companion).map(|name| quote!(#name)).collect();
        let either = either(self.with_twin_inputs(outer, &given, &companions, body));
        quote!(match (#((#values).__reborrow(),)* #(&#directions,)*) { (#(#given,)* #(#companions,)*) => #either })
    }

    fn fused(&self, function: &Fusible) -> Option<TokenStream> {
        match self.call.kind {
            Kind::Jvp | Kind::Derivative => Some(self.fused_jvp(function)),
            Kind::GradientInto if self.outer().is_some() => None,
            _ => Some(self.fused_gradient(function)),
        }
    }

    /// The probe of the argument at a position.
    fn operand(&self, function: &Fusible, at: usize) -> TokenStream {
        let given = given(at);
        function.operand(&self.outer().map_or_else(|| self.inputs[at].primal(), |_| quote!(&#given)))
    }

    /// What the caller gets for a number of its own mode.
    fn float(&self, number: TokenStream) -> TokenStream {
        if self.outer().is_some() { number } else { quote!(#number.value) }
    }

    fn fused_gradient(&self, function: &Fusible) -> TokenStream {
        let (private, name) = (private(), |at: usize| numbered("gradient", at));
        let is_active = |at: &usize| self.inputs[*at].is_active;
        let input = |at: usize| {
            let operand = self.operand(function, at);
            match is_active(&at) {
                true => quote!(#private::bridge::Sought(#operand.offer_scalars())),
                false => quote!(#operand.offer_scalars()),
            }
        };
        let reads = function.order().filter(is_active).map(|at| {
            let (name, operand) = (name(at), self.operand(function, at));
            let gradient = match self.outer() {
                None => self.gradient_by(&self.inputs[at]),
                Some(_) => quote!(#operand.read_tangent(&mut __stream)),
            };
            quote!(let #name = #gradient;)
        });
        let gradients = one_or_tuple((0..self.inputs.len()).filter(is_active).map(name));
        let (gives_value, value) = (self.call.kind != Kind::Gradient, self.float(quote!(__value)));
        let result = super::reverse::result(self.call.kind);
        let collect =
            quote!(|__value, mut __stream| { #(#reads)* let (__value, __gradients) = (#value, #gradients); #result });
        function.call(quote!(fused_gradient), input, quote!(#gives_value, #[inline(always)] #collect))
    }

    fn fused_jvp(&self, function: &Fusible) -> TokenStream {
        let private = private();
        let input = |at: usize| {
            let operand = self.operand(function, at);
            let direction = match &self.inputs[at].companion {
                Some(direction) => function.operand(&quote!(#direction)),
                None if self.call.kind == Kind::Derivative => function.operand(&quote!(&1.0_f64)),
                None => return quote!(#operand.offer_scalars()),
            };
            quote!(#private::bridge::Moving(#operand.offer_scalars(), #direction.offer_scalars()))
        };
        let [value, slope] = [quote!(__value), quote!(__slope)].map(|number| self.float(number));
        let gives_value = self.call.kind != Kind::Derivative;
        let result = if gives_value { quote!((#value, #slope)) } else { slope };
        function.call(quote!(fused_jvp), input, quote!(#gives_value, |__value, __slope| #result))
    }
}

/// An argument of a nested call, as the twin around it gives it.
fn given(position: usize) -> proc_macro2::Ident {
    numbered("given", position)
}
