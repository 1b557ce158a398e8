//! The current value of every variable.
//!
//! Note [Variables]
//!
//! A variable is a run of slots, each of which holds one [`Leaf`]. A pointer to it is a [`Leaf::Within`], so borrowing
//! costs nothing and the IR sees only SSA values. That fails where a pointer must exist at run time: an array has an
//! index that is not known, a branch chooses between two variables, a pointer is stored or passed. Then the variable is
//! noted, lowering carries on with nonsense, and the function is lowered again with the noted variables in memory.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Lowering;
use super::layout::Layout;
use super::scalars::Leaf;
use crate::ir::{Type, Value};
use crate::types::tree::TypeId;

/// Tells a variable or a temporary from others, the same way each time that the function is lowered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    /// An instance, and a node of its body.
    Node(usize, TypeId),
    /// An instance, the node that is the body of it or of a closure in it, and the position of a parameter.
    Parameter(usize, TypeId, usize),
    /// What the function's own parameter at this position points to.
    CopiedBack(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct VariableId(pub usize);

pub(super) struct Variable {
    pub origin: Origin,
    pub layout: Rc<Layout>,
    pub first_slot: usize,
    /// Its slots hold pointers to it.
    pub is_in_memory: bool,
    pub is_mutable: bool,
    /// How many loops are around its declaration.
    pub loops: usize,
}

pub(super) struct Slot {
    pub leaf: Leaf,
    /// How many loops were open when it got this leaf.
    loops: usize,
    /// An earlier iteration of a loop may have changed it.
    varies: bool,
    /// It belongs to a constant, which is in scope throughout the function.
    pub lasts: bool,
    name: Option<Rc<str>>,
}

#[derive(Default)]
pub(super) struct Slots {
    pub all: Vec<Slot>,
    /// What each write replaced.
    pub trail: Vec<(usize, Leaf, usize)>,
    /// For each open loop, the parameters that stand for the slots that it has read.
    pub loops: Vec<BTreeMap<usize, Value>>,
}

/// A moment to go back to.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    trail: usize,
    pub slots: usize,
}

impl Lowering<'_, '_> {
    pub(super) fn send_to_memory(&mut self, variable: VariableId) {
        self.in_memory_next.insert(self.variables[variable.0].origin);
    }

    /// Gives the first of the new slots.
    pub(super) fn new_slots(&mut self, leaves: &[Leaf], varies: bool, name: Option<&str>) -> usize {
        let (first, loops, name) = (self.slots.all.len(), self.slots.loops.len(), name.map(Rc::from));
        for &leaf in leaves {
            self.slots.all.push(Slot { leaf, loops, varies, lasts: false, name: name.clone() });
            self.name_after(self.slots.all.len() - 1, leaf);
        }
        first
    }

    fn name_after(&mut self, slot: usize, leaf: Leaf) {
        if let (Leaf::Value(value), Some(name)) = (leaf, &self.slots.all[slot].name) {
            self.builder.values.suggest_name(value, name);
        }
    }

    /// Inside a loop, what varies is read through a parameter of the loop's block. If the loop turns out not to write
    /// the slot, that parameter is replaced by the value from before it.
    pub(super) fn get(&mut self, slot: usize) -> Leaf {
        let Slot { mut leaf, loops, varies, .. } = self.slots.all[slot];
        if varies && !leaf.is_static() && loops < self.slots.loops.len() {
            let (ty, innermost) = (self.leaf_type(leaf), self.slots.loops.len() - 1);
            let parameter = *self.slots.loops[innermost].entry(slot).or_insert_with(|| self.builder.values.fresh(ty));
            self.vouched.pass_through(slot, leaf, parameter);
            leaf = Leaf::Value(parameter);
            self.name_after(slot, leaf);
        }
        leaf
    }

    pub(super) fn set(&mut self, slot: usize, leaf: Leaf) {
        let Slots { all, trail, loops } = &mut self.slots;
        trail.push((slot, all[slot].leaf, all[slot].loops));
        (all[slot].leaf, all[slot].loops) = (leaf, loops.len());
        self.name_after(slot, leaf);
    }

    pub(super) fn slot_type(&self, slot: usize) -> Type {
        self.leaf_type(self.slots.all[slot].leaf)
    }

    pub(super) fn mark(&self) -> Mark {
        Mark { trail: self.slots.trail.len(), slots: self.slots.all.len() }
    }

    /// Undoes the writes since a mark, and gives what they came to.
    pub(super) fn rewind(&mut self, mark: Mark) -> BTreeMap<usize, Leaf> {
        let (Slots { all, trail, .. }, mut writes) = (&mut self.slots, BTreeMap::new());
        for (slot, leaf, loops) in trail.drain(mark.trail..).rev() {
            writes.entry(slot).or_insert(all[slot].leaf);
            (all[slot].leaf, all[slot].loops) = (leaf, loops);
        }
        writes
    }

    /// Empties the slots made since a mark, whose values have gone out of scope.
    pub(super) fn forget_since(&mut self, mark: Mark) {
        for slot in mark.slots..self.slots.all.len() {
            if !self.slots.all[slot].lasts {
                (self.slots.all[slot].leaf, self.slots.all[slot].varies) =
                    (Leaf::Undefined(self.slot_type(slot)), false);
            }
        }
    }

    /// Whether a leaf surely still means something once the slots made since a mark are forgotten.
    pub(super) fn outlives(&self, leaf: Leaf, mark: Mark) -> bool {
        match leaf {
            Leaf::Within(variable, ..) => {
                let first = self.variables[variable.0].first_slot;
                first < mark.slots || self.slots.all.get(first).is_some_and(|slot| slot.lasts)
            }
            other => !matches!(other, Leaf::Value(_)),
        }
    }
}
