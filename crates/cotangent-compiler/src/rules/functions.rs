//! The functions that a unit's `pullback =` and `pushforward =` name.
//!
//! They exist to do what cannot be differentiated, so the attribute on the module or impl around them passes them over.
//! One with an attribute of its own gets a twin, which gives the rule its higher orders.

use proc_macro2::Ident;
use syn::{Expr, Item, Type};

use super::Site;
use crate::syntax::names::{FLOATS, is_capitalised};
use crate::syntax::{Marking, Rule, marking};
use crate::twin::Member;

/// A function's name, after that of its type if it is a method.
#[derive(PartialEq)]
struct Name(Option<Ident>, Ident);

impl Name {
    fn of(site: &Site) -> Option<Self> {
        let owner = match site.owner {
            Some((owner, _)) => Some(type_name(&owner.self_ty).filter(|_| owner.trait_.is_none())?.clone()),
            None => None,
        };
        Some(Self(owner, site.signature.ident.clone()))
    }

    /// What a path means, if that may be in the unit.
    fn in_path(function: &Expr) -> Option<Self> {
        let Expr::Path(syn::ExprPath { qself: None, path, .. }) = function else { return None };
        match &path.segments.iter().map(|segment| segment.ident.clone()).collect::<Vec<_>>()[..] {
            [name] => Some(Self(None, name.clone())),
            [module, name] if module == "self" => Some(Self(None, name.clone())),
            [.., ty, name] if is_type(ty) => Some(Self(Some(ty.clone()), name.clone())),
            _ => None,
        }
    }
}

fn is_type(name: &Ident) -> bool {
    is_capitalised(name) || FLOATS.has(name)
}

pub(super) fn is_method(function: &syn::ExprPath) -> bool {
    function.qself.is_some() || function.path.segments.iter().nth_back(1).is_some_and(|parent| is_type(&parent.ident))
}

pub(super) fn type_name(ty: &Type) -> Option<&Ident> {
    let Type::Path(ty) = ty else { return None };
    ty.path.segments.last().map(|last| &last.ident)
}

/// The methods of a unit that have an attribute of their own.
pub struct RuleFunctions(Vec<Name>);

impl RuleFunctions {
    /// Whether a method has a twin. A free function is not known here, but its macro can be asked.
    pub(super) fn has_twin(&self, function: &syn::ExprPath) -> Option<bool> {
        let name = Name::in_path(&Expr::Path(function.clone()));
        is_method(function).then(|| name.is_some_and(|name| self.0.contains(&name)))
    }
}

/// Takes the unmarked rule functions out of what the unit differentiates.
pub fn leave_plain(members: &mut [Member]) -> RuleFunctions {
    let (mut named, mut marked) = (Vec::new(), Vec::new());
    for site in members.iter().flat_map(Site::all) {
        if let Some(Ok(super::Ruled { rule: Rule::Linear { pullback, pushforward }, .. })) = site.ruled() {
            named.extend(pullback.iter().chain(&pushforward).filter_map(Name::in_path));
        }
        marked.extend(Name::of(&site).filter(|_| matches!(marking(site.attributes), Ok(Marking::Differentiable(_)))));
    }
    for member in members {
        let is_plain = |site: &Site| {
            matches!(marking(site.attributes), Ok(Marking::Unmarked | Marking::NoDerivative))
                && Name::of(site).is_some_and(|name| named.contains(&name))
        };
        let plain = Site::all(member).into_iter().filter(is_plain).map(|site| site.signature.ident.clone()).collect();
        if matches!(member.item, Item::Impl(_)) || !member.is_marked {
            member.left_plain = plain;
        }
    }
    RuleFunctions(marked)
}
