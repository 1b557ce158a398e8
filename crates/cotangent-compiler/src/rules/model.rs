//! A ruled function as its rule sees it, and the signatures that can have no such rule.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{Expr, FnArg, Generics, ImplItem, ItemImpl, Pat, ReturnType, Signature, Type, parse_quote};

use super::Site;
use super::root::Sibling;
use crate::syntax::names::{FLOATS, text};
use crate::syntax::visit_mut::{self, VisitMut};
use crate::syntax::{
    Key, Passing, Rule, bare, continues_path, generic_arguments, has_no_derivative, input_type, is_abstract,
    is_floatless, is_unit, located, mentions, referent, respanned, substitute, typed_parameters,
};
use crate::twin::float;

/// It mentions neither `Self` nor `self`, so it can stand outside an impl.
pub struct Ruled {
    pub key: Key,
    pub rule: Rule,
    /// For messages.
    pub name: String,
    /// Those of the impl, and its own.
    pub generics: Generics,
    pub parameters: Vec<Parameter>,
    pub result: Option<Type>,
    /// For `root_of =`.
    pub sibling: Sibling,
    /// The path of the plain function.
    function: TokenStream,
    is_unsafe: bool,
}

pub struct Parameter {
    /// For messages.
    pub name: String,
    pub pattern: Pat,
    pub ty: Type,
    pub passing: Passing,
    /// The type without its reference.
    pub referent: Type,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// The rule gives the derivative by it.
    Input,
    /// It is `#[no_derivative]`.
    Cut,
    /// Its type is written with integers, text and the like, and is its own twin.
    Floatless,
    /// A `derivative =` passes it over, so any floats in it must turn out to be constants.
    Unmentioned,
}

impl Ruled {
    pub(super) fn new(mut rule: Rule, site: &Site) -> syn::Result<Self> {
        let (mut signature, name) = (site.signature.clone(), respanned(&site.signature.ident));
        let own = arguments_for(&signature.generics);
        let (mut function, mut shown) = (quote!(#name::<#own>), text(&signature.ident));
        let sibling = if let Rule::Root(residual) = &rule { Sibling::of(residual, site) } else { Sibling::default() };
        if let Some((owner, _)) = site.owner {
            let (ty, implemented) = (&owner.self_ty, owner.trait_.iter().map(|(path, _)| path));
            function = without_self(quote!(<#ty #(as #implemented)*>::#function), owner);
            if let Some(ty) = super::functions::type_name(ty) {
                shown = format!("{ty}::{shown}");
            }
            signature = outside_impl(signature, owner)?;
            rule = rule.try_map(|expression| syn::parse2(without_self(expression.into_token_stream(), owner)))?;
        }
        let is_scalar = matches!(rule, Rule::Derivative(_));
        let parameters = typed_parameters(&signature).map(|input| Parameter::new(input, is_scalar));
        let result = match &signature.output {
            ReturnType::Type(_, ty) if !is_unit(ty) => Some((**ty).clone()),
            _ => None,
        };
        let mut parameters: Vec<Parameter> = parameters.collect();
        if let Rule::Derivative(expression) = &rule {
            find_aliased_floats(&mut parameters, entries(expression).unwrap_or(1));
        }
        let is_unsafe = matches!(signature.safety, syn::Safety::Unsafe(_));
        let generics = signature.generics;
        let ruled =
            Self { key: site.key, rule, name: shown, generics, parameters, result, sibling, function, is_unsafe };
        ruled.parameters.iter().try_for_each(|parameter| ruled.check_parameter(parameter))?;
        ruled.check_whole().map(|()| ruled)
    }

    /// Its type and constant parameters, each with a comma.
    pub(super) fn generic_arguments(&self) -> TokenStream {
        arguments_for(&self.generics)
    }

    /// The parameters that the rule gives the derivative by, with their positions.
    pub fn inputs(&self) -> impl Iterator<Item = (usize, &Parameter)> {
        self.parameters.iter().enumerate().filter(|(_, parameter)| parameter.role == Role::Input)
    }

    /// Those whose final contents are outputs too.
    pub fn written(&self) -> impl Iterator<Item = (usize, &Parameter)> {
        self.inputs().filter(|(_, parameter)| parameter.passing == Passing::Unique)
    }

    pub(super) fn plain_call(&self, arguments: impl Iterator<Item = TokenStream>) -> TokenStream {
        let function = &self.function;
        let call = quote!(#function(#(#arguments),*));
        if self.is_unsafe { quote!(unsafe { #call }) } else { call }
    }

    fn check_parameter(&self, Parameter { name, ty, passing, role, .. }: &Parameter) -> syn::Result<()> {
        let is_scalar = matches!(self.rule, Rule::Derivative(_));
        let advice = match role {
            _ if mentions(ty, &|word| word == "impl") => {
                "a function with a rule cannot take `impl Trait`; name the type parameter".to_owned()
            }
            _ if is_scalar && *passing == Passing::Unique => {
                "`derivative =` cannot have a `&mut` parameter; write `pullback =` and `pushforward =`".to_owned()
            }
            Role::Input if matches!(self.rule, Rule::Root(_)) && *passing == Passing::Unique => format!(
                "`root_of =` gives no derivative of what is written to `{name}`; return the root, and take `{name}` by \
                 value or by `&`, or mark it `#[no_derivative]`"
            ),
            Role::Input | Role::Unmentioned if is_abstract(ty, &self.generics) => {
                format!("a rule needs the concrete type of `{name}`; write one, or mark `{name}` `#[no_derivative]`")
            }
            Role::Unmentioned if mentions(ty, &|word| FLOATS.has(word)) => format!(
                "`derivative =` covers only `f64` and `f32` parameters; write `pullback =` and `pushforward =`, or mark \
                 `{name}` `#[no_derivative]`"
            ),
            _ => return Ok(()),
        };
        Err(syn::Error::new_spanned(ty, advice))
    }

    fn check_whole(&self) -> syn::Result<()> {
        let at_rule = |advice: &str| Err(syn::Error::new(self.rule.span(), advice));
        let count = self.inputs().count();
        match (&self.rule, &self.result) {
            (Rule::Derivative(_), _) if count == 0 => {
                at_rule("`derivative =` needs an `f64` or `f32` parameter; write `pullback =` and `pushforward =`")
            }
            (Rule::Derivative(_), result) if !result.as_ref().is_some_and(may_be_float) => {
                at_rule("`derivative =` needs a function that returns a float; write `pullback =` and `pushforward =`")
            }
            (Rule::Derivative(expression), _) => check_derivative(expression, count),
            (_, Some(result)) if is_abstract(result, &self.generics) || matches!(result, Type::Reference(_)) => {
                Err(syn::Error::new_spanned(result, "a function with a rule must return an owned, concrete type"))
            }
            // A residual may read a `Param`, so a solver needs no input.
            (Rule::Root(_), Some(result)) if !is_floatless(result) => Ok(()),
            (Rule::Root(_), _) => at_rule("`root_of =` needs a function that returns the floats that it solves for"),
            _ if count == 0 => at_rule("this function has no parameter to differentiate by; use `#[no_derivative]`"),
            (_, None) if self.written().next().is_none() => {
                at_rule("this function has no result and no `&mut` parameter, so it needs no rule")
            }
            _ => Ok(()),
        }
    }
}

/// How many derivatives an expression gives, if its form tells.
fn entries(expression: &Expr) -> Option<usize> {
    match expression {
        Expr::Closure(closure) => entries(&closure.body),
        Expr::Block(block) if let Some(syn::Stmt::Expr(last, None)) = block.block.stmts.last() => entries(last),
        Expr::Tuple(tuple) => Some(tuple.elems.len()),
        Expr::Binary(_) | Expr::Unary(_) | Expr::Lit(_) => Some(1),
        _ => None,
    }
}

/// Takes the types that are bare names for floats, if that is what gives each entry a parameter. rustc checks the guess.
fn find_aliased_floats(parameters: &mut [Parameter], entries: usize) {
    let is_name =
        |each: &Parameter| each.role == Role::Unmentioned && each.name != "self" && may_be_float(&each.referent);
    if parameters.iter().filter(|each| each.role == Role::Input || is_name(each)).count() == entries {
        parameters.iter_mut().filter(|each| is_name(each)).for_each(|each| each.role = Role::Input);
    }
}

fn check_derivative(expression: &Expr, count: usize) -> syn::Result<()> {
    if matches!(expression, Expr::Closure(closure) if closure.inputs.len() != 1) {
        let advice = "the parameters are in scope, and a closure takes only the result, as in `|y| y * (1.0 - y)`";
        return Err(syn::Error::new_spanned(expression, advice));
    }
    let advice = match count {
        _ if entries(expression).is_none_or(|found| found == count) => return Ok(()),
        1 => "expected one derivative, by the function's one float parameter".to_owned(),
        _ => format!("expected a tuple of {count} derivatives, one by each float parameter"),
    };
    Err(syn::Error::new_spanned(expression, advice))
}

/// A name may be an alias.
fn may_be_float(ty: &Type) -> bool {
    let is_name = |path: &syn::Path| path.segments.iter().all(|segment| segment.arguments.is_none());
    float(ty).is_some() || matches!(ty, Type::Path(ty) if is_name(&ty.path)) && !is_floatless(ty)
}

impl Parameter {
    fn new(input: &syn::PatType, is_scalar: bool) -> Self {
        let ty = bare(&input.ty);
        let (passing, referent) = (Passing::of(ty), referent(ty));
        let role = match ty {
            _ if has_no_derivative(&input.attrs) => Role::Cut,
            ty if is_floatless(ty) => Role::Floatless,
            _ if is_scalar && float(referent).is_none() => Role::Unmentioned,
            _ => Role::Input,
        };
        let name = match &*input.pat {
            Pat::Ident(pattern) if pattern.ident == RECEIVER => "self".to_owned(),
            Pat::Ident(pattern) => text(&pattern.ident),
            pattern => pattern.to_token_stream().to_string(),
        };
        Self { name, pattern: (*input.pat).clone(), ty: ty.clone(), passing, referent: referent.clone(), role }
    }

    /// The type in which a call holds it. An input is a copy.
    pub(super) fn held(&self) -> TokenStream {
        let private = crate::syntax::private();
        match (self.role, &self.referent) {
            (Role::Input, Type::Slice(syn::TypeSlice { elem, .. })) => quote!(#private::audit::Vec<#elem>),
            (Role::Input, referent) => referent.to_token_stream(),
            _ => self.ty.to_token_stream(),
        }
    }

    /// What the function takes, given the place that holds an input.
    pub fn lend(&self, held: impl ToTokens) -> TokenStream {
        self.passing.lend(held)
    }
}

fn arguments_for(generics: &Generics) -> TokenStream {
    let names = generic_arguments(generics);
    quote!(#(#names,)*)
}

/// What `self` becomes outside its impl.
const RECEIVER: &str = "__self";

/// A method's signature as a free function's.
fn outside_impl(mut signature: Signature, owner: &ItemImpl) -> syn::Result<Signature> {
    if let Some(input @ FnArg::Receiver(receiver)) = signature.inputs.first() {
        let (attributes, span) = (&receiver.attrs, receiver.self_token.span);
        let (name, ty) = (Ident::new(RECEIVER, span), located(input_type(input).into_token_stream(), span));
        signature.inputs[0] = parse_quote!(#(#attributes)* #name: #ty);
    }
    let (outer, own) = (&owner.generics, std::mem::take(&mut signature.generics));
    signature.generics.params = outer.params.iter().chain(&own.params).cloned().collect();
    let bounds = [outer, &own].into_iter().flat_map(|generics| &generics.where_clause);
    signature.generics.make_where_clause().predicates.extend(bounds.flat_map(|bounds| bounds.predicates.clone()));
    Associated(owner).visit_signature_mut(&mut signature);
    syn::parse2(without_self(signature.into_token_stream(), owner))
}

/// Writes out the impl's associated types.
struct Associated<'a>(&'a ItemImpl);

impl VisitMut for Associated<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        let written = ty.to_token_stream().to_string();
        let definition = self.0.items.iter().find_map(|item| match item {
            ImplItem::Type(alias) if written == format!("Self :: {}", alias.ident) => Some(&alias.ty),
            _ => None,
        });
        match definition {
            Some(definition) => ty.clone_from(definition),
            None => visit_mut::visit_type_mut(self, ty),
        }
    }
}

fn without_self(tokens: TokenStream, owner: &ItemImpl) -> TokenStream {
    let mut ty = (*owner.self_ty).clone();
    // With `::` before its arguments, a path serves in an expression too.
    if let Type::Path(path) = &mut ty {
        for segment in &mut path.path.segments {
            if let syn::PathArguments::AngleBracketed(list) = &mut segment.arguments {
                list.colon2_token = Some(Default::default());
            }
        }
    }
    substitute(tokens, &|word, after| {
        let starts_path = continues_path(after);
        match word.to_string().as_str() {
            "Self" if starts_path && !matches!(ty, Type::Path(_)) => Some(quote!(<#ty>)),
            "Self" => Some(ty.to_token_stream()),
            "self" if !starts_path => Some(Ident::new(RECEIVER, word.span()).into_token_stream()),
            _ => None,
        }
    })
}
