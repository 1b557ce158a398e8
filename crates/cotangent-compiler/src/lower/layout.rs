//! How values are split into scalars and laid out in memory.
//!
//! Note [Layout]
//!
//! A value has two forms: a list of **scalars**, in which it is held and passed, and a run of **cells** in each
//! [bank](Bank). "Pointers to `T`" are one pointer for each bank in which `T` has cells, in the order of [`Bank::ALL`].
//!
//! | Type | Scalars |
//! |---|---|
//! | float, integer, `bool` | itself |
//! | tuple, struct, array | those of its parts, in order |
//! | enum, `Option` | a tag, then the fields of every variant; those of the other variants are never used |
//! | `Vec<T>` | pointers to `T`, length, capacity |
//! | `&[T]`, `&mut [T]` | pointers to `T`, length |
//! | `&T` | those of `T` |
//! | `&mut T` | pointers to `T`; but see [`Parameter::is_copied_back`](super::Parameter) |
//! | a large `T` | pointers to `T` |
//!
//! A tag is the variant's position: a `bool` if there are two variants, as `Option` has (`Some` is true), a `u32` if
//! there are more, and absent if there is one. A type is **large** if it is an array of more than [`SMALL_ARRAY`]
//! scalars, or has one among its parts. Whoever receives a large value owns its cells and may write to them.
//!
//! In memory, each scalar of a value takes the next cell of its [bank](Type::bank), and the parts of a large value lie
//! inline in the same order. Element `i` of a sequence starts `i * cells[bank]` cells after each of its pointers.

use std::collections::HashMap;
use std::rc::Rc;

use proc_macro2::Span;

use crate::ir::{Bank, Int, Type};
use crate::types::tree::{Capture, ClosureKind, LocalId};
use crate::types::{CELL_LIMIT, Head, Ty, Types};
use crate::unit::{AdtId, Sure, decline, is_no_derivative};

/// The most scalars that an array can have and still be held in them.
pub const SMALL_ARRAY: usize = 16;

/// The most scalars that any value can be held in.
const SCALAR_LIMIT: usize = 1024;

/// See Note [Layout].
#[derive(Debug)]
pub struct Layout {
    pub shape: Shape,
    /// The variants of an enum, or the one variant of a tuple, a struct, a `Vec` or a closure.
    pub variants: Vec<Variant>,
    pub scalars: Vec<Type>,
    /// In the order of [`Bank::ALL`].
    pub cells: [usize; 3],
    pub is_large: bool,
    /// How many layouts a walk over all that it holds or points to would visit.
    extent: usize,
}

#[derive(Debug)]
pub enum Shape {
    Scalar(Type),
    Tuple,
    /// With the name that the unit gives it.
    Struct(String),
    Enum(String),
    Option,
    Array(Rc<Layout>, usize),
    Vec(Rc<Layout>),
    Slice {
        element: Rc<Layout>,
        is_mutable: bool,
    },
    Shared(Rc<Layout>),
    Mutable(Rc<Layout>),
    /// A closure, a function, or any other type of std.
    Opaque,
}

#[derive(Debug)]
pub struct Variant {
    pub name: String,
    pub fields: Vec<Field>,
}

#[derive(Debug)]
pub struct Field {
    /// A name, or a position in digits.
    pub name: String,
    pub layout: Rc<Layout>,
    pub no_derivative: bool,
    /// Where it starts among the scalars of an owner that is not large.
    pub first_scalar: usize,
    /// Where it starts among the owner's cells.
    pub first_cells: [usize; 3],
}

impl Field {
    fn new(name: String, layout: Rc<Layout>, no_derivative: bool) -> Self {
        Self { name, layout, no_derivative, first_scalar: 0, first_cells: [0; 3] }
    }
}

impl Layout {
    /// The banks in which it has cells.
    pub fn banks(&self) -> impl Iterator<Item = Bank> + use<> {
        Bank::ALL.into_iter().zip(self.cells).filter(|&(_, cells)| cells > 0).map(|(bank, _)| bank)
    }

    pub fn tag(&self) -> Option<Type> {
        tag(self.variants.len())
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.variants.iter().flat_map(|variant| &variant.fields)
    }

    /// The layouts that it holds or points to.
    pub fn parts(&self) -> Vec<&Self> {
        match &self.shape {
            Shape::Array(part, _) | Shape::Vec(part) | Shape::Slice { element: part, .. } => vec![part],
            Shape::Shared(part) | Shape::Mutable(part) => vec![part],
            _ => self.fields().map(|field| &*field.layout).collect(),
        }
    }

    /// Whether it, or anything that it holds or points to, passes the test.
    pub fn any(&self, test: &dyn Fn(&Shape) -> bool) -> bool {
        test(&self.shape) || self.parts().into_iter().any(|part| part.any(test))
    }

    pub fn has_floats(&self) -> bool {
        self.any(&|shape| matches!(shape, Shape::Scalar(Type::Float(_))))
    }

    pub fn can_write(&self) -> bool {
        self.any(&|shape| matches!(shape, Shape::Mutable(_) | Shape::Slice { is_mutable: true, .. }))
    }

    pub(super) fn pointers(&self) -> Vec<Type> {
        self.banks().map(Type::pointer).collect()
    }

    fn flat(shape: Shape, scalars: Vec<Type>) -> Self {
        let cells = Bank::ALL.map(|bank| scalars.iter().filter(|ty| ty.bank() == bank).count());
        Self { shape, variants: Vec::new(), scalars, cells, is_large: false, extent: 0 }.finished(false)
    }

    fn finished(mut self, is_large: bool) -> Self {
        self.extent = 1 + self.parts().iter().map(|part| part.extent).sum::<usize>();
        if is_large {
            (self.scalars, self.is_large) = (self.pointers(), true);
        }
        self
    }

    pub(super) fn array(element: &Rc<Self>, count: usize) -> Self {
        let is_large = count > 0 && element.is_large || element.scalars.len().saturating_mul(count) > SMALL_ARRAY;
        let scalars = element.scalars.repeat(if is_large { 0 } else { count });
        let cells = element.cells.map(|cells| cells.saturating_mul(count));
        Self { cells, ..Self::flat(Shape::Array(element.clone(), count), scalars) }.finished(is_large)
    }

    fn shared(target: Rc<Self>) -> Self {
        Self::flat(Shape::Shared(target.clone()), target.scalars.clone())
    }

    fn mutable(target: Rc<Self>) -> Self {
        Self::flat(Shape::Mutable(target.clone()), target.pointers())
    }

    fn aggregate(shape: Shape, mut variants: Vec<Variant>) -> Self {
        let mut whole = Self::flat(shape, tag(variants.len()).into_iter().collect());
        let mut is_large = false;
        for field in variants.iter_mut().flat_map(|variant| &mut variant.fields) {
            (field.first_scalar, field.first_cells) = (whole.scalars.len(), whole.cells);
            whole.scalars.extend(&field.layout.scalars);
            whole.cells = std::array::from_fn(|bank| whole.cells[bank] + field.layout.cells[bank]);
            is_large |= field.layout.is_large;
        }
        Self { variants, ..whole }.finished(is_large)
    }

    fn record(shape: Shape, parts: Vec<Rc<Self>>) -> Self {
        let fields =
            parts.into_iter().enumerate().map(|(position, part)| Field::new(position.to_string(), part, false));
        Self::aggregate(shape, vec![Variant { name: String::new(), fields: fields.collect() }])
    }
}

fn tag(variants: usize) -> Option<Type> {
    match variants {
        0 | 1 => None,
        2 => Some(Type::Bool),
        _ => Some(Type::Int(Int::U32)),
    }
}

/// The layouts of concrete types.
pub(super) struct Layouts<'a> {
    types: &'a Types<'a>,
    known: HashMap<Ty, Rc<Layout>>,
    depth: usize,
}

impl<'a> Layouts<'a> {
    pub fn new(types: &'a Types<'a>) -> Self {
        Self { types, known: HashMap::new(), depth: 0 }
    }

    pub fn types(&self) -> Vec<Ty> {
        self.known.keys().cloned().collect()
    }

    pub fn of(&mut self, ty: &Ty, span: Span) -> Sure<Rc<Layout>> {
        if let Some(known) = self.known.get(ty) {
            return Ok(known.clone());
        }
        if self.depth == 64 {
            return decline(span, "a type that contains itself is not supported");
        }
        self.depth += 1;
        let layout = self.work_out(ty, span);
        self.depth -= 1;
        let layout = Rc::new(layout?);
        let is_too_wide = layout.scalars.len() > SCALAR_LIMIT || layout.extent > 16 * SCALAR_LIMIT;
        if is_too_wide || layout.cells.iter().any(|&cells| cells > CELL_LIMIT) {
            return decline(span, format!("the type `{}` is too large", ty.describe(self.types.unit)));
        }
        self.known.insert(ty.clone(), layout.clone());
        Ok(layout)
    }

    fn work_out(&mut self, ty: &Ty, span: Span) -> Sure<Layout> {
        Ok(match (ty.head(), ty.arguments()) {
            (Head::Scalar(scalar), _) => Layout::flat(Shape::Scalar(scalar), vec![scalar]),
            (Head::Tuple | Head::Never, parts) => {
                Layout::record(Shape::Tuple, parts.iter().map(|part| self.of(part, span)).collect::<Sure<_>>()?)
            }
            (Head::Array, [element, count]) if let Head::Count(count) = count.head() => {
                Layout::array(&self.of(element, span)?, count)
            }
            (Head::Ref | Head::Mut, [slice]) if slice.head() == Head::Slice => {
                let element = self.of(slice.inner(), span)?;
                let scalars = [element.pointers(), vec![Type::USIZE]].concat();
                Layout::flat(Shape::Slice { element, is_mutable: ty.head() == Head::Mut }, scalars)
            }
            (Head::Ref, [target]) => Layout::shared(self.of(target, span)?),
            (Head::Mut | Head::Pointer, [target]) => Layout::mutable(self.of(target, span)?),
            (Head::Adt(id), _) => self.adt(id, ty, span)?,
            (Head::Function(_) | Head::Foreign(_) | Head::Constructor(..), _) => {
                Layout::record(Shape::Opaque, Vec::new())
            }
            (Head::Closure(function, index), [_, _, arguments @ ..]) => {
                let body = self.types.body(function)?;
                if body.closures[index].kind == ClosureKind::Inline {
                    return Ok(Layout::flat(Shape::Opaque, vec![Type::USIZE]));
                }
                let capture = |&(LocalId(local), capture): &(LocalId, Capture)| {
                    let local = &body.locals[local];
                    let layout = self.of(&self.types.concrete(&body.types[local.ty.0], arguments, span)?, span)?;
                    Ok(Rc::new(match capture {
                        Capture::Owned => return Ok(layout),
                        Capture::Shared if !is_captured_in_place(&layout, local.is_mutable) => Layout::shared(layout),
                        _ => Layout::mutable(layout),
                    }))
                };
                Layout::record(Shape::Opaque, body.closures[index].captures.iter().map(capture).collect::<Sure<_>>()?)
            }
            _ => {
                return decline(
                    span,
                    format!("a value of the type `{}` is not supported", ty.describe(self.types.unit)),
                );
            }
        })
    }

    fn adt(&mut self, id: AdtId, ty: &Ty, span: Span) -> Sure<Layout> {
        let (adt, mut variants) = (&self.types.unit[id], Vec::new());
        for (variant, types) in adt.variants.iter().zip(self.types.fields(id)?.iter()) {
            let fields =
                variant.fields.iter().zip(variant.field_names()).zip(types).map(|((field, name), field_type)| {
                    let layout = self.of(&self.types.concrete(field_type, ty.arguments(), span)?, span)?;
                    Ok(Field::new(name, layout, is_no_derivative(&field.attrs)))
                });
            variants.push(Variant { name: variant.name.clone(), fields: fields.collect::<Sure<_>>()? });
        }
        let shape = match self.types.library_name(ty) {
            Some("Vec") => Shape::Vec(self.of(ty.inner(), span)?),
            Some("Option") => Shape::Option,
            Some(_) => Shape::Opaque,
            None if adt.is_enum => Shape::Enum(adt.name.clone()),
            None => Shape::Struct(adt.name.clone()),
        };
        Ok(Layout::aggregate(shape, variants))
    }
}

/// A closure that indexes an array should send the variable to memory, and not itself. It must hold a copy, though,
/// of a reference that may be replaced while it lives.
pub(super) fn is_captured_in_place(layout: &Layout, is_mutable: bool) -> bool {
    let is_reference = |shape: &Shape| matches!(shape, Shape::Shared(_) | Shape::Mutable(_) | Shape::Slice { .. });
    !layout.is_large && holds_array(layout) && !(is_mutable && layout.any(&is_reference))
}

fn holds_array(layout: &Layout) -> bool {
    match &layout.shape {
        Shape::Array(..) => true,
        Shape::Shared(target) => !target.is_large && holds_array(target),
        _ => layout.fields().any(|field| holds_array(&field.layout)),
    }
}
