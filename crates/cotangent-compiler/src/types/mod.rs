//! Infers types as rustc does, for the Rust that the compiler knows, and turns each body into a [tree](tree) in which
//! every dereference, borrow and callee is explicit.
//!
//! A generic function is checked once, against its bounds. Lowering substitutes its arguments and picks the impls.

mod captures;
mod check;
mod declarations;
mod repointing;
mod solve;
mod table;
pub(crate) mod tree;
mod ty;
mod written;

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;
use std::rc::Rc;

use proc_macro2::Span;

pub(crate) use check::operator;
pub(crate) use declarations::Signature;
use declarations::{Context, ImplHeader};
pub(crate) use ty::{Bound, Head, Ty};
pub(crate) use written::CELL_LIMIT;

use crate::unit::{AdtId, Assumption, FunctionId, ImplId, Meaning, Namespace, Sure, TraitId, Unit, decline};

/// Answers questions about the types of one unit, each of them once.
pub(crate) struct Types<'a> {
    pub unit: &'a Unit,
    pub callees: &'a [Option<(u64, syn::Signature)>],
    signatures: Memo<FunctionId, Signature>,
    foreign: Memo<usize, Signature>,
    bodies: Memo<FunctionId, tree::Body>,
    fields: Memo<AdtId, Vec<Vec<Ty>>>,
    headers: Memo<ImplId, ImplHeader>,
    supertraits: Memo<TraitId, Vec<Bound>>,
    impls: HashMap<TraitId, Vec<ImplId>>,
    /// The names of types that were taken for std's, each with its number of arguments.
    pub assumed: RefCell<BTreeSet<(Assumption, usize)>>,
}

/// An entry is `None` while it is being worked out.
struct Memo<K, V>(RefCell<HashMap<K, Option<Sure<Rc<V>>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: Copy + Eq + Hash, V> Memo<K, V> {
    fn get(&self, key: K, work_out: impl FnOnce() -> Sure<V>) -> Sure<Rc<V>> {
        if let Some(entry) = self.0.borrow().get(&key) {
            return entry.clone().unwrap_or_else(|| decline(Span::call_site(), "a type depends on itself"));
        }
        self.0.borrow_mut().insert(key, None);
        let answer = work_out().map(Rc::new);
        self.0.borrow_mut().insert(key, Some(answer.clone()));
        answer
    }
}

impl<'a> Types<'a> {
    pub fn new(unit: &'a Unit, callees: &'a [Option<(u64, syn::Signature)>]) -> Self {
        let mut impls: HashMap<TraitId, Vec<ImplId>> = HashMap::new();
        for (index, block) in unit.impls.iter().enumerate() {
            if let Some(path) = &block.implements
                && let Meaning::Trait(id) = unit.resolve_path(block.scope, path, Namespace::Type).meaning
                && declarations::is_followed(unit, block, id)
            {
                impls.entry(id).or_default().push(ImplId(index));
            }
        }
        Self {
            unit,
            callees,
            signatures: Memo::default(),
            foreign: Memo::default(),
            bodies: Memo::default(),
            fields: Memo::default(),
            headers: Memo::default(),
            supertraits: Memo::default(),
            impls,
            assumed: RefCell::default(),
        }
    }

    pub fn body(&self, id: FunctionId) -> Sure<Rc<tree::Body>> {
        self.bodies.get(id, || check::function(self, id))
    }

    /// `ty` with these arguments for its parameters, and its associated types looked up.
    pub fn concrete(&self, ty: &Ty, arguments: &[Ty], span: Span) -> Sure<Ty> {
        let ty = ty.substitute(arguments);
        if ty.is_concrete() {
            Ok(ty)
        } else {
            solve::Inference::new(self, Rc::new(Context::library())).concrete(&ty, span)
        }
    }

    /// The function that runs when `id` is called with these concrete arguments, and its own arguments.
    pub fn dispatch(&self, id: FunctionId, arguments: &[Ty], span: Span) -> Sure<(FunctionId, Vec<Ty>)> {
        solve::Inference::new(self, Rc::new(Context::library())).dispatch(id, arguments, span)
    }

    pub fn library_trait(&self, name: &str) -> Sure<TraitId> {
        match self.unit.in_library(name, Namespace::Type) {
            Some(Meaning::Trait(id)) => Ok(id),
            _ => missing(name),
        }
    }

    pub fn library_type(&self, name: &str) -> Sure<AdtId> {
        match self.unit.in_library(name, Namespace::Type) {
            Some(Meaning::Adt(id)) => Ok(id),
            _ => missing(name),
        }
    }

    /// A free function of the library, or a method that only one of its traits has.
    pub fn library_function(&self, name: &str) -> Sure<FunctionId> {
        let is_of_trait = |id: &&FunctionId| {
            !self.unit.is_written(**id) && matches!(self.unit[**id].owner, crate::unit::Owner::Trait(_))
        };
        match self.unit.in_library(name, Namespace::Value) {
            Some(Meaning::Function(id)) => Ok(id),
            _ => self.unit.members_named(name).iter().find(is_of_trait).map_or_else(|| missing(name), |&id| Ok(id)),
        }
    }

    /// The name of `ty`, if it is a struct or an enum of the library.
    pub fn library_name(&self, ty: &Ty) -> Option<&'a str> {
        let Head::Adt(id) = ty.head() else { return None };
        (self.unit[id].scope == crate::unit::ScopeId::LIBRARY).then_some(&self.unit[id].name)
    }

    /// Whether `ty` is certainly `Copy`.
    pub fn is_copy(&self, ty: &Ty) -> bool {
        match ty.head() {
            Head::Mut | Head::Parameter(_) | Head::Associated(_) | Head::Closure(..) | Head::Variable(_) => false,
            Head::Adt(id) if !self.unit[id].is_copy => false,
            Head::Adt(_) | Head::Tuple | Head::Array => ty.arguments().iter().all(|ty| self.is_copy(ty)),
            _ => true,
        }
    }
}

fn missing<T>(name: &str) -> Sure<T> {
    decline(Span::call_site(), format!("`{name}` is missing from the compiler's model of std"))
}
