//! The rule for `dot`. See Note [Matrix rules].

use alloc::vec::Vec;

use ndarray::linalg::{Dot, general_mat_mul};
use ndarray::{Array1, Array2, ArrayBase, ArrayRef, ArrayView2, Axis, Data, Ix1, Ix2, LinalgScalar, ShapeBuilder};

use crate::interop::dense::{Dense, Factor, Product};
use crate::interop::divert::{Receiver, Ruled, name};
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

macro_rules! receivers {
    ($([$($generics:tt)*] $Array:ty;)*) => {$(
        impl<F: Real + LinalgScalar, M: Mode, $($generics)*> Receiver<name::dot> for $Array {
            type Target = ArrayRef<Num<F, M>, <Self as Operand>::Dim>;

            fn target(&self) -> &Self::Target {
                self
            }
        }
    )*};
}
receivers! {
    [] ArrayRef<Num<F, M>, Ix1>;
    [] ArrayRef<Num<F, M>, Ix2>;
    [S: Data<Elem = Num<F, M>>] ArrayBase<S, Ix1, Num<F, M>>;
    [S: Data<Elem = Num<F, M>>] ArrayBase<S, Ix2, Num<F, M>>;
}

impl<F, M, D, R: Receiver<name::dot, Target = ArrayRef<Num<F, M>, D>>> Ruled<R, name::dot> {
    #[track_caller]
    pub fn dot<B: Operand<Entry = Num<F, M>> + ?Sized>(&self, other: &B) -> <R::Target as Multiply<B::Dim>>::Output
    where
        R::Target: Multiply<B::Dim, Entry = Num<F, M>>,
    {
        self.__target().multiply(other.array())
    }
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
        Dot::dot(self, other)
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
        let (a, x) = (Copied::of(self.view(), is_by_rows), Copied::of(vector.view().insert_axis(Axis(1)), false));
        let value = a.plain().dot(&x.plain().column(0)).into_raw_vec_and_offset().0;
        let rule = Product { kernel, is_transposed: [is_by_rows, false] };
        M::apply_rule(&rule, [&a.dense(), &x.dense()], &Dense::plain((self.nrows(), 1), value)).numbers().collect()
    }
}

impl<F: Real + LinalgScalar, M: Mode> Multiply<Ix2> for ArrayRef<Num<F, M>, Ix2> {
    type Output = Array2<Num<F, M>>;

    fn multiply(&self, other: &Self) -> Self::Output {
        if self.ncols() <= 1 || self.is_empty() || other.is_empty() {
            return Dot::dot(self, other);
        }
        let [a, b] = [self, other].map(|array| Copied::of(array.view(), array.strides()[0] != 1));
        let value = a.plain().dot(&b.plain());
        if !M::HAS_MATRIX_RULES {
            let mut product = Dot::dot(self, other);
            product.zip_mut_with(&value, |number, &value| number.value = value);
            return product;
        }
        let (shape, is_by_rows) = (value.dim(), value.is_standard_layout());
        let value = value.into_raw_vec_and_offset().0;
        // The columns of the transposed product are the rows of this one.
        let product = if is_by_rows {
            let rule = Product { kernel, is_transposed: [!b.is_by_rows, !a.is_by_rows] };
            M::apply_rule(&rule, [&b.dense(), &a.dense()], &Dense::plain((shape.1, shape.0), value))
        } else {
            let rule = Product { kernel, is_transposed: [a.is_by_rows, b.is_by_rows] };
            M::apply_rule(&rule, [&a.dense(), &b.dense()], &Dense::plain(shape, value))
        };
        Array2::from_shape_vec(shape.set_f(!is_by_rows), product.numbers().collect()).expect(FITS)
    }
}

const FITS: &str = "there is an entry for each place";

/// A matrix taken apart, row by row or column by column.
struct Copied<F, M> {
    shape: (usize, usize),
    is_by_rows: bool,
    values: Vec<F>,
    parts: Vec<M>,
}

impl<F: Real, M: Mode> Copied<F, M> {
    fn of(matrix: ArrayView2<'_, Num<F, M>>, is_by_rows: bool) -> Self {
        let lines = if is_by_rows { matrix } else { matrix.reversed_axes() };
        let numbers = lines.as_standard_layout();
        let numbers = numbers.as_slice().expect("the layout is standard").iter();
        let (values, parts) = (numbers.clone().map(|x| x.value).collect(), numbers.map(|x| x.derivative).collect());
        Copied { shape: matrix.dim(), is_by_rows, values, parts }
    }

    fn plain(&self) -> ArrayView2<'_, F> {
        ArrayView2::from_shape(self.shape.set_f(!self.is_by_rows), &self.values).expect(FITS)
    }

    /// The matrix, or its transpose if it was copied by rows.
    fn dense(self) -> Dense<M> {
        let (rows, columns) = self.shape;
        Dense::new(if self.is_by_rows { (columns, rows) } else { self.shape }, self.values, self.parts)
    }
}

fn kernel(a: Factor<'_>, b: Factor<'_>) -> Vec<f64> {
    let [a, b] = [a, b].map(|x| ArrayView2::from_shape(x.shape.strides(x.strides), x.values).expect(FITS));
    let mut product = Array2::zeros((a.nrows(), b.ncols()).f());
    general_mat_mul(1.0, &a, &b, 0.0, &mut product);
    product.into_raw_vec_and_offset().0
}
