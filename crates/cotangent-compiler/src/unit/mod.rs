//! The items that one attribute sees, and what each name among them means.
//!
//! The part of std that the compiler knows is written in Rust, in `library/`, and joins each unit as further items.

mod attributes;
mod collect;
mod derives;
mod hygiene;
pub(crate) mod library;
pub(crate) mod macros;
mod matching;
mod names;
mod outside;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use proc_macro2::Span;
use syn::spanned::Spanned;

pub(crate) use attributes::{RULE_KEY, is_no_derivative};
pub(crate) use hygiene::unmarked;
pub(crate) use names::{Assumption, Meaning, Namespace, Resolution, identifier, last_name, primitive};

/// Why the compiled tier leaves a function to the general one.
#[derive(Clone, Debug)]
pub struct Decline {
    /// Names the construct, in words that can follow "not compiled because".
    pub reason: String,
    pub span: Span,
}

pub(crate) type Sure<T> = Result<T, Decline>;

impl Decline {
    pub(crate) fn new(span: Span, reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), span }
    }

    /// The decline of what uses the declined `name`. Of a long chain of uses, it tells the first and the last cause.
    pub(crate) fn through(&self, name: &str, span: Span) -> Self {
        const LINK: &str = ", which is not compiled: ";
        let last = self.reason.rsplit(LINK).next().filter(|_| self.reason.matches(LINK).count() > 1);
        Self::new(span, format!("it uses `{name}`{LINK}{}", last.unwrap_or(&self.reason)))
    }
}

pub(crate) fn decline<T>(span: Span, reason: impl Into<String>) -> Sure<T> {
    Err(Decline::new(span, reason))
}

/// Declines a construct that has no place in the compiled tier.
pub(crate) fn unsupported<T>(node: &impl Spanned, what: &str) -> Sure<T> {
    decline(node.span(), format!("{what} is not supported"))
}

macro_rules! identifiers {
    ($($Id:ident => $list:ident: $Definition:ty),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub(crate) struct $Id(pub usize);

        impl std::ops::Index<$Id> for Unit {
            type Output = $Definition;
            fn index(&self, id: $Id) -> &$Definition {
                &self.$list[id.0]
            }
        }
    )*};
}

identifiers! {
    ScopeId => scopes: Scope,
    FunctionId => functions: Function,
    AdtId => adts: Adt,
    TraitId => traits: Trait,
    ImplId => impls: Impl,
    AliasId => aliases: Alias
}

/// One `fn`, one `impl`, or the items of a module. A module nested in it is outside it.
#[derive(Default)]
pub struct Unit {
    scopes: Vec<Scope>,
    pub(crate) functions: Vec<Function>,
    adts: Vec<Adt>,
    traits: Vec<Trait>,
    pub(crate) impls: Vec<Impl>,
    aliases: Vec<Alias>,
    /// The scope of each block that declares items, by the block's address.
    blocks: HashMap<*const syn::Block, ScopeId>,
    /// The functions and constants of traits and of inherent impls, by name.
    members: HashMap<String, Vec<FunctionId>>,
    /// The names of the methods that the unit gives to traits that it cannot see.
    pub(crate) unseen_methods: HashSet<String>,
    outside: Vec<syn::Path>,
    /// The name in `cotangent::special` of each path that leads there.
    special: HashMap<Vec<String>, String>,
    /// The macros defined before the item that is being collected.
    definitions: hygiene::Definitions,
}

#[derive(Default)]
pub(crate) struct Scope {
    pub parent: Option<ScopeId>,
    names: HashMap<(Namespace, String), Meaning>,
    globs: Vec<Vec<String>>,
    /// What a block declares. The audit repeats it around a nested function.
    pub items: Vec<syn::Item>,
}

/// A function, or a constant, which is a function without parameters that is called by naming it.
pub(crate) struct Function {
    pub signature: syn::Signature,
    pub attributes: Vec<syn::Attribute>,
    /// With std's macros [expanded](macros). A trait's required method has none.
    pub body: Option<Rc<syn::Block>>,
    pub owner: Owner,
    pub scope: ScopeId,
    pub is_constant: bool,
    pub is_fast_math: bool,
    pub is_checkpoint: bool,
    pub doubt: Option<Decline>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Owner {
    Free,
    Impl(ImplId),
    Trait(TraitId),
}

/// A struct or an enum.
pub(crate) struct Adt {
    pub name: String,
    pub generics: syn::Generics,
    pub variants: Vec<Variant>,
    pub is_enum: bool,
    pub is_copy: bool,
    pub scope: ScopeId,
    pub doubt: Option<Decline>,
}

pub(crate) struct Variant {
    pub name: String,
    pub fields: syn::Fields,
}

pub(crate) struct Trait {
    pub name: String,
    pub generics: syn::Generics,
    pub supertraits: Vec<syn::TypeParamBound>,
    /// The name of the associated type. A trait with more than one is not understood.
    pub associated: Option<String>,
    pub scope: ScopeId,
}

pub(crate) struct Impl {
    pub generics: syn::Generics,
    pub implements: Option<syn::Path>,
    pub self_type: syn::Type,
    pub associated: Option<(String, syn::Type)>,
    pub members: Vec<FunctionId>,
    pub scope: ScopeId,
    /// It stands for what `#[derive]` writes.
    pub is_derived: bool,
}

pub(crate) struct Alias {
    pub item: syn::ItemType,
    pub scope: ScopeId,
}

impl ScopeId {
    pub const LIBRARY: Self = Self(0);
    pub const ROOT: Self = Self(1);
    /// Declares nothing. The signatures of other units' functions are read here.
    pub const ELSEWHERE: Self = Self(2);
}

impl Unit {
    /// Takes the user's items as they were written, with their attributes.
    pub fn new(items: &[syn::Item]) -> Self {
        Self::calling(items, &[])
    }

    /// The same, once some outside callees have answered that they are the special functions of these names.
    pub fn calling(items: &[syn::Item], special: &[(syn::Path, String)]) -> Self {
        let mut unit = Self {
            scopes: (0..=ScopeId::ELSEWHERE.0).map(|_| Scope::default()).collect(),
            special: special.iter().map(|(path, name)| (names::segments(path), name.clone())).collect(),
            ..Self::default()
        };
        unit.collect(items, ScopeId::ROOT);
        unit.collect(&library::items(items, special.iter().map(|(_, name)| name)), ScopeId::LIBRARY);
        unit.doubt_types_with_hooks();
        unit.outside = unit.find_outside_callees();
        unit
    }

    /// The paths, valid beside the unit's items, of what may be free functions that it calls and does not define.
    pub fn outside_callees(&self) -> Vec<syn::Path> {
        self.outside.clone()
    }

    pub(crate) fn scope_of(&self, block: &syn::Block) -> Option<ScopeId> {
        self.blocks.get(&std::ptr::from_ref(block)).copied()
    }

    pub(crate) fn members_named(&self, name: &str) -> &[FunctionId] {
        self.members.get(name).map_or(&[], Vec::as_slice)
    }

    /// Whether lowering supplies this function's body.
    pub(crate) fn is_intrinsic(&self, id: FunctionId) -> bool {
        !self.is_written(id) && (self[id].has_attribute("intrinsic") || self[id].has_attribute("method"))
    }

    /// Whether the user wrote this function.
    pub(crate) fn is_written(&self, id: FunctionId) -> bool {
        self[id].scope != ScopeId::LIBRARY && !matches!(self[id].owner, Owner::Impl(block) if self[block].is_derived)
    }
}

impl Function {
    pub fn name(&self) -> String {
        identifier(&self.signature.ident)
    }

    /// The key of the sweeps that stand for its body, if it has a rule.
    pub fn rule(&self) -> Option<u64> {
        let attribute = self.attributes.iter().find(|attribute| attribute.path().is_ident(RULE_KEY))?;
        match &attribute.meta.require_name_value().ok()?.value {
            syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(key), .. }) => key.base10_parse().ok(),
            _ => None,
        }
    }

    /// The trait of rayon whose method this member of the library stands for.
    pub fn rayon_trait(&self) -> Option<String> {
        let attribute = self.attributes.iter().find(|attribute| attribute.path().is_ident("rayon"))?;
        Some(attribute.meta.require_list().ok()?.tokens.to_string())
    }

    pub fn has_attribute(&self, name: &str) -> bool {
        self.attributes.iter().any(|attribute| attribute.path().is_ident(name))
    }
}

impl Variant {
    pub fn field_names(&self) -> Vec<String> {
        self.fields.members().map(|member| member_name(&member)).collect()
    }
}

pub(crate) fn member_name(member: &syn::Member) -> String {
    match member {
        syn::Member::Named(name) => identifier(name),
        syn::Member::Unnamed(position) => position.index.to_string(),
    }
}
