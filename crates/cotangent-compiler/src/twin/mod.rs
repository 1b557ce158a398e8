//! The general tier: a copy of the user's code in which every float is a `Num` of some mode.
//!
//! The rewriter sees no types. Where it needs one it emits a probe or a lookup that rustc resolves, so a wrong guess
//! is a type error and never a wrong number.

mod arguments;
mod arrays;
mod blocks;
mod captures;
mod checkpoint;
mod constants;
mod diversions;
mod entries;
mod exports;
mod expressions;
mod fields;
mod function;
mod impls;
mod item_macros;
mod lookups;
mod lu;
mod macro_definitions;
mod macros;
mod matrices;
mod nesting;
mod paths;
mod patterns;
mod plain_locals;
mod ruled;
mod scope;
mod setters;
mod state;
mod statics;
mod threads;
mod traits;
mod types;
mod unit;
mod watching;

use std::collections::HashSet;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Attribute, GenericParam, Generics, parse_quote};

pub use fields::field_key;
pub use function::{Callers, is_nameable, refusal};
pub use lookups::{named_macro, resolve_traits};
pub use nesting::{Surroundings, as_outermost};
pub use types::{float, probe, without_arguments};
pub use unit::{Member, expand_items, expand_marked};

use crate::syntax::{Key, private};
use captures::Captures;
use lookups::Lookups;
use scope::{Binding, Scope};

/// Turns one item's types, patterns and expressions into those of its twin.
pub struct Rewriter {
    /// The type of the mode.
    mode: TokenStream,
    scope: Scope,
    lookups: Lookups,
    /// The generic parameters in scope, which stand for twins already.
    generics: HashSet<String>,
    /// Those of them that are constants.
    lengths: HashSet<String>,
    /// Whether one of them is bound by `nalgebra`'s `RealField` or its kin.
    has_field: bool,
    /// How many diverted calls that are written twice stand around the code being rewritten.
    doublings: usize,
    /// The names that this function writes as types without arguments. Any other may be generic, and so has no probe.
    concrete_types: HashSet<Ident>,
    /// The name of the type whose impl this is.
    self_type: Option<syn::Path>,
    /// The variables in scope, innermost last.
    locals: Vec<(String, Binding)>,
    /// The variables of this function that stay plain floats.
    plain_locals: plain_locals::PlainLocals,
    reads: patterns::Reads,
    /// Present in the closure of a call macro.
    captures: Option<Captures>,
    /// What that closure takes from the twins around the call.
    outer: nesting::Outer,
    /// The `cfg` attributes around the code being rewritten.
    cfgs: Vec<Attribute>,
    /// Inside an unknown macro, a lower-case name may be a variable that the macro binds.
    in_unknown_macro: bool,
    types: types::Flavour,
}

/// The generic parameter for the mode. A type's name is not hygienic, so a user's macro can mention it too.
pub fn mode_parameter() -> Ident {
    Ident::new("__M", Span::call_site())
}

impl Rewriter {
    pub fn new(key: Key) -> Self {
        Self::in_scope(key, &Scope::default())
    }

    fn in_scope(key: Key, scope: &Scope) -> Self {
        Rewriter {
            mode: mode_parameter().into_token_stream(),
            scope: scope.clone(),
            lookups: Lookups::new(key),
            generics: HashSet::new(),
            has_field: false,
            doublings: 0,
            lengths: HashSet::new(),
            concrete_types: HashSet::new(),
            self_type: None,
            locals: Vec::new(),
            plain_locals: Default::default(),
            reads: Default::default(),
            captures: None,
            outer: Default::default(),
            cfgs: Vec::new(),
            in_unknown_macro: false,
            types: types::Flavour::default(),
        }
    }

    pub fn declare_generics(&mut self, generics: &Generics) {
        let names = generics.type_params().map(|parameter| &parameter.ident);
        let names = names.chain(generics.const_params().map(|parameter| &parameter.ident));
        self.generics.extend(names.map(Ident::to_string));
        self.has_field |= entries::has_field(generics);
        self.lengths.extend(generics.const_params().map(|parameter| parameter.ident.to_string()));
    }

    pub fn is_length(&self, name: &Ident) -> bool {
        self.lengths.contains(&name.to_string())
    }

    /// Whether `name` stands for a type that is a twin already. Around a call macro, `Self` is plain, and a generic
    /// parameter can only be told by its one letter.
    fn is_generic(&self, name: &Ident) -> bool {
        if macro_definitions::is_metavariable(name) {
            return true;
        }
        let name = name.to_string();
        match self.captures {
            None => name == "Self" || self.generics.contains(&name),
            Some(_) => name.len() == 1 && name.starts_with(char::is_uppercase),
        }
    }

    fn hint(&self) -> TokenStream {
        let (private, mode) = (private(), &self.mode);
        quote!(#private::hint::<_, #mode>())
    }
}

/// `generics` with the mode as its last parameter, and without defaults.
pub fn with_mode(generics: &Generics) -> Generics {
    let (private, mode) = (private(), mode_parameter());
    let mut generics = generics.clone();
    for parameter in &mut generics.params {
        match parameter {
            GenericParam::Type(parameter) => parameter.default = None,
            GenericParam::Const(parameter) => parameter.default = None,
            GenericParam::Lifetime(_) => {}
        }
    }
    generics.params.push(parse_quote!(#mode: #private::Mode));
    generics
}
