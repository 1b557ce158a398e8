//! Drops derivatives, for `stop_gradient` and `#[no_derivative]`.

use proc_macro2::Span;

use super::Lowering;
use super::layout::{Layout, Shape};
use super::scalars::Leaf;
use crate::ir::{Bank, Op, Type};
use crate::unit::{Sure, decline};

impl Lowering<'_, '_> {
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
