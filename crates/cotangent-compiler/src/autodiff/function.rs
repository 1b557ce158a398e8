//! A generated function as a whole, and how its twin is found in it.

use proc_macro2::{Group, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Block, FnArg, Generics, Safety, Signature, Stmt, Token, Visibility, WherePredicate};

use super::body::{Body, Callee, Level};
use super::generics::Lifted;
use super::model::Derivative;
use super::request::{Kind, Request};
use crate::syntax::{Key, generic_arguments, inherited, is_unit, private, respanned, runtime, without_clippy};

/// The function under the attribute.
pub struct Primal<'a> {
    pub attributes: &'a [Attribute],
    pub visibility: &'a Visibility,
    pub signature: &'a Signature,
    pub callee: Callee<'a>,
    /// Those of the impl or trait around it.
    pub outer_generics: &'a Generics,
    /// The key of its handle in the compiled tier.
    pub handle: Option<Key>,
}

impl Derivative<'_> {
    /// A call of the primal or of its twin, whose contract the new function passes on to its own caller.
    pub fn calling(&self, call: TokenStream) -> TokenStream {
        if matches!(self.primal.safety, Safety::Unsafe(_)) { quote!(unsafe { #call }) } else { call }
    }

    fn signature(&self, generics: &Generics, callee: Callee, predicates: &[TokenStream]) -> TokenStream {
        let inputs = self.primal.inputs.iter().zip(&self.parameters).map(|(input, parameter)| {
            let (name, ty, shadows, shadow) =
                (&parameter.name, &parameter.ty, &parameter.shadows, parameter.shadow_type());
            let own = match input {
                FnArg::Receiver(receiver) => syn::Receiver { mutability: None, ..receiver.clone() }.into_token_stream(),
                _ if parameter.has_no_derivative && matches!(callee, Callee::Function(_)) => {
                    let runtime = runtime();
                    quote!(#[#runtime::no_derivative] #name: #ty)
                }
                _ => quote!(#name: #ty),
            };
            quote!(#own, #(#shadows: #shadow,)*)
        });
        let value = self.output.as_ref().map(|output| &output.ty);
        let seed = self.seed().map(|seed| quote!(#seed: #value));
        let derivatives: Vec<_> = match &self.output {
            Some(output) if self.is_forward() && output.kind != Kind::Const => vec![&output.ty; self.request.width],
            _ => self.parameters.iter().filter(|each| each.kind == Kind::Active).map(|each| &each.ty).collect(),
        };
        let length = derivatives.len() + self.output.iter().filter(|output| output.has_value).count();
        let output = match length {
            0 => quote!(),
            1 if derivatives.is_empty() && value.is_some_and(is_unit) => quote!(),
            _ if self.returns_array() => quote!(-> [#value; #length]),
            _ => [quote!(->), self.gathered(value, &derivatives)].into_iter().collect(),
        };
        let safety = if self.is_unsafe { quote!(unsafe) } else { respanned(&self.primal.safety) };
        let (abi, name) = (&self.primal.abi, &self.request.name);
        let bounds = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
        quote!(#safety #abi fn #name #generics(#(#inputs)* #seed) #output where #(#bounds,)* #(#predicates,)*)
    }

    /// A function that is only differentiated is in use all the same.
    fn mention(&self, callee: Callee) -> TokenStream {
        let (name, generics) = (&self.primal.ident, generic_arguments(&self.primal.generics));
        let owner = match callee {
            Callee::Function(_) => quote!(),
            Callee::Method(Some(_)) => return quote!(),
            Callee::Method(None) | Callee::Inline(_) => quote!(Self::),
        };
        let arguments = self.parameters.iter().map(|parameter| &parameter.name);
        let call = self.calling(quote!(#owner #name::<#(#generics),*>(#(#arguments),*)));
        quote!(if false { let _ = #call; ::core::unreachable!() })
    }
}

/// Note [Two bodies]: a generated function's twin is written along with it, and not made from its body. That body is a
/// call of `plain_body!` with both. The macro gives the first, and the general tier takes the second.
pub fn expand(request: &Request, primal: &Primal) -> syn::Result<TokenStream> {
    let (private, callee) = (private(), primal.callee);
    let mut derivative = Derivative::new(request, primal.signature)?;
    let lifted = Lifted::new(&mut derivative, primal.outer_generics);
    let version = |is_twin| {
        let level = Level::new(&derivative, is_twin);
        (lifted.predicates(&level), Body { derivative: &derivative, lifted: &lifted, callee, level: &level }.tokens())
    };
    let twin = (!matches!(callee, Callee::Inline(_))).then(|| {
        let ((predicates, body), signature) = (version(true), derivative.signature(&lifted.declared, callee, &[]));
        quote!({ #signature } { #(#predicates,)* } { #body })
    });
    let (predicates, body) = version(false);
    let (signature, mention) =
        (derivative.signature(&lifted.declared, callee, &predicates), derivative.mention(callee));
    let direct = primal.handle.and_then(|key| super::direct::attempt(&derivative, key));
    let (attributes, lints, visibility) =
        (inherited(primal.attributes), without_clippy(), respanned(primal.visibility));
    let mode = if derivative.is_forward() { "forward" } else { "reverse" };
    let summary = format!(" The derivative of `{}` in {mode} mode.", primal.signature.ident);
    Ok(quote! {
        #[doc = #summary]
        #(#attributes)*
        #lints
        #visibility #signature { #private::plain_body! { { #mention #direct #body } #twin } }
    })
}

/// The twin of a generated function. See Note [Two bodies].
pub struct Twin {
    /// Still to be rewritten.
    pub signature: Signature,
    /// Further bounds, for after that.
    pub predicates: Punctuated<WherePredicate, Token![,]>,
    pub body: TokenStream,
}

impl Twin {
    pub fn of(block: &Block) -> Option<Self> {
        let ([Stmt::Macro(syn::StmtMacro { mac, .. })] | [Stmt::Expr(syn::Expr::Macro(syn::ExprMacro { mac, .. }), _)]) =
            &block.stmts[..]
        else {
            return None;
        };
        let private = private();
        if mac.path.to_token_stream().to_string() != quote!(#private::plain_body).to_string() {
            return None;
        }
        let parser = |input: ParseStream| {
            let next = || input.parse::<Group>().map(|group| group.stream());
            let (_plain, signature, predicates, body) = (next()?, next()?, next()?, next()?);
            Ok(Twin {
                signature: syn::parse2(signature)?,
                predicates: Punctuated::parse_terminated.parse2(predicates)?,
                body,
            })
        };
        parser.parse2(mac.tokens.clone()).ok()
    }
}
