//! The check that every pass of a matrix gives the same value.

use alloc::vec::Vec;

use crate::compiled::Exactness;
use crate::scalar::{Mode, Num, Real};
use crate::tangent::{Lower, Visitor};

/// The floats of the first pass's value, which each later pass must repeat.
#[derive(Clone, Default)]
pub(super) struct Witness {
    floats: Vec<f64>,
    /// `None` during the first pass.
    rows: Option<usize>,
    seen: usize,
    /// Set if this pass is the last, so that a single one keeps nothing.
    pub is_last: bool,
    /// Passes in different tiers need agree only while this holds.
    exactness: Exactness,
}

impl<M: Mode> Visitor<M> for Witness {
    #[inline]
    fn visit<F: Real>(&mut self, number: Num<F, M>) {
        let float = number.value.widen();
        if self.rows.is_some() {
            let is_same = |&first: &f64| first == float || first.is_nan() && float.is_nan() || !self.exactness.holds();
            if !self.floats.get(self.seen).is_some_and(is_same) {
                value_differs();
            }
        } else if !self.is_last {
            self.floats.push(float);
        }
        self.seen += 1;
    }
}

impl Witness {
    /// The plain value, and how many floats it has.
    #[inline]
    pub fn check<M: Mode, Y>(&mut self, output: &impl Lower<M, Plain = Y>) -> (Y, usize) {
        self.seen = 0;
        let value = output.lower(self);
        if *self.rows.get_or_insert(self.seen) != self.seen {
            value_differs();
        }
        (value, self.seen)
    }
}

#[cold]
pub(super) fn value_differs() -> ! {
    panic!(
        "the function gave different values at the same point; a Jacobian or a Hessian may run it several times, so \
         draw random numbers and change state before the call"
    )
}
