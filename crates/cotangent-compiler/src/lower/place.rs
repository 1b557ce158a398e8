//! Places: reading, writing, borrowing and stepping into them.

use std::rc::Rc;

use proc_macro2::Span;

use super::Lowering;
use super::expr::refuse;
use super::flow::Flow;
use super::layout::{Field, Layout, Shape};
use super::scalars::{Leaf, undefined};
use super::slots::{Origin, Variable, VariableId};
use crate::ir::{Bank, Binary, Constant, Op, Type};
use crate::unit::{Sure, decline};

#[derive(Clone, Copy, Debug)]
enum Location {
    /// At one of a variable's scalars.
    Within(VariableId, usize),
    /// A pointer into each bank.
    Cells([Leaf; 3]),
}

#[derive(Clone, Debug)]
pub(super) struct Place {
    location: Location,
    /// For a slice, that of an element.
    pub layout: Rc<Layout>,
    /// Only a slice has one.
    pub length: Option<Leaf>,
    standing: Standing,
    /// It lies in or behind a field that is marked `#[no_derivative]`.
    is_stopped: bool,
}

/// A `&T` is a copy of the `T`. A slice of an array in that copy is good only while the reference is not overwritten.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Standing {
    /// Nothing can write here.
    Fixed,
    Writable,
    /// It is in a reference that can be overwritten.
    Fleeting,
}

fn nowhere() -> Location {
    Location::Cells(Bank::ALL.map(|bank| Leaf::Undefined(Type::pointer(bank))))
}

impl Place {
    /// What these pointers point to.
    pub fn behind(pointers: &[Leaf], layout: &Rc<Layout>) -> Self {
        let mut location = nowhere();
        for (bank, &pointer) in layout.banks().zip(pointers) {
            match (pointer, &mut location) {
                (Leaf::Within(variable, offset, _), _) => location = Location::Within(variable, offset),
                (_, Location::Cells(cells)) => cells[bank.index()] = pointer,
                _ => {}
            }
        }
        Self { location, layout: layout.clone(), length: None, standing: Standing::Writable, is_stopped: false }
    }

    pub fn pointers(&self) -> Vec<Leaf> {
        let pointer = |bank| match self.location {
            Location::Within(variable, offset) => Leaf::Within(variable, offset, bank),
            Location::Cells(cells) => cells[bank.index()],
        };
        self.layout.banks().map(pointer).collect()
    }

    /// What starts at the same location.
    pub fn viewed_as(&self, layout: &Rc<Layout>, length: Option<Leaf>) -> Self {
        Self { layout: layout.clone(), length, ..self.clone() }
    }
}

/// What a new variable is, apart from its value.
#[derive(Clone, Copy)]
pub(super) struct Declaration<'a> {
    pub origin: Origin,
    pub name: Option<&'a str>,
    pub is_mutable: bool,
}

impl Lowering<'_, '_> {
    /// A variable takes over the cells of a large value. Without a value, it is assigned later.
    pub(super) fn declare(
        &mut self,
        declaration: Declaration,
        layout: &Rc<Layout>,
        value: Option<Vec<Leaf>>,
    ) -> Flow<VariableId> {
        let is_in_memory = layout.is_large || self.in_memory.contains(&declaration.origin);
        let is_mutable = declaration.is_mutable || value.is_none();
        let leaves = match value {
            Some(value) if layout.is_large || !is_in_memory => value,
            None if !is_in_memory => undefined(&layout.scalars),
            value => {
                let place = self.allocate(layout, Leaf::usize(1));
                value.iter().try_for_each(|value| self.write(&place, value))?;
                place.pointers()
            }
        };
        let first_slot = self.new_slots(&leaves, is_mutable && !is_in_memory, declaration.name);
        let (origin, layout, loops) = (declaration.origin, layout.clone(), self.slots.loops.len());
        self.variables.push(Variable { origin, layout, first_slot, is_in_memory, is_mutable, loops });
        Ok(VariableId(self.variables.len() - 1))
    }

    pub(super) fn variable(&self, id: VariableId) -> Place {
        let Variable { ref layout, first_slot, is_in_memory, is_mutable, .. } = self.variables[id.0];
        let pointer = |(position, bank): (usize, _)| {
            if is_in_memory { self.slots.all[first_slot + position].leaf } else { Leaf::Within(id, 0, bank) }
        };
        let place = Place::behind(&layout.banks().enumerate().map(pointer).collect::<Vec<_>>(), layout);
        Place { standing: if is_mutable { Standing::Writable } else { Standing::Fixed }, ..place }
    }

    pub(super) fn temporary(
        &mut self,
        origin: Origin,
        layout: &Rc<Layout>,
        value: Vec<Leaf>,
        is_mutable: bool,
    ) -> Flow<Place> {
        let variable = self.declare(Declaration { origin, name: None, is_mutable }, layout, Some(value))?;
        Ok(self.variable(variable))
    }

    /// The first of `count` new values.
    pub(super) fn allocate(&mut self, layout: &Rc<Layout>, count: Leaf) -> Place {
        let allocate = |bank: Bank| {
            let cells = match layout.cells[bank.index()] {
                1 => count,
                stride => self.method("saturating_mul", &[count, Leaf::usize(stride)], Type::USIZE),
            };
            self.emit(Op::Allocate, &[cells], Type::pointer(bank))
        };
        Place::behind(&layout.banks().map(allocate).collect::<Vec<_>>(), layout)
    }

    fn advance(&mut self, pointer: Leaf, cells: Leaf) -> Leaf {
        if cells.integer() == Some(0) {
            pointer
        } else {
            self.emit(Op::Offset, &[pointer, cells], self.leaf_type(pointer))
        }
    }

    /// The element so many after the first of a slice, unchecked.
    pub(super) fn element(&mut self, slice: &Place, index: Leaf) -> Place {
        let location = match (slice.location, index.integer()) {
            (Location::Within(variable, offset), Some(index @ 0..1024)) => {
                Location::Within(variable, offset + index as usize * slice.layout.scalars.len())
            }
            (Location::Within(variable, _), _) => {
                self.send_to_memory(variable);
                nowhere()
            }
            (Location::Cells(mut cells), _) => {
                for bank in slice.layout.banks().map(Bank::index) {
                    let distance = self.wrapping(Binary::Mul, index, Leaf::usize(slice.layout.cells[bank]));
                    cells[bank] = self.advance(cells[bank], distance);
                }
                Location::Cells(cells)
            }
        };
        Place { location, length: None, ..slice.clone() }
    }

    fn field(&mut self, owner: &Place, field: &Field) -> Place {
        let location = match owner.location {
            Location::Within(variable, offset) => Location::Within(variable, offset + field.first_scalar),
            Location::Cells(mut cells) => {
                for bank in field.layout.banks().map(Bank::index) {
                    cells[bank] = self.advance(cells[bank], Leaf::usize(field.first_cells[bank]));
                }
                Location::Cells(cells)
            }
        };
        Place { location, is_stopped: owner.is_stopped || field.no_derivative, ..owner.viewed_as(&field.layout, None) }
    }

    /// A field, or an element of an array, by position.
    pub(super) fn part(&mut self, whole: &Place, variant: usize, position: usize) -> Place {
        match whole.layout.variants.get(variant) {
            Some(variant) => self.field(whole, &variant.fields[position]),
            None => {
                let elements = self.inside(whole);
                self.element(&elements, Leaf::usize(position))
            }
        }
    }

    /// The target of a reference, or the elements of a `Vec` or an array.
    pub(super) fn inside(&mut self, owner: &Place) -> Place {
        let (target, is_sequence) = match &owner.layout.shape {
            Shape::Array(element, 0) => {
                return Place { location: nowhere(), ..owner.viewed_as(element, Some(Leaf::usize(0))) };
            }
            Shape::Array(element, count) => return owner.viewed_as(element, Some(Leaf::usize(*count))),
            Shape::Shared(target) if !target.is_large => {
                let standing = if owner.standing == Standing::Fixed { Standing::Fixed } else { Standing::Fleeting };
                return Place { standing, ..owner.viewed_as(target, None) };
            }
            Shape::Shared(target) | Shape::Mutable(target) => (target, false),
            Shape::Vec(element) | Shape::Slice { element, .. } => (element, true),
            _ => return owner.clone(),
        };
        let count = target.banks().count();
        let leaves = self.load(owner, &owner.layout.scalars[..count + usize::from(is_sequence)]);
        Place { length: leaves.get(count).copied(), is_stopped: owner.is_stopped, ..Place::behind(&leaves, target) }
    }

    /// The first scalars at a place, which have these types.
    pub(super) fn load(&mut self, place: &Place, types: &[Type]) -> Vec<Leaf> {
        match place.location {
            Location::Within(variable, offset) => match self.slots_within(variable, offset, types.len()) {
                Some(slots) => slots.map(|slot| self.get(slot)).collect(),
                None => undefined(types),
            },
            Location::Cells(cells) => {
                let addresses = self.addresses(cells, types);
                addresses.into_iter().zip(types).map(|(address, &ty)| self.emit(Op::Load, &[address], ty)).collect()
            }
        }
    }

    pub(super) fn store(&mut self, place: &Place, leaves: &[Leaf]) -> Sure<()> {
        match place.location {
            Location::Within(variable, offset) => {
                // A closure that is called once may change what it holds, though nothing says `mut`.
                let Variable { is_mutable, loops, .. } = self.variables[variable.0];
                if !is_mutable && loops < self.slots.loops.len() && !leaves.is_empty() {
                    return decline(
                        Span::call_site(),
                        "a loop changes the state of a closure that is not declared `mut`",
                    );
                }
                let slots = self.slots_within(variable, offset, leaves.len());
                slots.into_iter().flatten().zip(leaves).for_each(|(slot, &leaf)| self.set(slot, leaf));
            }
            Location::Cells(cells) => {
                let types: Vec<Type> = leaves.iter().map(|&leaf| self.leaf_type(leaf)).collect();
                for (address, &leaf) in self.addresses(cells, &types).into_iter().zip(leaves) {
                    self.effect(Op::Store, &[address, leaf]);
                }
            }
        }
        Ok(())
    }

    /// A known index can be out of bounds, where its check against an unknown length is bound to fail.
    fn slots_within(&mut self, id: VariableId, offset: usize, count: usize) -> Option<std::ops::Range<usize>> {
        let Variable { first_slot, ref layout, .. } = self.variables[id.0];
        if offset + count > layout.scalars.len() {
            self.send_to_memory(id);
            return None;
        }
        Some(first_slot + offset..first_slot + offset + count)
    }

    fn addresses(&mut self, cells: [Leaf; 3], types: &[Type]) -> Vec<Leaf> {
        let mut used = [0; 3];
        let address = |ty: &Type| {
            let bank = ty.bank().index();
            used[bank] += 1;
            self.advance(cells[bank], Leaf::usize(used[bank] - 1))
        };
        types.iter().map(address).collect()
    }

    /// Moves or copies the value out.
    pub(super) fn read(&mut self, place: &Place, span: Span) -> Flow {
        let value = if place.layout.is_large {
            let copy = self.allocate(&place.layout, Leaf::usize(1));
            self.copy(place, &copy)?;
            copy.pointers()
        } else {
            self.load(place, &place.layout.scalars)
        };
        Ok(if place.is_stopped { self.stop(value, &place.layout, false, span)? } else { value })
    }

    pub(super) fn write(&mut self, place: &Place, value: &[Leaf]) -> Flow<()> {
        if place.layout.is_large {
            self.copy(&Place::behind(value, &place.layout), place)
        } else {
            Ok(self.store(place, value)?)
        }
    }

    fn copy(&mut self, from: &Place, to: &Place) -> Flow<()> {
        let layout = &from.layout;
        if !layout.is_large {
            let value = self.load(from, &layout.scalars);
            return Ok(self.store(to, &value)?);
        }
        if let Shape::Array(_, count) = layout.shape {
            let (from, to) = (self.inside(from), self.inside(to));
            self.count_to(Leaf::usize(count), |this, index| {
                let (from, to) = (this.element(&from, index), this.element(&to, index));
                this.copy(&from, &to).map(|()| Vec::new())
            })?;
        }
        let tag = self.load(from, layout.tag().as_slice());
        self.store(to, &tag)?;
        layout.fields().try_for_each(|field| {
            let (from, to) = (self.field(from, field), self.field(to, field));
            self.copy(&from, &to)
        })
    }

    /// `origin` is for the copy that a slice of a [fleeting](Standing) array needs.
    pub(super) fn borrow(&mut self, place: &Place, is_mutable: bool, origin: Origin, span: Span) -> Flow {
        if is_mutable && place.is_stopped && place.layout.has_floats() {
            return refuse(span, "borrowing a `#[no_derivative]` field mutably is not supported");
        }
        if let (Standing::Fleeting, Some(length)) = (place.standing, place.length) {
            let layout = Rc::new(Layout::array(&place.layout, length.integer().unwrap_or_default() as usize));
            let value = self.read(&place.viewed_as(&layout, None), span)?;
            let copy = self.temporary(origin, &layout, value, false)?;
            return Ok([self.inside(&copy).pointers(), vec![length]].concat());
        }
        if place.length.is_none() && !is_mutable && !place.layout.is_large {
            let value = self.load(place, &place.layout.scalars);
            return Ok(if place.is_stopped { self.stop(value, &place.layout, true, span)? } else { value });
        }
        let pointers =
            if place.is_stopped { self.freeze(place.pointers(), &place.layout, span)? } else { place.pointers() };
        Ok(pointers.into_iter().chain(place.length).collect())
    }

    /// A tuple, an array, a struct or a variant, from its fields by position.
    pub(super) fn assemble(&mut self, layout: &Rc<Layout>, variant: usize, fields: Vec<Vec<Leaf>>) -> Flow {
        let tag = layout.tag().map(|ty| tag_of(variant, ty));
        if layout.is_large {
            let whole = self.allocate(layout, Leaf::usize(1));
            self.store(&whole, tag.as_slice())?;
            for (position, value) in fields.iter().enumerate() {
                let part = self.part(&whole, variant, position);
                self.write(&part, value)?;
            }
            return Ok(whole.pointers());
        }
        let mut leaves = undefined(&layout.scalars);
        let start = layout
            .variants
            .get(variant)
            .and_then(|variant| variant.fields.first())
            .map_or(0, |field| field.first_scalar);
        leaves[start..].iter_mut().zip(fields.into_iter().flatten()).for_each(|(leaf, value)| *leaf = value);
        leaves.iter_mut().zip(tag).for_each(|(leaf, tag)| *leaf = tag);
        Ok(leaves)
    }
}

pub(super) fn tag_of(variant: usize, ty: Type) -> Leaf {
    if ty == Type::Bool { Leaf::bool(variant == 1) } else { Leaf::Known(Constant::Int(variant as i128), ty) }
}
