//! `#[autodiff]`, `#[autodiff_forward]` and `#[autodiff_reverse]`.
//!
//! Note [Who expands an attribute]: a generated function needs a twin, so it is the unit around the primal that writes
//! it, and an attribute on a free function only asks for such a unit. The unit leaves each attribute in place, spent,
//! which keeps its import in use. Only on a method of an impl without `#[differentiable]` does the attribute act alone.

mod body;
mod direct;
mod function;
mod generics;
mod model;
mod request;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::punctuated::Punctuated;
use syn::{
    Attribute, Error, Generics, ImplItem, Item, ItemImpl, ItemTrait, Meta, Path, TraitItem, Visibility, parse_quote,
};

use crate::link::method_key;
use crate::syntax::{Key, Marking, generic_arguments, has_no_derivative, marking, runtime, without_bounds_on_self};
use crate::twin::{Member, without_arguments};
use body::Callee;
use function::Primal;
pub use function::Twin;
use model::Derivative;
pub use request::Direction;
use request::Request;

/// Starts the arguments of a spent attribute. Those that follow it were read without knowing the attribute's name.
const SPENT: &str = "__spent";

fn arguments(attribute: &Attribute) -> TokenStream {
    attribute.meta.require_list().map(|list| list.tokens.clone()).unwrap_or_default()
}

fn after_spent(arguments: TokenStream) -> Option<TokenStream> {
    let mut tokens = arguments.into_iter();
    tokens.next().filter(|first| first.to_string() == SPENT).map(|_| tokens.collect())
}

pub fn is_spent(attribute: &Attribute) -> bool {
    after_spent(arguments(&unconditional(attribute).1)).is_some()
}

/// The condition of a `cfg_attr`, and its attributes.
fn conditional(attribute: &Attribute) -> Option<(Meta, Vec<Attribute>)> {
    let list = attribute.meta.require_list().ok().filter(|list| list.path.is_ident("cfg_attr"))?;
    let mut parts = list.parse_args_with(Punctuated::<Meta, syn::Token![,]>::parse_terminated).ok()?.into_iter();
    Some((parts.next()?, parts.map(|meta| Attribute { meta, ..attribute.clone() }).collect()))
}

/// A `cfg_attr` with one of ours as one for each of its attributes.
fn one_by_one(attribute: &Attribute) -> Vec<Attribute> {
    match conditional(attribute).filter(|(_, inner)| inner.iter().any(|each| recognise(each).is_some())) {
        Some((condition, inner)) => {
            inner.iter().map(|Attribute { meta, .. }| parse_quote!(#[cfg_attr(#condition, #meta)])).collect()
        }
        None => vec![attribute.clone()],
    }
}

fn unconditional(attribute: &Attribute) -> (Option<Meta>, Attribute) {
    match conditional(attribute) {
        Some((condition, mut inner)) if inner.len() == 1 => (Some(condition), inner.remove(0)),
        _ => (None, attribute.clone()),
    }
}

/// The mode that an attribute of ours fixes, if any, and whether its name tells that.
fn recognise(attribute: &Attribute) -> Option<(Option<Direction>, bool)> {
    match attribute.path().segments.last().filter(|_| !is_spent(attribute))?.ident.to_string().as_str() {
        "autodiff" => Some((None, true)),
        "autodiff_forward" => Some((Some(Direction::Forward), true)),
        "autodiff_reverse" => Some((Some(Direction::Reverse), true)),
        _ => Request::recognise(arguments(attribute)).map(|direction| (direction, false)),
    }
}

pub fn is_asked_for(attributes: &[Attribute]) -> bool {
    attributes.iter().flat_map(one_by_one).any(|each| recognise(&unconditional(&each).1).is_some())
}

/// Whether `item` is a method whose attributes act alone, and make `#[differentiable]` redundant.
pub fn acts_alone(item: &Item) -> bool {
    matches!(item, Item::Fn(method) if method.sig.receiver().is_some() && is_asked_for(&method.attrs))
}

/// An attribute that rustc expands. See Note [Who expands an attribute].
pub fn attribute(direction: Option<Direction>, arguments: TokenStream, item: TokenStream) -> TokenStream {
    let expansion = match after_spent(arguments.clone()) {
        Some(guessed) if guessed.is_empty() => return item,
        Some(guessed) => Request::parse(direction, guessed).map(|_| item.clone()),
        None => Request::parse(direction, arguments).and_then(|request| unspent(&request, item.clone())),
    };
    expansion.unwrap_or_else(|error| error.into_compile_error().into_iter().chain(item).collect())
}

fn unspent(request: &Request, item: TokenStream) -> syn::Result<TokenStream> {
    let mut function = match syn::parse2(item.clone()) {
        Ok(Item::Fn(function)) => function,
        // rustc reports a body that does not parse.
        Err(_) if crate::syntax::mentions(&item, &|word| word == "fn") => return Ok(item),
        _ if syn::parse2::<syn::TraitItemFn>(item).is_ok() => {
            let advice = "this function has no body; in a trait, put `#[differentiable]` on the trait and on its impls";
            return Err(Error::new(Span::call_site(), advice));
        }
        _ => return Err(Error::new(Span::call_site(), "an `autodiff` attribute goes on a function or a method")),
    };
    let is_marked = !matches!(marking(&function.attrs), Ok(Marking::Unmarked));
    if function.sig.receiver().is_some() && !is_marked {
        let primal = Primal {
            attributes: &function.attrs,
            visibility: &function.vis,
            signature: &function.sig,
            callee: Callee::Inline(&function.block),
            outer_generics: &Generics::default(),
            handle: None,
        };
        let generated = function::expand(request, &primal)?;
        return Ok(quote!(#item #generated));
    }
    let refusal = match Derivative::new(request, &function.sig).err() {
        // Only the attribute can take `#[no_derivative]` off a parameter.
        Some(error) if !crate::syntax::mentions(&function.sig, &|word| word == "no_derivative") => return Err(error),
        error => error.map(Error::into_compile_error),
    };
    let runtime = runtime();
    function.attrs.extend((!is_marked).then(|| parse_quote!(#[#runtime::differentiable])));
    function.attrs.extend(refusal.is_none().then(|| parse_quote!(#[#runtime::autodiff(#request)])));
    Ok(quote!(#refusal #function))
}

/// The functions of one module, impl or trait, as they gain siblings.
struct Siblings<'a> {
    names: Vec<Ident>,
    errors: &'a mut TokenStream,
}

impl Siblings<'_> {
    /// Spends the attributes, and gives the function that `write` makes of each.
    fn generate<T: syn::parse::Parse>(
        &mut self,
        attributes: &mut Vec<Attribute>,
        write: impl Fn(&Request, &[Attribute]) -> syn::Result<TokenStream>,
    ) -> Vec<T> {
        let mut generated = Vec::new();
        *attributes = attributes.iter().flat_map(one_by_one).collect();
        for position in 0..attributes.len() {
            let (condition, attribute) = unconditional(&attributes[position]);
            let Some((direction, is_certain)) = recognise(&attribute) else { continue };
            let (written, cfg) = (arguments(&attribute), condition.iter());
            let function = Request::parse(direction, written.clone()).and_then(|request| {
                if self.names.contains(&request.name) {
                    return Err(model::taken(&request.name));
                }
                self.names.extend(condition.is_none().then(|| request.name.clone()));
                let function = write(&request, attributes)?;
                syn::parse2(quote!(#(#[cfg(#cfg)])* #function))
            });
            let guessed = (!is_certain && function.is_ok()).then_some(written);
            generated.extend(function.map_err(|error| self.errors.extend(error.into_compile_error())));
            let (path, spent) = (attribute.path(), format_ident!("{SPENT}"));
            attributes[position].meta = match condition {
                Some(condition) => parse_quote!(cfg_attr(#condition, #path(#spent #guessed))),
                None => parse_quote!(#path(#spent #guessed)),
            };
        }
        generated
    }

    fn add_to_impl(&mut self, item: &mut ItemImpl, key: Key, is_differentiable: bool) {
        let implemented = item.trait_.as_ref().map(|(path, _)| without_arguments(path));
        let mut generated = Vec::new();
        for (position, inner) in item.items.iter_mut().enumerate() {
            let ImplItem::Fn(method) = inner else { continue };
            let is_concrete = implemented.is_none() && item.generics.params.is_empty();
            let has_handle = is_concrete && is_differentiable && !has_no_derivative(&method.attrs);
            // What is true of `Self` follows from the impl's other bounds.
            let outer_generics = &without_bounds_on_self(&item.generics);
            generated.extend(self.generate::<ImplItem>(&mut method.attrs, |request, attributes| {
                let (visibility, signature, callee) = (&method.vis, &method.sig, Callee::Method(implemented.as_ref()));
                let handle = has_handle.then(|| method_key(key, position));
                function::expand(request, &Primal { attributes, visibility, signature, callee, outer_generics, handle })
            }));
        }
        item.items.extend(generated);
    }

    /// A provided method is the same in every world, so the general tier must not look into it.
    fn add_to_trait(&mut self, item: &mut ItemTrait) {
        let (name, mut outer_generics) = (&item.ident, item.generics.clone());
        let (lifetimes, own) =
            (item.generics.lifetimes().map(|each| &each.lifetime), generic_arguments(&item.generics));
        outer_generics.make_where_clause().predicates.push(parse_quote!(Self: #name<#(#lifetimes,)* #(#own),*>));
        let (path, outer_generics, mut generated) = (Path::from(name.clone()), &outer_generics, Vec::new());
        for inner in &mut item.items {
            let TraitItem::Fn(method) = inner else { continue };
            let mut signature = method.sig.clone();
            signature.generics.make_where_clause().predicates.push(parse_quote!(Self: ::core::marker::Sized));
            generated.extend(self.generate(&mut method.attrs, |request, attributes| {
                let (visibility, signature, callee) = (&Visibility::Inherited, &signature, Callee::Method(Some(&path)));
                function::expand(
                    request,
                    &Primal { attributes, visibility, signature, callee, outer_generics, handle: None },
                )
            }));
        }
        item.items.extend(generated.into_iter().map(TraitItem::Verbatim));
    }
}

/// Adds the generated methods to a unit's impls and traits. Gives the generated free functions, and the errors.
pub fn expand_unit(members: &mut [Member]) -> (Vec<Item>, TokenStream) {
    let (mut functions, mut errors) = (Vec::new(), TokenStream::new());
    // Two functions of one name may be alternatives.
    let named =
        |attributes: &[Attribute], name: &Ident| crate::syntax::cfgs(attributes).is_empty().then(|| name.clone());
    let free = members.iter().filter_map(|member| match &member.item {
        Item::Fn(function) => named(&function.attrs, &function.sig.ident),
        _ => None,
    });
    let free: Vec<_> = free.collect();
    for Member { item, key, options, .. } in members {
        match item {
            Item::Fn(function) if function.sig.receiver().is_none() && options.is_some() => {
                let (visibility, signature, callee) = (&function.vis, &function.sig, Callee::Function(*key));
                let (outer_generics, handle) = (&Generics::default(), Some(*key));
                let mut siblings = Siblings { names: free.clone(), errors: &mut errors };
                functions.extend(siblings.generate::<Item>(&mut function.attrs, |request, attributes| {
                    function::expand(
                        request,
                        &Primal { attributes, visibility, signature, callee, outer_generics, handle },
                    )
                }));
            }
            Item::Fn(function) if options.is_none() => {
                let advice = "a `#[no_derivative]` function has no derivative to generate";
                let mut siblings = Siblings { names: Vec::new(), errors: &mut errors };
                siblings
                    .generate::<Item>(&mut function.attrs, |request, _| Err(Error::new(request.name.span(), advice)));
            }
            Item::Impl(item) => {
                let names = item.items.iter().filter_map(|inner| match inner {
                    ImplItem::Fn(method) => named(&method.attrs, &method.sig.ident),
                    _ => None,
                });
                Siblings { names: names.collect(), errors: &mut errors }.add_to_impl(item, *key, options.is_some());
            }
            Item::Trait(item) if options.is_some() => {
                Siblings { names: Vec::new(), errors: &mut errors }.add_to_trait(item)
            }
            _ => {}
        }
    }
    (functions, errors)
}
