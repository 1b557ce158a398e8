//! The rule for `dot`. See Note [Matrix rules].

use alloc::vec::Vec;

use ndarray::linalg::{Dot, general_mat_mul};
use ndarray::{Array1, Array2, ArrayBase, ArrayRef, ArrayView2, Axis, Data, Ix1, Ix2, LinalgScalar, ShapeBuilder};

use crate::interop::dense::{Dense, Factor, Product};
use crate::interop::divert::tables::methods;
use crate::scalar::{Mode, Num, Real};

/// An array in either of the forms that `dot` takes.
pub trait Operand {
    type Entry;
    type Dim;

    fn array(&self) -> &ArrayRef<Self::Entry, Self::Dim>;
}

impl<A, D> Operand for ArrayRef<A, D> {
    type Entry = A;
    type Dim = D;

    fn array(&self) -> &Self {
        self
    }
}

impl<A, S: Data<Elem = A>, D> Operand for ArrayBase<S, D, A> {
    type Entry = A;
    type Dim = D;

    fn array(&self) -> &ArrayRef<A, D> {
        self
    }
}

methods! {
    [F: Real + LinalgScalar, M: Mode, D] [Self: Multiply<Ix1>] ArrayRef<Num<F, M>, D>,
    with [B: Operand<Entry = Num<F, M>> + ?Sized] [Self: Multiply<B::Dim, Entry = Num<F, M>>]:
    dot(*array, other: &B) -> <Self as Multiply<B::Dim>>::Output = Multiply::<B::Dim>::multiply(array, other.array());
}

/// `dot` with an array that has the dimensions `D`.
pub trait Multiply<D>: Operand {
    type Output;

    #[track_caller]
    fn multiply(&self, other: &ArrayRef<Self::Entry, D>) -> Self::Output;
}

impl<F: Real + LinalgScalar, M: Mode> Multiply<Ix1> for ArrayRef<Num<F, M>, Ix1> {
    type Output = Num<F, M>;

    fn multiply(&self, other: &Self) -> Num<F, M> {
        super::reductions::dot(self, other)
    }
}

impl<F: Real + LinalgScalar, M: Mode> Multiply<Ix2> for ArrayRef<Num<F, M>, Ix1> {
    type Output = Array1<Num<F, M>>;

    fn multiply(&self, other: &ArrayRef<Num<F, M>, Ix2>) -> Self::Output {
        (*other.t()).multiply(self)
    }
}

/// Below this many entries, a matrix multiplies a vector faster number by number.
const FEWEST_ENTRIES: usize = 200;

impl<F: Real + LinalgScalar, M: Mode> Multiply<Ix1> for ArrayRef<Num<F, M>, Ix2> {
    type Output = Array1<Num<F, M>>;

    fn multiply(&self, vector: &ArrayRef<Num<F, M>, Ix1>) -> Self::Output {
        if !M::HAS_MATRIX_RULES || self.len() < FEWEST_ENTRIES || self.shape().contains(&1) {
            return Dot::dot(self, vector);
        }
        // The order of a row's sum depends on whether both it and the vector are contiguous.
        let is_by_rows = self.strides()[1] == 1 && vector.is_standard_layout();
        let (a, x) = (taken_apart(self.view(), is_by_rows), taken_apart(vector.view().insert_axis(Axis(1)), false));
        let value = values(&a, is_by_rows).dot(&values(&x, false).column(0)).into_raw_vec_and_offset().0;
        let rule = Product { kernel, is_transposed: [is_by_rows, false] };
        M::apply_rule(&rule, [&a.widened(), &x.widened()], &Dense::plain((self.nrows(), 1), value)).numbers().collect()
    }
}

impl<F: Real + LinalgScalar, M: Mode> Multiply<Ix2> for ArrayRef<Num<F, M>, Ix2> {
    type Output = Array2<Num<F, M>>;

    fn multiply(&self, other: &Self) -> Self::Output {
        if self.ncols() <= 1 || self.is_empty() || other.is_empty() {
            return Dot::dot(self, other);
        }
        let [a_is_by_rows, b_is_by_rows] = [self, other].map(|array| array.strides()[0] != 1);
        let (a, b) = (taken_apart(self.view(), a_is_by_rows), taken_apart(other.view(), b_is_by_rows));
        let value = values(&a, a_is_by_rows).dot(&values(&b, b_is_by_rows));
        if !M::HAS_MATRIX_RULES {
            let mut product = Dot::dot(self, other);
            product.zip_mut_with(&value, |number, &value| number.value = value);
            return product;
        }
        let (shape, is_by_rows) = (value.dim(), value.is_standard_layout());
        let value = value.into_raw_vec_and_offset().0;
        // The columns of the transposed product are the rows of this one.
        let product = if is_by_rows {
            let rule = Product { kernel, is_transposed: [!b_is_by_rows, !a_is_by_rows] };
            M::apply_rule(&rule, [&b.widened(), &a.widened()], &Dense::plain((shape.1, shape.0), value))
        } else {
            let rule = Product { kernel, is_transposed: [a_is_by_rows, b_is_by_rows] };
            M::apply_rule(&rule, [&a.widened(), &b.widened()], &Dense::plain(shape, value))
        };
        Array2::from_shape_vec(shape.set_f(!is_by_rows), product.numbers().collect()).expect(FITS)
    }
}

const FITS: &str = "there is an entry for each place";

/// The matrix, or its transpose if it is copied by rows.
fn taken_apart<F: Real, M: Mode>(matrix: ArrayView2<'_, Num<F, M>>, is_by_rows: bool) -> Dense<M, F> {
    let lines = if is_by_rows { matrix } else { matrix.reversed_axes() };
    let numbers = lines.as_standard_layout();
    Dense::of_slice((lines.ncols(), lines.nrows()), numbers.as_slice().expect("the layout is standard"))
}

/// The values of the matrix that was taken apart in this way.
fn values<F, M>(dense: &Dense<M, F>, is_by_rows: bool) -> ArrayView2<'_, F> {
    let values = ArrayView2::from_shape(dense.shape.f(), &dense.values).expect(FITS);
    if is_by_rows { values.reversed_axes() } else { values }
}

fn kernel(a: Factor<'_>, b: Factor<'_>) -> Vec<f64> {
    let [a, b] = [a, b].map(|x| ArrayView2::from_shape(x.shape.strides(x.strides), x.values).expect(FITS));
    let mut product = Array2::zeros((a.nrows(), b.ncols()).f());
    general_mat_mul(1.0, &a, &b, 0.0, &mut product);
    product.into_raw_vec_and_offset().0
}
