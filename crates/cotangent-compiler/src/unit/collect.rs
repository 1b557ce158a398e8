//! Enters items into a unit.

use std::rc::Rc;

use syn::{Attribute, ImplItem, Item, TraitItem, UseTree, parse_quote};

use super::attributes::{Search, asks_for, derived, unsure_of};
use super::names::segments;
use super::{
    Adt, AdtId, Alias, AliasId, Decline, Function, FunctionId, Impl, ImplId, Meaning, Namespace, Owner, Scope, ScopeId,
    Trait, TraitId, Unit, Variant, derives, identifier, is_no_derivative, macros,
};
use crate::syntax::visit::{self, Visit};

/// What the three kinds of function item and the three kinds of constant have in common.
struct Source<'a> {
    attributes: &'a [Attribute],
    signature: syn::Signature,
    body: Option<syn::Block>,
    is_constant: bool,
}

impl<'a> Source<'a> {
    fn function(attributes: &'a [Attribute], signature: &syn::Signature, body: Option<&syn::Block>) -> Self {
        Self { attributes, signature: signature.clone(), body: body.cloned(), is_constant: false }
    }

    fn constant(attributes: &'a [Attribute], name: &syn::Ident, ty: &syn::Type, value: Option<&syn::Expr>) -> Self {
        let mut signature: syn::Signature = parse_quote!(fn constant());
        (signature.ident, signature.output) =
            (name.clone(), syn::ReturnType::Type(Default::default(), Box::new(ty.clone())));
        let stmts = value.map(|value| vec![syn::Stmt::Expr(value.clone(), None)]);
        let body = stmts.map(|stmts| syn::Block { brace_token: Default::default(), stmts });
        Self { attributes, signature, body, is_constant: true }
    }
}

impl Unit {
    pub(super) fn collect(&mut self, items: &[Item], scope: ScopeId) {
        // A block's items do not see the macros around them, whose names the block may have given to others.
        let outer = std::mem::take(&mut self.definitions);
        for item in items {
            self.item(item, scope);
            self.definitions.meet(item, &[]);
        }
        self.definitions = outer;
    }

    fn item(&mut self, item: &Item, scope: ScopeId) {
        let first = self.functions.len();
        match item {
            Item::Fn(item) => self.free(Source::function(&item.attrs, &item.sig, Some(&item.block)), scope),
            Item::Const(item) => {
                self.free(Source::constant(&item.attrs, &item.ident, &item.ty, Some(&item.expr)), scope);
            }
            Item::Static(item) if matches!(item.mutability, syn::StaticMutability::None) => {
                self.free(Source::constant(&item.attrs, &item.ident, &item.ty, Some(&item.expr)), scope);
            }
            Item::Struct(syn::ItemStruct { attrs, ident, generics, fields, .. }) => {
                let variant = Variant { name: identifier(ident), fields: fields.clone() };
                let id = self.adt(item, attrs, ident, generics, vec![variant], scope);
                if !matches!(fields, syn::Fields::Named(_)) {
                    self.define(scope, Namespace::Value, ident, Meaning::Variant(id, 0));
                }
            }
            Item::Enum(syn::ItemEnum { attrs, ident, generics, variants, .. }) => {
                let variant =
                    |each: &syn::Variant| Variant { name: identifier(&each.ident), fields: each.fields.clone() };
                self.adt(item, attrs, ident, generics, variants.iter().map(variant).collect(), scope);
            }
            Item::Type(item) => {
                self.aliases.push(Alias { item: item.clone(), scope });
                let alias = Meaning::Alias(AliasId(self.aliases.len() - 1));
                self.define(scope, Namespace::Type, &item.ident, certain(&item.attrs, alias));
            }
            Item::Trait(item) => self.trait_item(item, scope),
            Item::Impl(item) => self.impl_item(item, scope, false),
            Item::Use(item) => {
                let prefix = item.leading_colon.iter().map(|_| String::new()).collect();
                self.import(&item.tree, prefix, &item.attrs, scope);
            }
            Item::Mod(syn::ItemMod { ident, .. }) if scope == ScopeId::ROOT => {
                self.define(scope, Namespace::Type, ident, Meaning::Module);
            }
            Item::Mod(syn::ItemMod { ident, .. }) | Item::Union(syn::ItemUnion { ident, .. }) => {
                self.define(scope, Namespace::Type, ident, Meaning::Unknown);
            }
            Item::Static(item) => self.define(scope, Namespace::Value, &item.ident, Meaning::Unknown),
            Item::Macro(syn::ItemMacro { ident: Some(ident), .. }) => {
                self.define(scope, Namespace::Macro, ident, Meaning::Unknown);
            }
            _ => {}
        }
        if let Item::Impl(syn::ItemImpl { attrs, .. }) | Item::Trait(syn::ItemTrait { attrs, .. }) = item {
            self.spread_fast_math(attrs, first);
        }
    }

    /// A name with two definitions has them under `cfg`.
    fn define(&mut self, scope: ScopeId, namespace: Namespace, name: &syn::Ident, meaning: Meaning) {
        let entry = self.scopes[scope.0].names.entry((namespace, identifier(name)));
        entry.and_modify(|earlier| *earlier = Meaning::Unknown).or_insert(meaning);
    }

    fn free(&mut self, source: Source, scope: ScopeId) {
        let name = source.signature.ident.clone();
        let id = self.function(source, Owner::Free, scope, None);
        self.define(scope, Namespace::Value, &name, Meaning::Function(id));
    }

    fn function(&mut self, source: Source, owner: Owner, scope: ScopeId, doubt: Option<Decline>) -> FunctionId {
        let Source { attributes, signature, mut body, is_constant } = source;
        let expand = |body| macros::expand(&signature, body, &self.definitions).err();
        let mut search = Search(doubt.or_else(|| body.as_mut().and_then(expand)));
        if scope != ScopeId::LIBRARY {
            search.0 = search.0.or_else(|| unsure_of(attributes));
            search.visit_signature(&signature);
            body.iter().for_each(|body| search.visit_block(body));
        }
        if is_no_derivative(attributes) {
            search.0 = Some(Decline::new(signature.ident.span(), "it is marked `#[no_derivative]`"));
        }
        let (id, body) = (FunctionId(self.functions.len()), body.map(Rc::new));
        self.functions.push(Function {
            signature,
            attributes: attributes.to_vec(),
            body: body.clone(),
            owner,
            scope,
            is_constant,
            is_fast_math: false,
            is_checkpoint: asks_for("checkpoint", attributes),
            doubt: search.0,
        });
        if let Some(body) = body.filter(|_| scope != ScopeId::LIBRARY) {
            Nested { unit: self, scope }.visit_block(&body);
        }
        self.spread_fast_math(attributes, id.0);
        id
    }

    /// The option on an item covers all the functions in it, which are those from `first` on.
    fn spread_fast_math(&mut self, attributes: &[Attribute], first: usize) {
        if asks_for("fast_math", attributes) {
            self.functions[first..].iter_mut().for_each(|function| function.is_fast_math = !function.is_constant);
        }
    }

    fn adt(
        &mut self,
        item: &Item,
        attributes: &[Attribute],
        name: &syn::Ident,
        generics: &syn::Generics,
        variants: Vec<Variant>,
        scope: ScopeId,
    ) -> AdtId {
        let mut search = Search::default();
        if scope != ScopeId::LIBRARY {
            visit::visit_item(&mut search, item);
        }
        if matches!(item, Item::Enum(item) if item.variants.iter().any(|variant| variant.discriminant.is_some())) {
            search.0 = Some(Decline::new(name.span(), "an enum with explicit discriminants is not supported"));
        }
        let (id, traits) = (AdtId(self.adts.len()), derived(attributes));
        self.adts.push(Adt {
            name: identifier(name),
            generics: generics.clone(),
            variants,
            is_enum: matches!(item, Item::Enum(_)),
            is_copy: traits.iter().any(|name| name == "Copy"),
            scope,
            doubt: search.0,
        });
        self.define(scope, Namespace::Type, name, Meaning::Adt(id));
        for block in traits.iter().filter_map(|name| derives::implementation(name, item)) {
            self.impl_item(&block, scope, true);
        }
        id
    }

    fn trait_item(&mut self, item: &syn::ItemTrait, scope: ScopeId) {
        let id = TraitId(self.traits.len());
        let (generics, supertraits) = (item.generics.clone(), item.supertraits.iter().cloned().collect());
        self.traits.push(Trait { name: identifier(&item.ident), generics, supertraits, associated: None, scope });
        let mut is_understood = true;
        for member in &item.items {
            let source = match member {
                TraitItem::Fn(member) => Source::function(&member.attrs, &member.sig, member.default.as_ref()),
                TraitItem::Const(member) => {
                    let value = member.default.as_ref().map(|(_, value)| value);
                    Source::constant(&member.attrs, &member.ident, &member.ty, value)
                }
                TraitItem::Type(member) => {
                    is_understood &= self.traits[id.0].associated.replace(identifier(&member.ident)).is_none();
                    continue;
                }
                _ => {
                    is_understood = false;
                    continue;
                }
            };
            let function = self.function(source, Owner::Trait(id), scope, None);
            self.members.entry(self[function].name()).or_default().push(function);
        }
        let meaning = if is_understood { Meaning::Trait(id) } else { Meaning::Unknown };
        let meaning = if scope == ScopeId::LIBRARY { meaning } else { certain(&item.attrs, meaning) };
        self.define(scope, Namespace::Type, &item.ident, meaning);
    }

    fn impl_item(&mut self, item: &syn::ItemImpl, scope: ScopeId, is_derived: bool) {
        let id = ImplId(self.impls.len());
        self.impls.push(Impl {
            generics: item.generics.clone(),
            implements: item.trait_.as_ref().map(|(path, _)| path.clone()),
            self_type: (*item.self_ty).clone(),
            associated: None,
            members: Vec::new(),
            scope,
            is_derived,
        });
        let has_macro = item.items.iter().any(|member| matches!(member, ImplItem::Macro(_)));
        for member in &item.items {
            let source = match member {
                ImplItem::Fn(member) => Source::function(&member.attrs, &member.sig, Some(&member.block)),
                ImplItem::Const(member) => {
                    Source::constant(&member.attrs, &member.ident, &member.ty, Some(&member.expr))
                }
                ImplItem::Type(member) => {
                    self.impls[id.0].associated = Some((identifier(&member.ident), member.ty.clone()));
                    continue;
                }
                _ => continue,
            };
            let function = self.function(source, Owner::Impl(id), scope, unsure_of(&item.attrs));
            self.impls[id.0].members.push(function);
            if item.trait_.is_none() {
                self.members.entry(self[function].name()).or_default().push(function);
            }
        }
        // An impl that `cfg` may remove, or that a macro may add to, is as good as unseen.
        if item.trait_.is_some() && (has_macro || unsure_of(&item.attrs).is_some()) {
            self.impls[id.0].implements = Some(parse_quote!(::unseen::Trait));
        }
    }

    fn import(&mut self, tree: &UseTree, mut path: Vec<String>, attributes: &[Attribute], scope: ScopeId) {
        let (name, alias) = match tree {
            UseTree::Path(step) => {
                path.push(identifier(&step.ident));
                return self.import(&step.tree, path, attributes, scope);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.import(tree, path.clone(), attributes, scope));
            }
            UseTree::Glob(_) => {
                let is_certain = unsure_of(attributes).is_none();
                return self.scopes[scope.0].globs.push(if is_certain { path } else { vec!["unseen".to_owned()] });
            }
            UseTree::Name(name) => (&name.ident, None),
            UseTree::Rename(rename) => (&rename.ident, Some(identifier(&rename.rename))),
        };
        if name != "self" {
            path.push(identifier(name));
        }
        if let Some(name) = alias.or_else(|| path.last().cloned()) {
            let entry = self.scopes[scope.0].names.entry((Namespace::Import, name));
            let meaning = certain(attributes, Meaning::Import(path));
            entry.and_modify(|earlier| *earlier = Meaning::Unknown).or_insert(meaning);
        }
    }

    /// `Drop` and `Deref` run code where the source shows no call.
    pub(super) fn doubt_types_with_hooks(&mut self) {
        for block in &self.impls {
            let Some(path) = block.implements.as_ref().filter(|_| block.scope != ScopeId::LIBRARY) else { continue };
            let names = block.members.iter().map(|&member| self.functions[member.0].name());
            if !matches!(self.resolve(block.scope, &segments(path), Namespace::Type).meaning, Meaning::Trait(_)) {
                self.unseen_methods.extend(names.clone());
            }
            let Some(hook) = names.clone().find(|name| name == "drop" || name == "deref") else { continue };
            if let syn::Type::Path(ty) = &block.self_type
                && let Meaning::Adt(id) = self.resolve(block.scope, &segments(&ty.path), Namespace::Type).meaning
            {
                let reason = format!("`{}` has a hand-written `{hook}`", self.adts[id.0].name);
                self.adts[id.0].doubt = Some(Decline::new(syn::spanned::Spanned::span(path), reason));
            }
        }
    }
}

fn certain(attributes: &[Attribute], meaning: Meaning) -> Meaning {
    if unsure_of(attributes).is_none() { meaning } else { Meaning::Unknown }
}

/// Gives a scope to each block of a body that declares items.
struct Nested<'a> {
    unit: &'a mut Unit,
    scope: ScopeId,
}

impl Visit<'_> for Nested<'_> {
    fn visit_block(&mut self, block: &syn::Block) {
        let item =
            |statement: &syn::Stmt| if let syn::Stmt::Item(item) = statement { Some(item.clone()) } else { None };
        let (items, outer): (Vec<Item>, _) = (block.stmts.iter().filter_map(item).collect(), self.scope);
        if !items.is_empty() {
            self.scope = ScopeId(self.unit.scopes.len());
            self.unit.scopes.push(Scope { parent: Some(outer), ..Scope::default() });
            self.unit.blocks.insert(std::ptr::from_ref(block), self.scope);
            self.unit.collect(&items, self.scope);
            self.unit.scopes[self.scope.0].items = items;
        }
        visit::visit_block(self, block);
        self.scope = outer;
    }

    fn visit_item(&mut self, _: &Item) {}
}
