//! Custom rules: `derivative =`, `pullback =`, `pushforward =` and `root_of =`.
//!
//! Each ruled function gains a *call*: a type that holds its plain arguments and implements the run-time crate's
//! `Operation`, `Block` or `Equation`, for every mode. Its twin and its sweeps both go through that, and neither sees its
//! body.

mod block;
mod functions;
mod model;
mod operation;
mod root;

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{Attribute, ImplItem, Item, ItemImpl, Signature};

pub use functions::{RuleFunctions, leave_plain};
pub use model::{Parameter, Role, Ruled};

use crate::link::method_key;
use crate::syntax::{Key, Rule, cfgs, inherited, private, rule};
use crate::twin::{Member, Rewriter};

/// A function of a unit, which may have a rule.
pub struct Site<'m> {
    pub key: Key,
    pub attributes: &'m [Attribute],
    pub signature: &'m Signature,
    /// The impl of a method, and its key.
    pub owner: Option<(&'m ItemImpl, Key)>,
}

impl<'m> Site<'m> {
    pub fn all(member: &'m Member) -> Vec<Self> {
        match &member.item {
            Item::Fn(function) if function.sig.receiver().is_none() => {
                vec![Self { key: member.key, attributes: &function.attrs, signature: &function.sig, owner: None }]
            }
            Item::Impl(owner) => (0..owner.items.len()).filter_map(|at| Self::method(member.key, owner, at)).collect(),
            _ => Vec::new(),
        }
    }

    pub fn method(of_impl: Key, owner: &'m ItemImpl, position: usize) -> Option<Self> {
        let ImplItem::Fn(method) = &owner.items[position] else { return None };
        let key = method_key(of_impl, position);
        Some(Self { key, attributes: &method.attrs, signature: &method.sig, owner: Some((owner, of_impl)) })
    }

    pub fn ruled(&self) -> Option<syn::Result<Ruled>> {
        rule(self.attributes).map(|rule| Ruled::new(rule, self))
    }
}

/// The calls of a member's ruled functions, or what is wrong with their rules.
pub fn definitions(member: &Member, functions: &RuleFunctions, rewriter: impl Fn() -> Rewriter) -> TokenStream {
    let define = |site: Site| {
        let definition = site.ruled()?.map(|ruled| definition(&ruled, functions, rewriter()));
        let definition = definition.unwrap_or_else(syn::Error::into_compile_error);
        let mut attributes = inherited(site.attributes);
        attributes.retain(is_for_items);
        let outer = site.owner.map(|(owner, _)| cfgs(&owner.attrs)).unwrap_or_default();
        Some(quote!(#(#outer)* #(#attributes)* const _: () = { #definition };))
    };
    Site::all(member).into_iter().filter_map(define).collect()
}

fn is_for_items(attribute: &Attribute) -> bool {
    attribute.path().is_ident("cfg") || attribute.path().is_ident("allow")
}

fn definition(ruled: &Ruled, functions: &RuleFunctions, mut rewriter: Rewriter) -> TokenStream {
    let (private, key, arguments) = (private(), ruled.key, ruled.generic_arguments());
    let implementation = match &ruled.rule {
        Rule::Derivative(expression) => operation::implementation(ruled, expression, &mut rewriter),
        Rule::Linear { pullback, pushforward } => {
            block::implementation(ruled, [pullback, pushforward], functions, &mut rewriter)
        }
        Rule::Root(residual) => root::implementation(ruled, residual, &mut rewriter),
    };
    let types: Vec<&Ident> = ruled.generics.type_params().map(|parameter| &parameter.ident).collect();
    let declared = ruled.generics.params.iter().filter_map(|parameter| match parameter {
        syn::GenericParam::Type(syn::TypeParam { ident, .. }) => Some(quote!(#ident: ?::core::marker::Sized,)),
        syn::GenericParam::Const(syn::ConstParam { ident, ty, .. }) => Some(quote!(const #ident: #ty,)),
        syn::GenericParam::Lifetime(_) => None,
    });
    let declared: TokenStream = declared.collect();
    rewriter.anonymous(quote! {
        struct __Rule;
        struct __Call<#declared __Held>(__Held, ::core::marker::PhantomData<(#(fn(&#types),)*)>);
        impl #private::Registered<__Rule> for #private::rules::Rules<#key> {
            const HANDLE: __Rule = __Rule;
        }
        impl __Rule {
            #[inline(always)]
            fn call<#declared __Held>(self, held: __Held) -> __Call<#arguments __Held> {
                __Call(held, ::core::marker::PhantomData)
            }
        }
        #implementation
    })
}

impl Ruled {
    /// The type of its call, which holds values of these types.
    fn call_type(&self, held: impl Iterator<Item = TokenStream>) -> TokenStream {
        let arguments = self.generic_arguments();
        quote!(__Call<#arguments (#(#held,)*)>)
    }

    /// A value of that type.
    pub fn call(&self, held: impl IntoIterator<Item = TokenStream>) -> TokenStream {
        let (private, key, arguments, held) = (private(), self.key, self.generic_arguments(), held.into_iter());
        quote!(#private::rules::rule::<#key, _>().call::<#arguments _>((#(#held,)*)))
    }

    /// The body of its twin. `arguments` are the twin's, of which the constants have been made plain.
    pub fn twin_body(&self, arguments: &[TokenStream]) -> TokenStream {
        match self.rule {
            Rule::Derivative(_) => operation::twin_body(self, arguments),
            Rule::Linear { .. } => block::twin_body(self, arguments),
            Rule::Root(_) => root::twin_body(self, arguments),
        }
    }
}
