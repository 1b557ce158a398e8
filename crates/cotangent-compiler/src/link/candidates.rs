//! The functions of a unit that get a handle.

use proc_macro2::Span;
use syn::{Attribute, ImplItem, Item, ItemImpl, Signature, Type};

use crate::syntax::{Key, Marking, cfgs, marking};
use crate::twin::Member;

pub struct Candidate<'m> {
    pub key: Key,
    pub signature: &'m Signature,
    /// The impl of a method.
    pub owner: Option<&'m ItemImpl>,
    /// Where the user wrote `compiled`.
    pub demand: Option<Span>,
    pub cfgs: Vec<Attribute>,
}

/// The key of the item at this position in an impl.
pub fn method_key(of_impl: Key, position: usize) -> Key {
    Key(of_impl.0.wrapping_add(position as u64 + 1))
}

pub fn candidates(members: &[Member]) -> Vec<Candidate<'_>> {
    let mut candidates = Vec::new();
    for Member { item, key, options, left_plain, .. } in members {
        match (item, options) {
            (Item::Fn(_), _) if !left_plain.is_empty() => {}
            // A method annotated on its own is refused, and its impl has no room for a handle.
            (Item::Fn(function), Some(options)) if function.sig.receiver().is_none() => {
                let (signature, cfgs) = (&function.sig, cfgs(&function.attrs));
                candidates.push(Candidate { key: *key, signature, owner: None, demand: options.compiled, cfgs });
            }
            (Item::Impl(owner), _) => {
                for (position, inner) in owner.items.iter().enumerate() {
                    let ImplItem::Fn(method) = inner else { continue };
                    // An operator or a trait's method is compiled into its callers, so only its own option binds it.
                    let demand = match (marking(&method.attrs), options) {
                        _ if left_plain.contains(&method.sig.ident) => continue,
                        _ if crate::autodiff::Twin::of(&method.block).is_some() => None,
                        (Ok(Marking::Differentiable(own)), _) if owner.trait_.is_some() => own.compiled,
                        (Ok(Marking::Differentiable(own)), _) => own.within(options.unwrap_or_default()).compiled,
                        (Ok(Marking::Unmarked), Some(options)) => options.compiled.filter(|_| owner.trait_.is_none()),
                        _ => continue,
                    };
                    let (key, cfgs) = (method_key(*key, position), [cfgs(&owner.attrs), cfgs(&method.attrs)].concat());
                    candidates.push(Candidate { key, signature: &method.sig, owner: Some(owner), demand, cfgs });
                }
            }
            _ => {}
        }
    }
    candidates
}

impl Candidate<'_> {
    /// The type of an inherent method, unless it is generic.
    pub fn concrete_type(&self) -> Option<&Type> {
        self.owner
            .filter(|owner| owner.trait_.is_none() && owner.generics.params.is_empty())
            .map(|owner| &*owner.self_ty)
    }
}
