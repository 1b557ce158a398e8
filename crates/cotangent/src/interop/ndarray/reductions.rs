//! The rules for `sum`, and for the `dot` of two vectors. Only contiguous arrays take them, since a copy of any other
//! would be summed in another order.

use ndarray::linalg::Dot;
use ndarray::{ArrayBase, ArrayRef, ArrayRef1, Data, Dimension, LinalgScalar, aview1};

use crate::interop::dense::Dense;
use crate::interop::dense::reductions::{Sum, is_long, reduced};
use crate::interop::divert::{Receiver, Ruled, name};
use crate::scalar::{Mode, Num, Real};

impl<F: Real + LinalgScalar, M: Mode, D: Dimension> Receiver<name::sum> for ArrayRef<Num<F, M>, D> {
    type Target = Self;

    fn target(&self) -> &Self {
        self
    }
}

impl<F: Real + LinalgScalar, M: Mode, D: Dimension, S: Data<Elem = Num<F, M>>> Receiver<name::sum>
    for ArrayBase<S, D, Num<F, M>>
{
    type Target = ArrayRef<Num<F, M>, D>;

    fn target(&self) -> &Self::Target {
        self
    }
}

fn column<F: Real, M: Mode>(numbers: &[Num<F, M>]) -> Dense<M, F> {
    Dense::of_slice((numbers.len(), 1), numbers)
}

impl<F: Real + LinalgScalar, M: Mode, D: Dimension, R> Ruled<R, name::sum, ArrayRef<Num<F, M>, D>>
where
    R: Receiver<name::sum, Target = ArrayRef<Num<F, M>, D>>,
{
    pub fn sum(&self) -> Num<F, M> {
        let array = self.__target();
        match array.as_slice_memory_order() {
            Some(terms) if is_long::<M>(terms.len()) => {
                reduced(Sum, [column(terms)], |[terms]| aview1(&terms.values).sum())
            }
            _ => array.sum(),
        }
    }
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
