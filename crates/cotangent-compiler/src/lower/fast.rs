//! Note [Fast math]
//! The option belongs to the code that is written under it, and so to single operations: a sum of floats becomes
//! [`Op::Accumulate`], and a method gets its [fast name](methods::fast_name). Inlining therefore spreads it neither to
//! a callee nor to a caller. The library's functions, such as `sum`, take it from the code that calls them.

use super::scalars::Leaf;
use super::{Instance, Lowering};
use crate::analysis::methods;
use crate::ir::{Binary, Op};

impl Lowering<'_, '_> {
    /// Whether the option holds in an instance that the current frame inlines.
    pub(super) fn is_fast_math_in(&self, instance: &Instance) -> bool {
        if instance.is_written { self.unit[instance.function].is_fast_math } else { self.frame().is_fast_math }
    }

    /// `a ∘ b`, if it is a sum that may be reordered.
    pub(super) fn fast_sum(&mut self, op: Binary, a: Leaf, b: Leaf) -> Option<Leaf> {
        let ty = self.leaf_type(a);
        let term = match op {
            _ if !self.frame().is_fast_math || !ty.is_float() => return None,
            Binary::Add => b,
            Binary::Sub => self.negate(b),
            _ => return None,
        };
        Some(self.emit(Op::Accumulate, &[a, term], ty))
    }

    pub(super) fn method_name(&self, written: &'static str) -> &'static str {
        methods::fast_name(written).filter(|_| self.frame().is_fast_math).unwrap_or(written)
    }
}
