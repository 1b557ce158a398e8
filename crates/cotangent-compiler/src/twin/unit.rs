//! The items that one macro call sees together: a single item, an inline module, or `differentiable_items!`.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::{Attribute, Item, ItemConst, ItemMod, ItemStatic, ItemType, Path};

use super::exports::{self, is_for_tests};
use super::scope::{Declaration, Scope};
use super::types::last_name;
use super::{Rewriter, function, impls, item_macros, named_macro, probe, statics, traits};
use crate::syntax::names::FLOATS;
use crate::syntax::visit_mut::{self, VisitMut};
use crate::syntax::{Key, Marking, Options, cfgs, marking, misplaced, private, respanned, take_marking};
use crate::{autodiff, rules};

/// One item of a unit.
pub struct Member {
    /// As the user wrote it, with the attributes on its methods and parameters.
    pub item: Item,
    pub key: Key,
    /// `None` under `#[no_derivative]`.
    pub options: Option<Options>,
    /// Whether the item has an attribute of its own. What cannot have a twin is then an error, and otherwise skipped.
    pub is_marked: bool,
    /// Those of its functions that serve a rule, and get no twin.
    pub left_plain: Vec<Ident>,
}

impl Member {
    fn new(item: Item, marking: Marking, outer: Options) -> Self {
        let name = match &item {
            Item::Fn(function) => function.sig.ident.clone(),
            Item::Trait(item) => item.ident.clone(),
            Item::Type(alias) => alias.ident.clone(),
            other => Ident::new("item", other.span()),
        };
        let options = match marking {
            Marking::Unmarked => Some(outer),
            Marking::Differentiable(own) => Some(own.within(outer)),
            Marking::NoDerivative => None,
        };
        let is_marked = !matches!(marking, Marking::Unmarked);
        Member { key: Key::of(&name), item, options, is_marked, left_plain: Vec::new() }
    }
}

/// An item under an attribute, which is given again if it has a rule.
pub fn expand_marked(mut item: Item, marking: syn::Result<Marking>, rule: Option<Attribute>) -> TokenStream {
    if rule.is_none() && matches!(marking, Ok(Marking::Differentiable(_))) && autodiff::acts_alone(&item) {
        return item.into_token_stream();
    }
    attributes(&mut item).into_iter().zip(rule).for_each(|(attributes, rule)| attributes.push(rule));
    let error = marking.as_ref().err().map(syn::Error::to_compile_error);
    // After a bad option the item still gets its twin, so that its callers raise no further errors.
    let member = Member::new(item, marking.unwrap_or(Marking::Unmarked), Options::default());
    let expansion = expand_unit(vec![member], &Scope::default());
    quote!(#error #expansion)
}

/// The contents of `differentiable_items!`.
pub fn expand_items(items: Vec<Item>) -> TokenStream {
    let scope = Scope::default().with(&items);
    expand_together(items, Options::default(), &scope)
}

/// The items in a block of a twin, which the attribute on the function covers too.
pub(super) fn expand_nested(items: Vec<Item>, scope: &Scope) -> TokenStream {
    // The twin may not need an import that the original does.
    let quiet = |item| if matches!(item, Item::Use(_)) { Item::Verbatim(respanned(item)) } else { item };
    expand_together(items.into_iter().map(quiet).collect(), Options::default(), scope)
}

fn expand_together(mut items: Vec<Item>, options: Options, scope: &Scope) -> TokenStream {
    item_macros::cover(&mut items);
    let mut errors = TokenStream::new();
    let mut member = |mut item: Item| {
        let own = attributes(&mut item).map_or(Ok(Marking::Unmarked), |attributes| marking(attributes));
        let own = own.inspect_err(|error| errors.extend(error.to_compile_error())).unwrap_or(Marking::Unmarked);
        Member::new(item, own, options)
    };
    let members = items.into_iter().map(&mut member).collect();
    let expansion = expand_unit(members, scope);
    quote!(#errors #expansion)
}

/// Every unit passes through here. Each item comes out as it went in, followed by what it gains.
fn expand_unit(mut members: Vec<Member>, scope: &Scope) -> TokenStream {
    let (generated, errors) = autodiff::expand_unit(&mut members);
    members.extend(generated.into_iter().map(|item| Member::new(item, Marking::Unmarked, Options::default())));
    let functions = rules::leave_plain(&mut members);
    let expand = |member: &Member| {
        let rules = rules::definitions(member, &functions, || Rewriter::in_scope(member.key, scope));
        [
            expand_member(member, scope),
            rules,
            misplaced(&member.item).map(syn::Error::into_compile_error).unwrap_or_default(),
        ]
    };
    members.iter().flat_map(expand).chain([crate::link::start(&members), errors]).collect()
}

fn expand_member(member: &Member, scope: &Scope) -> TokenStream {
    let (mut original, mut markings) = (member.item.clone(), Markings::default());
    markings.visit_item_mut(&mut original);
    let rewriter = Rewriter::in_scope(member.key, scope);
    let gained = match (&member.item, &mut original) {
        (Item::Fn(item), _) => function::expand(item, member, rewriter),
        (Item::Impl(item), _) => impls::expand(item, member, rewriter),
        (_, _) if member.options.is_none() && !matches!(member.item, Item::Mod(_) | Item::Trait(_)) => {
            Err(syn::Error::new(
                Span::call_site(),
                "`#[no_derivative]` goes on a function, an impl, a parameter or a field",
            ))
        }
        (_, _) if member.options.is_none() => Ok(quote!()),
        (Item::Trait(_), Item::Trait(item)) => {
            let cut = markings.0.iter().find(|path| last_name(path) == "no_derivative");
            let advice =
                "a trait cannot bind its impls to `#[no_derivative]`; put it in the impl, or use `stop_gradient`";
            let error = cut.map(|path| syn::Error::new_spanned(path, advice).into_compile_error());
            let gained = traits::expand(item, member.key, rewriter);
            Ok(quote!(#error #gained))
        }
        (Item::Mod(_), Item::Mod(item)) => module(item, member, scope),
        (Item::Type(alias), _) => Ok(alias_macro(alias, member.key)),
        (
            Item::Const(ItemConst { attrs, ident, ty, expr, .. })
            | Item::Static(ItemStatic { attrs, ident, ty, expr, .. }),
            _,
        ) if matches!(scope.declaration(ident), Some(Declaration::Code)) => {
            Ok(statics::expand(attrs, ident, ty, expr, rewriter))
        }
        (Item::Struct(_) | Item::Enum(_), _) if member.is_marked => {
            Err(syn::Error::new(Span::call_site(), "on a type, write `#[derive(Differentiable)]`"))
        }
        _ if member.is_marked => Err(syn::Error::new(
            Span::call_site(),
            "`#[differentiable]` goes on a function, an impl, a trait, a type alias or an inline module",
        )),
        _ => Ok(quote!()),
    };
    let gained = gained.unwrap_or_else(syn::Error::into_compile_error);
    if scope.is_block() && !matches!(original, Item::Mod(_)) {
        super::nesting::Outermost(scope).visit_item_mut(&mut original);
    }
    // These keep the user's imports of the attributes in use.
    let cfgs = attributes(&mut original).map(|attributes| cfgs(attributes)).unwrap_or_default();
    let imports =
        markings.0.iter().filter(|path| path.get_ident().is_some_and(|name| scope.declaration(name).is_some()));
    let imports = imports.map(|path| {
        let path = respanned(path);
        quote!(#(#cfgs)* use #path as _;)
    });
    quote!(#original #gained #(#imports)*)
}

fn attributes(item: &mut Item) -> Option<&mut Vec<Attribute>> {
    match item {
        Item::Fn(item) => Some(&mut item.attrs),
        Item::Impl(item) => Some(&mut item.attrs),
        Item::Trait(item) => Some(&mut item.attrs),
        Item::Mod(item) => Some(&mut item.attrs),
        Item::Type(item) => Some(&mut item.attrs),
        _ => None,
    }
}

/// Takes cotangent's attributes off an item, its methods and their parameters.
#[derive(Default)]
struct Markings(Vec<Path>);

impl VisitMut for Markings {
    fn visit_item_mut(&mut self, item: &mut Item) {
        match item {
            Item::Fn(_) | Item::Impl(_) | Item::Trait(_) => visit_mut::visit_item_mut(self, item),
            _ => attributes(item).into_iter().for_each(|attributes| self.visit_attributes_mut(attributes)),
        }
    }

    fn visit_block_mut(&mut self, _: &mut syn::Block) {}

    fn visit_attributes_mut(&mut self, attributes: &mut Vec<Attribute>) {
        self.0.extend(take_marking(attributes));
    }
}

/// Expands the contents in place, and gives the parent their types' twins.
fn module(module: &mut ItemMod, member: &Member, outer: &Scope) -> syn::Result<TokenStream> {
    let (is_skipped, twins) = (is_for_tests(module) && !member.is_marked, exports::listed(module));
    let (holder, inherited) = (exports::holder(&module.ident), outer.twins_from_child());
    let relatives = inherited.as_ref().map(|twins| respanned(quote!(use #twins::*;)));
    let Some((_, items)) = &mut module.content else {
        let advice = "a macro cannot see into another file; wrap that file's items in `differentiable_items! { .. }`";
        return if member.is_marked { Err(syn::Error::new_spanned(module, advice)) } else { Ok(quote!()) };
    };
    if is_skipped {
        return Ok(quote!());
    }
    let scope = outer.for_module(items, inherited.or_else(|| (!twins.is_empty()).then(|| holder.clone().into())));
    let primitives = FLOATS.has(&module.ident).then(|| function::primitive_names(items));
    let contents = expand_together(std::mem::take(items), member.options.unwrap_or_default(), &scope);
    let list = (!twins.is_empty()).then(|| quote!(#[doc(hidden)] pub(crate) mod #holder { #twins }));
    items.push(Item::Verbatim(quote!(#contents #primitives #list #relatives)));
    Ok(list.map(|_| exports::import(module, quote!())).unwrap_or_default())
}

/// Lets `Alias::new(..)` find the twin, which it cannot for a name that may be a generic type's.
fn alias_macro(alias: &ItemType, key: Key) -> TokenStream {
    if !alias.generics.params.is_empty() {
        return quote!();
    }
    let private = private();
    let twinned = probe(&syn::Type::Verbatim(quote!($($path)*)), &|_| false, "TWINNED");
    let arms = quote! {
        (type $M:ty, $prefix:tt [$($path:tt)*] [] $plain:tt $($rest:tt)*) => {
            #private::Same::<#private::TwinOr<#twinned, $($path)*, $($path)*, $M>> $($rest)*
        };
    };
    named_macro(&alias.ident, key, &alias.vis, &cfgs(&alias.attrs), arms).into_token_stream()
}
