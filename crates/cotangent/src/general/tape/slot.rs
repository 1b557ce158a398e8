//! A number's place on a tape, and the tags that tell tapes apart.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Where a number's adjoint is: the tape's tag in the high half, and the node's index in the low half.
#[derive(Clone, Copy, PartialEq)]
pub struct Slot(pub(super) u64);

impl Slot {
    /// The slot of a constant.
    pub const NONE: Self = Slot(0);

    #[inline(always)]
    pub fn is_none(self) -> bool {
        self.0 == 0
    }

    /// Of two slots, the one that is not `NONE`. Of two real ones, something whose tag is right only if both are.
    #[inline(always)]
    pub(in crate::general) fn or(self, other: Self) -> Self {
        Slot(self.0 | other.0)
    }

    /// The slot `count` places further in a run of inputs or outputs.
    #[inline(always)]
    pub fn offset(self, count: usize) -> Self {
        Slot(self.0 + count as u64)
    }

    #[inline(always)]
    pub(crate) fn tag(self) -> u32 {
        (self.0 >> 32) as u32
    }

    /// Where its cotangent is among those that a sweep gives.
    pub(crate) fn position(self) -> usize {
        self.index() as usize - 1
    }

    #[inline(always)]
    pub(super) fn index(self) -> u32 {
        self.0 as u32
    }
}

/// Every tag has sixteen bits set, so none is a subset of another, and one test of `a | b` checks both operands.
pub(super) fn fresh_tag() -> u32 {
    const FIRST: u32 = 0xffff;
    static NEXT: AtomicU32 = AtomicU32::new(FIRST);
    // The next larger number with as many bits set (HAKMEM 175).
    let successor = |tag: u32| match tag.checked_add(tag & tag.wrapping_neg()) {
        Some(carried) => carried | ((tag ^ carried) >> 2 >> tag.trailing_zeros()),
        None => FIRST,
    };
    NEXT.update(Relaxed, Relaxed, successor)
}
