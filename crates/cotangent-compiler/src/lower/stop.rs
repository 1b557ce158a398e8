//! Drops derivatives, for `stop_gradient` and `#[no_derivative]`.
//!
//! Note [Constant parameters]
//! A frozen pointer cannot be stored or passed on, and freezes nothing beyond the next pointer. That would rule out most
//! uses of a `#[no_derivative] &Data` with buffers in it. So its function takes it to be constant already. The entry
//! refuses an active argument, and a caller that is not passing on such a parameter of its own inlines the function,
//! and freezes the argument there. No other unit can call it, since none sees the type.

use std::collections::{HashMap, HashSet};

use proc_macro2::Span;

use super::Lowering;
use super::layout::{Layout, Shape};
use super::scalars::Leaf;
use crate::ir::{Bank, Op, Type, Value};
use crate::unit::{Sure, decline, is_no_derivative};

/// The scalars of a function's constant parameters. See Note [Constant parameters].
#[derive(Default)]
pub(super) struct Vouched {
    /// A loop reads a slot before it is known whether it writes it. Each value lists the slots that it came through so.
    pub values: HashMap<Value, Vec<usize>>,
    /// The slots that no loop may turn out to write.
    pub relied_on: HashSet<usize>,
}

impl Vouched {
    fn slots_under(&self, leaf: Leaf) -> Option<Vec<usize>> {
        if let Leaf::Value(value) = leaf { self.values.get(&value).cloned() } else { None }
    }

    /// A loop's `parameter` stands for a slot that held `leaf` before the loop.
    pub fn pass_through(&mut self, slot: usize, leaf: Leaf, parameter: Value) {
        self.values.extend(self.slots_under(leaf).map(|slots| (parameter, [slots, vec![slot]].concat())));
    }
}

pub(super) fn is_cut(input: &syn::FnArg) -> bool {
    let (syn::FnArg::Receiver(syn::Receiver { attrs, .. }) | syn::FnArg::Typed(syn::PatType { attrs, .. })) = input;
    is_no_derivative(attrs)
}

/// Whether a `#[no_derivative]` parameter of this type is left to its callers. See Note [Constant parameters].
pub(super) fn may_be_constant(layout: &Layout) -> bool {
    matches!(layout.shape, Shape::Shared(_) | Shape::Slice { is_mutable: false, .. })
        && layout.any(&|shape| matches!(shape, Shape::Struct(_) | Shape::Enum(_)))
        && layout.scalars.iter().any(|ty| ty.is_pointer())
        && layout.has_floats()
        && !super::signature::is_borrowed(layout)
}

impl Lowering<'_, '_> {
    /// Whether all the pointers among these leaves are those of constant parameters.
    pub(super) fn is_constant(&mut self, leaves: &[Leaf]) -> bool {
        let pointers = leaves.iter().filter(|&&leaf| self.leaf_type(leaf).is_pointer());
        let slots: Option<Vec<_>> = pointers.map(|&leaf| self.vouched.slots_under(leaf)).collect();
        self.vouched.relied_on.extend(slots.iter().flatten().flatten());
        slots.is_some()
    }

    /// The value with no derivative. A buffer that could be written to later must not be frozen.
    pub(super) fn stop(
        &mut self,
        mut value: Vec<Leaf>,
        layout: &Layout,
        is_shared: bool,
        span: Span,
    ) -> Sure<Vec<Leaf>> {
        let is_shared = is_shared || matches!(layout.shape, Shape::Shared(_) | Shape::Slice { is_mutable: false, .. });
        let parts: Vec<(usize, &Layout)> = match &layout.shape {
            _ if !layout.has_floats() || value.is_empty() => return Ok(value),
            Shape::Scalar(ty) => return Ok(vec![self.emit(Op::Stop, &value, *ty)]),
            _ if layout.is_large && is_shared => return self.freeze(value, layout, span),
            Shape::Vec(target) | Shape::Slice { element: target, .. } | Shape::Mutable(target) if is_shared => {
                return self.freeze(value, target, span);
            }
            Shape::Shared(target) => vec![(0, target)],
            Shape::Array(element, count) if !layout.is_large => {
                (0..*count).map(|index| (index * element.scalars.len(), &**element)).collect()
            }
            Shape::Tuple | Shape::Struct(_) | Shape::Enum(_) | Shape::Option if !layout.is_large => {
                layout.fields().map(|field| (field.first_scalar, &*field.layout)).collect()
            }
            _ => {
                return decline(
                    span,
                    "dropping the derivative of floats that can still be written to is not supported",
                );
            }
        };
        for (start, part) in parts {
            let range = start..start + part.scalars.len();
            let stopped = self.stop(value[range.clone()].to_vec(), part, is_shared, span)?;
            value.splice(range, stopped);
        }
        Ok(value)
    }

    /// Stops the pointers to floats among these leaves.
    pub(super) fn freeze(&mut self, leaves: Vec<Leaf>, target: &Layout, span: Span) -> Sure<Vec<Leaf>> {
        if self.is_constant(&leaves) {
            return Ok(leaves);
        }
        let points_to_floats = |shape: &Shape| match shape {
            Shape::Vec(part) | Shape::Slice { element: part, .. } | Shape::Mutable(part) => part.has_floats(),
            Shape::Shared(part) => part.is_large && part.has_floats(),
            _ => false,
        };
        if target.any(&points_to_floats) {
            return decline(span, "dropping the derivative of nested buffers is not supported");
        }
        let freeze = |leaf| match self.leaf_type(leaf) {
            ty @ Type::Pointer(Bank::Float(_), _) => self.emit(Op::Stop, &[leaf], ty),
            _ => leaf,
        };
        Ok(leaves.into_iter().map(freeze).collect())
    }
}
