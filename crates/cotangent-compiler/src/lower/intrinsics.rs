//! The functions that the library declares and does not define.

use std::rc::Rc;

use proc_macro2::Span;

use super::expr::refuse;
use super::flow::Flow;
use super::layout::Shape;
use super::place::Place;
use super::scalars::Leaf;
use super::slots::Origin;
use super::{Instance, Lowering};
use crate::ir::Binary;
use crate::types::{Head, Ty};
use crate::unit::{Sure, library};

impl Lowering<'_, '_> {
    pub(super) fn intrinsic(&mut self, instance: &Rc<Instance>, mut arguments: Vec<Vec<Leaf>>, span: Span) -> Flow {
        let (function, leaves) = (&self.unit[instance.function], arguments.concat());
        let (name, result) = (function.name(), self.shared.layouts.of(&instance.result, span)?);
        if function.has_attribute("method") {
            return Ok(vec![self.method(library::static_name(&name).unwrap_or_default(), &leaves, result.scalars[0])]);
        }
        Ok(match (name.as_str(), &leaves[..], &result.shape) {
            ("slice" | "transmute", ..) => leaves,
            ("start", [pointers @ .., _], _) => pointers.to_vec(),
            ("length", [.., length], _) => vec![*length],
            ("allocate", &[count], Shape::Mutable(element)) => self.allocate(element, count).pointers(),
            ("offset", [pointers @ .., count], Shape::Mutable(element)) => {
                self.element(&Place::behind(pointers, element), *count).pointers()
            }
            ("plus", &[a, b], _) => vec![self.wrapping(Binary::Add, a, b)],
            ("minus", &[a, b], _) => vec![self.wrapping(Binary::Sub, a, b)],
            ("times", &[a, b], _) => vec![self.wrapping(Binary::Mul, a, b)],
            ("distance", &[start, end], _) => vec![self.distance(start, end)],
            ("select", &[condition, a, b], _) => vec![self.select(condition, a, b)],
            ("stop_gradient", ..) => self.stop(leaves, &result, false, span)?,
            ("is_pure", ..) => vec![Leaf::bool(self.is_pure(&instance.arguments[0], span)?)],
            ("needs_purity", [Leaf::TRUE], _) => Vec::new(),
            ("needs_purity", ..) => {
                return refuse(span, "this adapter over a closure with side effects is not supported");
            }
            ("needs_index", ..) => {
                return refuse(span, "this adapter over an iterator of unknown length is not supported");
            }
            ("needs_advance", ..) => {
                return refuse(span, "taking items one by one from this iterator is not supported");
            }
            ("needs_output", ..) => {
                return refuse(span, "printing, as by `println!`, is not supported unless a constant rules it out");
            }
            ("in_pieces", ..) => self.in_pieces(instance, arguments, span)?,
            ("boxed", ..) => self.boxed(&instance.parameters[0], leaves, span)?,
            ("count_to" | "from_fn", ..) => {
                let (ty, closure) = (&instance.parameters[arguments.len() - 1], arguments.pop().unwrap_or_default());
                let (origin, layout) =
                    (Origin::Node(instance.index, instance.body.value.ty), self.shared.layouts.of(ty, span)?);
                let holder = self.temporary(origin, &layout, closure, true)?;
                let call = |this: &mut Self, index| this.call_value(&holder, ty, vec![vec![index]], span);
                if name == "count_to" { self.count_to(leaves[0], call)? } else { self.tabulate(&result, call)? }
            }
            _ => return refuse(span, "this is supported only for numbers"),
        })
    }

    /// The scalars of a `Vec` with an array's elements.
    fn boxed(&mut self, array: &Ty, value: Vec<Leaf>, span: Span) -> Flow {
        let layout = self.shared.layouts.of(array, span)?;
        let Shape::Array(element, count) = &layout.shape else { return Ok(value) };
        let count = Leaf::usize(*count);
        if layout.is_large {
            return Ok([value, vec![count, count]].concat());
        }
        let first = self.allocate(element, count);
        self.store(&first, &value)?;
        Ok([first.pointers(), vec![count, count]].concat())
    }

    /// Whether calling a value of this type, or a closure in it, can change nothing.
    fn is_pure(&mut self, ty: &Ty, span: Span) -> Sure<bool> {
        let (inputs, held) = match ty.head() {
            Head::Closure(function, index) => {
                let (body, arguments) = (self.types.body(function)?, &ty.arguments()[2..]);
                if body.closures[index].has_effects {
                    return Ok(false);
                }
                let captured =
                    body.closures[index].captures.iter().map(|(local, _)| &body.types[body.locals[local.0].ty.0]);
                (
                    ty.inner().arguments().to_vec(),
                    captured.map(|ty| self.types.concrete(ty, arguments, span)).collect::<Sure<_>>()?,
                )
            }
            Head::Function(id) => (self.shared.instance(id, ty.arguments(), span)?.parameters.clone(), Vec::new()),
            Head::Foreign(index) => (self.types.foreign_signature(index)?.parameters.clone(), Vec::new()),
            _ => (Vec::new(), ty.arguments().to_vec()),
        };
        for input in &inputs {
            if self.shared.layouts.of(input, span)?.can_write() {
                return Ok(false);
            }
        }
        held.iter().try_fold(true, |all, part| Ok(all && self.is_pure(part, span)?))
    }
}
