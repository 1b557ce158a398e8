//! How a unit calls its custom rules.
//!
//! Note [Rules in sweeps]
//! The unit never sees a ruled function's body. In its place it lowers one call of a foreign function, whose sweeps run
//! the rule. So the function is inlined, entered and called from other units like any other.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::format_ident;
use syn::{Attribute, Block, ImplItem, Item, parse_quote};

use super::rule_sweeps::Sweeps;
use crate::lower::Interface;
use crate::rules::{Ruled, Site};
use crate::syntax::{Key, take_marking};
use crate::twin::Member;
use crate::unit::{Decline, RULE_KEY};

/// The key of the foreign function.
fn sweeps_key(function: Key) -> u64 {
    !function.0
}

/// A generic function's rule is left to the general tier.
fn concrete_rule(site: &Site) -> Option<Ruled> {
    site.ruled()?.ok().filter(|ruled| ruled.generics.params.len() == ruled.generics.lifetimes().count())
}

/// The member's item as the unit is to see it.
pub fn without_ruled_bodies(member: &Member) -> Item {
    let mut item = member.item.clone();
    let functions: Vec<(&mut Vec<Attribute>, &mut Block)> = match &mut item {
        Item::Fn(function) => vec![(&mut function.attrs, &mut function.block)],
        Item::Impl(owner) => (owner.items.iter_mut())
            .filter_map(|inner| if let ImplItem::Fn(method) = inner { Some(method) } else { None })
            .map(|method| (&mut method.attrs, &mut method.block))
            .collect(),
        _ => Vec::new(),
    };
    for (site, (attributes, body)) in Site::all(member).iter().zip(functions) {
        if concrete_rule(site).is_some() {
            let (name, key) = (format_ident!("{RULE_KEY}"), sweeps_key(site.key));
            take_marking(attributes);
            attributes.push(parse_quote!(#[#name = #key]));
            *body = parse_quote!({ loop {} });
        }
    }
    item
}

/// The handles of the rules that lowering met, and why any of them cannot run, by their keys.
pub fn handles(members: &[Member], interfaces: &BTreeMap<u64, Interface>) -> (TokenStream, BTreeMap<u64, Decline>) {
    let (mut handles, mut declines) = (TokenStream::new(), BTreeMap::new());
    for site in members.iter().flat_map(Site::all) {
        let key = sweeps_key(site.key);
        let Some((interface, ruled)) = interfaces.get(&key).and_then(|found| Some(found).zip(concrete_rule(&site)))
        else {
            continue;
        };
        let sweeps = Sweeps::new(&ruled, interface);
        let obstacle = sweeps.obstacle();
        handles.extend(sweeps.handle(key, obstacle.is_none()));
        declines.extend(obstacle.map(|reason| (key, Decline::new(ruled.rule.span(), reason))));
    }
    (handles, declines)
}
