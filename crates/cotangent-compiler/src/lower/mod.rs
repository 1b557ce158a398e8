//! Turns the checked functions of a unit into the IR.
//!
//! Three notes explain how: "Layout" in `layout`, "Variables" in `slots` and "Exits" in `flow`.

mod calls;
mod expr;
mod fast;
mod flow;
mod function;
mod instances;
mod intrinsics;
mod layout;
mod loops;
mod parallel;
mod patterns;
mod place;
mod scalars;
mod signature;
mod slots;
mod stop;
#[cfg(test)]
mod tests;

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use proc_macro2::TokenStream;

use function::{Binding, Draft, Frame, Locals, Lowering};
pub use instances::Interface;
use instances::{Instance, Shared};
pub use layout::{Field, Layout, SMALL_ARRAY, Shape, Variant};
pub use signature::Parameter;

use crate::audit;
use crate::ir::{Callee, Module, Op, Signature};
use crate::types::Types;
pub use crate::unit::Decline;
use crate::unit::{FunctionId, Owner, ScopeId, Sure, Unit, decline};

pub struct Lowered {
    /// The compiled items, and the functions that they call. Names are identifiers, but need not be unique.
    pub module: Module,
    /// Each function and inherent method at the top of the unit, in the order of the source.
    pub items: Vec<LoweredItem>,
    /// The constants that the items' audits name. They must stand beside the unit's items as the user wrote them.
    pub audits: TokenStream,
    /// How the rules among the module's foreign functions are called, by their keys.
    pub rules: BTreeMap<u64, Interface>,
    /// How the module's checkpoints and parallel loops are called, by their positions.
    pub interfaces: BTreeMap<usize, Interface>,
}

pub struct LoweredItem {
    pub name: String,
    pub self_type: Option<syn::Type>,
    pub signature: syn::Signature,
    pub outcome: Result<Compiled, Decline>,
}

pub struct Compiled {
    /// Its position in [`Module::functions`].
    pub index: usize,
    pub parameters: Vec<Parameter>,
    pub result: Rc<Layout>,
    /// A constant `bool` expression: whether rustc agrees with how it and its callees in the unit were read.
    pub audit: TokenStream,
}

/// `callees` has, for each of the unit's [outside callees](Unit::outside_callees) that is differentiable, its key
/// and its signature.
pub fn lower(unit: &Unit, callees: &[Option<(u64, syn::Signature)>]) -> Lowered {
    let types = Types::new(unit, callees);
    let mut shared = Shared::new(&types);
    let is_item = |&id: &FunctionId| {
        let is_inherent = matches!(unit[id].owner, Owner::Impl(block) if unit[block].implements.is_none());
        unit[id].scope == ScopeId::ROOT && !unit[id].is_constant && (is_inherent || unit[id].owner == Owner::Free)
    };
    let items = (0..unit.functions.len()).map(FunctionId).filter(is_item);
    let items: Vec<(FunctionId, Sure<usize>)> = items.map(|id| (id, entry(&mut shared, id))).collect();
    let (drafts, declines) = draft_all(&mut shared, items.iter().filter_map(|(_, entry)| entry.clone().ok()).collect());
    let kept = reached(&drafts, items.iter().filter_map(|(_, entry)| entry.clone().ok()));
    let positions: BTreeMap<usize, usize> = kept.iter().copied().zip(0..).collect();
    let written =
        |instances: &BTreeSet<usize>| instances.iter().flat_map(|index| &drafts[index].inlined).copied().collect();
    let item = |(id, entry): (FunctionId, Sure<usize>)| {
        let outcome = entry.and_then(|index| {
            let Interface { parameters, result, .. } =
                &drafts.get(&index).ok_or_else(|| declines[&index].clone())?.interface;
            let audit = audit::verdict(&written(&reached(&drafts, [index])));
            Ok(Compiled { index: positions[&index], parameters: parameters.clone(), result: result.clone(), audit })
        });
        let self_type =
            if let Owner::Impl(block) = unit[id].owner { Some(unit[block].self_type.clone()) } else { None };
        LoweredItem { name: unit[id].name(), self_type, signature: unit[id].signature.clone(), outcome }
    };
    let audits = audit::constants(&types, &written(&kept), &shared.layouts.types());
    let module = link(&shared, &drafts, &positions);
    let wrapped = positions.iter().filter(|&(_, &position)| module.is_wrapped(position));
    let interfaces = wrapped.map(|(index, &position)| (position, drafts[index].interface.clone())).collect();
    Lowered { module, items: items.into_iter().map(item).collect(), audits, rules: shared.rules, interfaces }
}

/// How a caller in another unit calls functions with these signatures, where it can.
pub fn foreign_signatures(unit: &Unit, callees: &[Option<(u64, syn::Signature)>]) -> Vec<Option<Signature>> {
    let types = Types::new(unit, callees);
    let mut shared = Shared::new(&types);
    let flattened = |index: usize| {
        let signature = types.foreign_signature(index).ok()?;
        let interface = shared.interface(&signature.parameters, &signature.result, proc_macro2::Span::call_site());
        Some(interface.ok()?.signature)
    };
    (0..callees.len()).map(flattened).collect()
}

/// The instance that an item is.
fn entry(shared: &mut Shared, id: FunctionId) -> Sure<usize> {
    let function = &shared.types.unit[id];
    let span = function.signature.ident.span();
    function.doubt.clone().map_or(Ok(()), Err)?;
    if !shared.types.signature(id)?.context.parameters.is_empty() {
        return decline(span, "it is generic, so only its calls from the same module are compiled");
    }
    Ok(shared.exact_instance(id, &[], span)?.index)
}

/// Lowers these instances and all that they call. One that calls a declined instance is declined.
fn draft_all(shared: &mut Shared, mut queue: Vec<usize>) -> (BTreeMap<usize, Draft>, BTreeMap<usize, Decline>) {
    let (mut drafts, mut declines, mut callers) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::<usize, Vec<_>>::new());
    while let Some(index) = queue.pop() {
        let (Entry::Vacant(entry), false) = (drafts.entry(index), declines.contains_key(&index)) else { continue };
        match function::lower(shared, &shared.instances[index].clone()) {
            Ok(draft) => {
                queue.extend(draft.callees.keys());
                draft
                    .callees
                    .iter()
                    .for_each(|(&callee, &span)| callers.entry(callee).or_default().push((index, span)));
                entry.insert(draft);
            }
            Err(decline) => _ = declines.insert(index, decline),
        }
    }
    queue.extend(declines.keys());
    while let Some(callee) = queue.pop() {
        for (caller, span) in callers.remove(&callee).unwrap_or_default() {
            if drafts.remove(&caller).is_some() {
                declines.insert(caller, shared.through(shared.instances[callee].function, &declines[&callee], span));
                queue.push(caller);
            }
        }
    }
    (drafts, declines)
}

/// Those of these instances that were lowered, and all that they call, however indirectly.
fn reached(drafts: &BTreeMap<usize, Draft>, starts: impl IntoIterator<Item = usize>) -> BTreeSet<usize> {
    let (mut reached, mut queue) = (BTreeSet::new(), Vec::from_iter(starts));
    while let Some(index) = queue.pop() {
        if let Some(draft) = drafts.get(&index).filter(|_| !reached.contains(&index)) {
            reached.insert(index);
            queue.extend(draft.callees.keys());
        }
    }
    reached
}

/// Numbers the calls by position in the module.
fn link(shared: &Shared, drafts: &BTreeMap<usize, Draft>, positions: &BTreeMap<usize, usize>) -> Module {
    let (mut module, mut outside) = (Module::default(), Vec::new());
    for instance in positions.keys() {
        let mut function = drafts[instance].function.clone();
        function.body.walk_mut(&mut |instruction| match &mut instruction.op {
            Op::Call(Callee::Local(index), _) => *index = positions[index],
            Op::Call(Callee::Foreign(index), _) => {
                *index = outside.iter().position(|position| position == index).unwrap_or_else(|| {
                    outside.push(*index);
                    outside.len() - 1
                });
            }
            _ => {}
        });
        if shared.types.unit[shared.instances[*instance].function].is_checkpoint {
            module.checkpoints.insert(module.functions.len());
        }
        if shared.pieces.contains(instance) {
            parallel::only_read_arguments(&mut function);
            module.parallel.insert(module.functions.len());
        }
        module.functions.push(function);
    }
    module.foreign = outside.iter().map(|position| shared.foreign[position].clone()).collect();
    module
}
