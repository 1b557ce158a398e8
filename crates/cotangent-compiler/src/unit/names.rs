//! Resolves paths.

use syn::ext::IdentExt;

use super::{AdtId, AliasId, FunctionId, ScopeId, TraitId, Unit, library, unmarked};
use crate::ir::{Int, Type};
use crate::syntax::runtime_name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Namespace {
    Type,
    Value,
    Macro,
    /// A `use` fills whichever namespaces its target is in.
    Import,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Meaning {
    Function(FunctionId),
    Adt(AdtId),
    Variant(AdtId, usize),
    Trait(TraitId),
    Alias(AliasId),
    Primitive(Type),
    /// Something that the unit does not define, with a path to it that is valid beside the unit's items.
    Outside(Vec<String>),
    /// Something that the unit defines in a way that the compiler does not follow.
    Unknown,
    /// Only scopes hold this and the next.
    Import(Vec<String>),
    Module,
}

#[derive(Debug)]
pub(crate) struct Resolution {
    pub meaning: Meaning,
    /// How many segments are left over, as `new` is after `Vec`.
    pub rest: usize,
    pub assumed: Option<Assumption>,
}

/// That a path which leads out of the unit means what std has under that name. The audit checks these.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Assumption {
    /// Valid beside the unit's items.
    pub written: String,
    /// Valid anywhere.
    pub meant: String,
}

pub(crate) fn identifier(name: &syn::Ident) -> String {
    name.unraw().to_string()
}

pub(crate) fn last_name(path: &syn::Path) -> String {
    path.segments.last().map(|segment| unmarked(&segment.ident.to_string()).to_owned()).unwrap_or_default()
}

/// A leading `::` is an empty segment.
pub(crate) fn segments(path: &syn::Path) -> Vec<String> {
    let root = path.leading_colon.iter().map(|_| String::new());
    root.chain(path.segments.iter().map(|segment| identifier(&segment.ident))).collect()
}

pub(crate) fn primitive(name: &str) -> Option<Type> {
    match name {
        "f64" => Some(Type::F64),
        "f32" => Some(Type::F32),
        "bool" => Some(Type::Bool),
        _ => Int::ALL.into_iter().find(|int| int.name() == name).map(Type::Int),
    }
}

fn is_std(name: &str) -> bool {
    matches!(name, "std" | "core" | "alloc") || name == runtime_name()
}

/// It has only traits, each with `Parallel` in its name.
fn is_rayon_prelude(path: &[String]) -> bool {
    path.strip_prefix(&[String::new()]).unwrap_or(path) == ["rayon", "prelude"]
}

impl Resolution {
    fn of(meaning: Meaning, rest: usize) -> Self {
        Self { meaning, rest, assumed: None }
    }
}

impl Unit {
    pub(crate) fn resolve_path(&self, scope: ScopeId, path: &syn::Path, namespace: Namespace) -> Resolution {
        self.resolve(scope, &segments(path), namespace)
    }

    /// `namespace` is that of the last segment.
    pub(crate) fn resolve(&self, scope: ScopeId, path: &[String], namespace: Namespace) -> Resolution {
        const IMPORTS_FOLLOWED: usize = 8;
        let mut resolution = self.follow(scope, path, namespace, IMPORTS_FOLLOWED);
        if let (Meaning::Outside(target), Namespace::Value) = (&resolution.meaning, namespace)
            && let Some(name) = self.special.get(target)
            && let Some(meaning) = self.in_library(name, namespace)
        {
            let meant = format!("::{}::special::{name}", runtime_name());
            let assumed = Assumption { written: target.join("::"), meant };
            resolution = Resolution { meaning, rest: 0, assumed: Some(assumed) };
        }
        if scope == ScopeId::LIBRARY || scope == ScopeId::ELSEWHERE {
            resolution.assumed = None;
        }
        resolution
    }

    /// Whether a block inside `outer` and around `inner` may declare this value, and so hide a variable of `outer`.
    pub(crate) fn declares_between(&self, inner: ScopeId, outer: ScopeId, name: &str) -> bool {
        let mut between = self.enclosing(inner).take_while(|&scope| scope != outer);
        between.any(|scope| self.lookup(scope, name, Namespace::Value, 1).is_some())
    }

    /// Whether a macro of this name is std's, if the unit defines or imports one.
    pub(crate) fn is_std_macro(&self, scope: ScopeId, name: &str) -> Option<bool> {
        let declares = |scope: ScopeId, namespace| self[scope].names.get(&(namespace, name.to_owned()));
        self.enclosing(scope).find_map(|scope| {
            match declares(scope, Namespace::Macro).or(declares(scope, Namespace::Import))? {
                Meaning::Import(path) => {
                    Some(path.iter().take(2).any(|root| is_std(root)) && path.last().is_some_and(|last| last == name))
                }
                _ => Some(false),
            }
        })
    }

    /// Whether a trait's methods can surely be called here.
    pub(crate) fn has_in_scope(&self, scope: ScopeId, id: TraitId) -> bool {
        let name = &self[id].name;
        self[id].scope == ScopeId::LIBRARY && !library::needs_import(name)
            || self.resolve(scope, std::slice::from_ref(name), Namespace::Type).meaning == Meaning::Trait(id)
    }

    pub(crate) fn enclosing(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self[scope].parent)
    }

    fn lookup(&self, scope: ScopeId, name: &str, namespace: Namespace, fuel: usize) -> Option<Meaning> {
        let named = |namespace| self[scope].names.get(&(namespace, name.to_owned())).cloned();
        named(namespace).or_else(|| named(Namespace::Import)).or_else(|| {
            let found = self[scope].globs.iter().filter(|_| fuel > 0).filter_map(|glob| {
                let path = [glob.as_slice(), &[name.to_owned()]].concat();
                match self.follow(scope, glob, Namespace::Type, 0).meaning {
                    Meaning::Adt(adt) => self.variant(adt, name).map(|index| Meaning::Variant(adt, index)),
                    _ if glob.last().is_some_and(|module| module == "consts") && is_std(&glob[0]) => {
                        let is_constant = name.starts_with(char::is_uppercase) && name == name.to_uppercase();
                        let is_free = scope != ScopeId::ROOT && namespace == Namespace::Value;
                        (is_constant && is_free).then_some(Meaning::Unknown)
                    }
                    _ if is_std(&glob[0]) && library::find(self, &path, namespace).is_some() => {
                        Some(Meaning::Import(path))
                    }
                    _ if is_rayon_prelude(glob) => name.contains("Parallel").then_some(Meaning::Unknown),
                    // In a module, a glob yields to the unit's own names and hides only those that the audit checks.
                    _ => (scope != ScopeId::ROOT).then_some(Meaning::Unknown),
                }
            });
            found.reduce(|_, _| Meaning::Unknown)
        })
    }

    pub(crate) fn variant(&self, adt: AdtId, name: &str) -> Option<usize> {
        self[adt].variants.iter().position(|variant| variant.name == name).filter(|_| self[adt].is_enum)
    }

    fn follow(&self, scope: ScopeId, path: &[String], namespace: Namespace, fuel: usize) -> Resolution {
        let [first, rest @ ..] = path else { return Resolution::of(Meaning::Unknown, 0) };
        if first == "self" && !rest.is_empty() {
            return self.follow(ScopeId::ROOT, rest, namespace, fuel);
        }
        let first_namespace = if rest.is_empty() { namespace } else { Namespace::Type };
        let found =
            self.enclosing(scope).find_map(|scope| Some((scope, self.lookup(scope, first, first_namespace, fuel)?)));
        let resolution = match found {
            None => self.beyond(path, namespace),
            Some((_, Meaning::Import(target))) if target == [first.clone()] => self.beyond(path, namespace),
            Some((_, Meaning::Import(_))) if fuel == 0 => Resolution::of(Meaning::Unknown, 0),
            Some((scope, Meaning::Import(target))) => {
                let imported = self.follow(scope, &[&target, rest].concat(), namespace, fuel - 1);
                // `use std::f64` names a module, beside which the type keeps its name.
                let is_std_module = target.len() == 2 && is_std(&target[0]) && primitive(&target[1]).is_some();
                if is_std_module && target[1] == *first { self.beyond(path, namespace) } else { imported }
            }
            Some((_, Meaning::Module)) => match primitive(first).filter(|_| rest.is_empty()) {
                Some(_) => self.beyond(path, namespace),
                None => Resolution::of(Meaning::Outside(path.to_vec()), 0),
            },
            Some((_, meaning)) => Resolution::of(meaning, rest.len()),
        };
        if let (Meaning::Adt(adt), 1) = (&resolution.meaning, resolution.rest)
            && let Some(index) = self.variant(*adt, &path[path.len() - 1])
        {
            let assumed = resolution.assumed.map(|Assumption { written, meant }| {
                let name = &path[path.len() - 1];
                Assumption { written: format!("{written}::{name}"), meant: format!("{meant}::{name}") }
            });
            return Resolution { meaning: Meaning::Variant(*adt, index), rest: 0, assumed };
        }
        resolution
    }

    /// Resolves a path whose first segment the unit does not define.
    fn beyond(&self, path: &[String], namespace: Namespace) -> Resolution {
        let relative = path.strip_prefix(&[String::new()]).unwrap_or(path);
        let relative = match relative {
            [root, rest @ ..] if is_std(root) && rest.first().is_some_and(|module| module == "primitive") => &rest[1..],
            other => other,
        };
        let assume = |rest: usize, meant| Some(Assumption { written: path[..path.len() - rest].join("::"), meant });
        let is_constant = |name: &String| *name == name.to_uppercase();
        if let [name, rest @ ..] = relative
            && let Some(ty) = primitive(name)
            && if rest.is_empty() { namespace == Namespace::Type } else { rest.len() == 1 && !is_constant(&rest[0]) }
        {
            let assumed = assume(rest.len(), format!("::core::primitive::{name}"));
            return Resolution { meaning: Meaning::Primitive(ty), rest: rest.len(), assumed };
        }
        let found = (0..relative.len().min(2)).find_map(|rest| {
            let namespace = if rest == 0 { namespace } else { Namespace::Type };
            let (meaning, meant) = library::find(self, &relative[..relative.len() - rest], namespace)?;
            Some(Resolution { meaning, rest, assumed: assume(rest, meant) })
        });
        found.unwrap_or_else(|| Resolution::of(Meaning::Outside(path.to_vec()), 0))
    }

    /// An item of the library, by the name that it has there.
    pub(crate) fn in_library(&self, name: &str, namespace: Namespace) -> Option<Meaning> {
        match self.lookup(ScopeId::LIBRARY, name, namespace, 1)? {
            Meaning::Import(path) => Some(self.resolve(ScopeId::LIBRARY, &path, namespace).meaning),
            meaning => Some(meaning),
        }
    }
}
