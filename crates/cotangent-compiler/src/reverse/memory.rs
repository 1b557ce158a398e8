//! Which loads the reverse sweep may repeat, and which stores it must undo. See Note [Undoing writes].

use std::collections::{HashMap, HashSet};

use crate::analysis::{Aliases, Class, Outline, Place};
use crate::ir::{Access, Function, Instruction, Op};

/// A read or a write, with what is known of its pointer.
#[derive(Clone, Copy)]
struct Site {
    class: Class,
    place: Place,
    writes: bool,
    /// Where the pointer's base is defined.
    born: usize,
    /// Whether that is an allocation.
    is_fresh: bool,
}

/// By class, in the order of their positions.
#[derive(Default)]
pub struct Sites(HashMap<Class, Vec<Site>>);

pub struct Memory<'a> {
    outline: &'a Outline<'a>,
    aliases: &'a Aliases<'a>,
    /// What the caller lends for writing.
    lent: HashSet<Class>,
    writes: Sites,
    /// For each class with stores that overwrite what was loaded: their deepest nesting and their last position.
    overwrites: HashMap<Class, (usize, usize)>,
    /// The classes with more than twice as many loads as stores at that nesting or deeper, as in a stencil.
    mostly_read: HashSet<Class>,
    reloads: Sites,
}

impl Site {
    /// The position before which its cell cannot have been touched.
    fn start(&self) -> usize {
        if self.is_fresh { self.born } else { 0 }
    }

    /// A new allocation is not reached through an older pointer.
    fn may_be_hit_by(&self, write: &Site) -> bool {
        !write.is_fresh || if self.is_fresh { self.born == write.born } else { self.born >= write.born }
    }
}

impl Sites {
    fn add(&mut self, sites: impl IntoIterator<Item = Site>) {
        sites.into_iter().for_each(|site| self.0.entry(site.class).or_default().push(site));
    }

    fn all(&self) -> impl Iterator<Item = &Site> {
        self.0.values().flatten()
    }

    /// Those after `start`, up to and including `end`.
    fn between(&self, class: Class, start: usize, end: usize) -> impl Iterator<Item = &Site> {
        let sites = self.0.get(&class).map_or(&[][..], |sites| sites);
        let first = sites.partition_point(|site| site.place.position <= start);
        sites[first..].iter().take_while(move |site| site.place.position <= end)
    }
}

impl<'a> Memory<'a> {
    pub fn new(function: &Function, outline: &'a Outline<'a>, aliases: &'a Aliases<'a>) -> Self {
        let lent = aliases.behind_parameters(|access| access == Access::Mutable).into_iter().collect();
        let (writes, overwrites, mostly_read, reloads) = Default::default();
        let mut memory = Self { outline, aliases, lent, writes, overwrites, mostly_read, reloads };
        let (mut reads, mut writes) = (Sites::default(), Sites::default());
        function.body.walk(&mut |instruction| {
            for site in memory.sites(instruction) {
                if site.writes { &mut writes } else { &mut reads }.add([site]);
            }
        });
        for write in writes.all() {
            if !memory.is_lent(write) && memory.earlier(&reads, write).next().is_some() {
                let (loops, end) = memory.overwrites.entry(write.class).or_default();
                (*loops, *end) = (write.place.loops.max(*loops), outline.horizon(write.start(), write.place).max(*end));
            }
        }
        for (&class, &(loops, _)) in &memory.overwrites {
            let deep =
                |sites: &Sites| sites.between(class, 0, usize::MAX).filter(|site| site.place.loops >= loops).count();
            if deep(&reads) > 2 * deep(&writes) {
                memory.mostly_read.insert(class);
            }
        }
        memory.writes = writes;
        memory
    }

    /// Whether `load` gives the same value when memory is as it was at `position`, and repeating it is a saving.
    /// It is none if a store that runs as often would have to be undone for it, unless that serves several loads.
    pub fn may_reload(&self, load: &Instruction, position: usize) -> bool {
        self.sites(load).iter().all(|read| {
            let pays = |&(loops, end): &(usize, usize)| {
                read.place.loops > loops
                    || read.place.position > end
                    || read.place.loops == loops && self.mostly_read.contains(&read.class)
            };
            let mut since = self.writes.between(read.class, read.place.position, position);
            self.overwrites.get(&read.class).is_none_or(pays) && !since.any(|write| read.may_be_hit_by(write))
        })
    }

    /// Notes that the reverse of a load or a call reads memory.
    pub fn note_reload(&self, instruction: &Instruction, reloads: &mut Sites) {
        reloads.add(self.sites(instruction));
    }

    /// Makes sure from now on that these reloads see the right contents. Tells whether that takes any new undoing.
    pub fn protect(&mut self, reloads: Sites) -> bool {
        let undone = |memory: &Self| memory.writes.all().filter(|write| memory.is_undone(write)).count();
        let before = undone(self);
        self.reloads.add(reloads.all().copied());
        self.reloads.0.values_mut().for_each(|sites| sites.sort_by_key(|site| site.place.position));
        undone(self) > before
    }

    pub fn must_undo(&self, instruction: &Instruction) -> bool {
        self.sites(instruction).iter().any(|site| site.writes && self.is_undone(site))
    }

    /// Whether the cell may have had its contents from any other instruction, or from the caller.
    pub fn overwrites_another(&self, store: &Instruction) -> bool {
        self.sites(store).iter().any(|write| {
            !write.is_fresh
                || self.earlier(&self.writes, write).any(|other| other.place.position != write.place.position)
        })
    }

    fn is_undone(&self, write: &Site) -> bool {
        self.is_lent(write) || self.earlier(&self.reloads, write).next().is_some()
    }

    fn is_lent(&self, write: &Site) -> bool {
        !write.is_fresh && self.lent.contains(&write.class)
    }

    /// The sites that may touch the cell of `write` before it does.
    fn earlier<'s>(&self, sites: &'s Sites, write: &'s Site) -> impl Iterator<Item = &'s Site> + use<'s> {
        let end = self.outline.horizon(write.start(), write.place);
        sites.between(write.class, write.start(), end).filter(|site| site.may_be_hit_by(write))
    }

    fn sites(&self, instruction: &Instruction) -> Vec<Site> {
        let touches = self.aliases.touches(instruction).into_iter();
        touches
            .map(|touch| {
                let (place, base) = (self.outline.place(instruction), touch.pointer.map(|p| self.outline.base(p)));
                let born = base.map_or(place, |base| self.outline.place_of(base)).position;
                let definition = base.and_then(|base| self.outline.definition(base));
                let is_fresh = definition.is_some_and(|definition| definition.op == Op::Allocate);
                Site { class: touch.class, place, writes: touch.writes, born, is_fresh }
            })
            .collect()
    }
}
