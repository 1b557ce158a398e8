//! The rules for `sum`, and for the `dot` of two vectors. Only contiguous arrays take them, since a copy of any other
//! would be summed in another order.

use ndarray::linalg::Dot;
use ndarray::{ArrayRef, ArrayRef1, Dimension, LinalgScalar, aview1};

use crate::interop::dense::Dense;
use crate::interop::dense::reductions::{Sum, is_long, reduced};
use crate::interop::divert::tables::methods;
use crate::scalar::{Mode, Num, Real};

fn column<F: Real, M: Mode>(numbers: &[Num<F, M>]) -> Dense<M, F> {
    Dense::of_slice((numbers.len(), 1), numbers)
}

methods! {
    [F: Real + LinalgScalar, M: Mode, D: Dimension] [] ArrayRef<Num<F, M>, D>:
    sum(*array) -> Num<F, M> = match array.as_slice_memory_order() {
        Some(terms) if is_long::<M>(terms.len()) => {
            reduced(Sum, [column(terms)], |[terms]| aview1(&terms.values).sum())
        }
        _ => array.sum(),
    };
}

#[track_caller]
pub(super) fn dot<F: Real + LinalgScalar, M: Mode>(a: &ArrayRef1<Num<F, M>>, b: &ArrayRef1<Num<F, M>>) -> Num<F, M> {
    match (a.as_slice(), b.as_slice()) {
        (Some(a), Some(b)) if is_long::<M>(a.len()) && a.len() == b.len() => {
            reduced(Sum, [a, b].map(column), |[a, b]| aview1(&a.values).dot(&aview1(&b.values)))
        }
        _ => Dot::dot(a, b),
    }
}
