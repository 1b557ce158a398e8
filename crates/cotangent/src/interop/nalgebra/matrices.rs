//! Matrices and vectors. The tangent is a matrix of the same shape, in which an empty one is zero.
//!
//! Entries are met column by column, as `nalgebra` stores them.

use nalgebra::allocator::Allocator;
use nalgebra::{
    ArrayStorage, Const, DefaultAllocator, Dim, Dyn, Matrix, OMatrix, RawStorage, SMatrix, Scalar, VecStorage,
    ViewStorage, ViewStorageMut,
};

use crate::scalar::Mode;
use crate::tangent::mover::rebuilt_each;
use crate::tangent::vector::Entries;
use crate::tangent::{
    Cotangents, Differentiable, Fits, Liftable, Lifter, Lower, Mover, OnScalar, ScalarPath, ShapeError, TangentVector,
    Twinned, Visitor, Walk, array_of,
};

type OnHeap<T, R, C> = Matrix<T, R, C, VecStorage<T, R, C>>;

/// A matrix whose entries, column by column, are `entry(0)`, `entry(1)` and so on.
#[inline(always)]
fn in_array<T, const R: usize, const C: usize>(
    _: (Const<R>, Const<C>),
    mut entry: impl FnMut(usize) -> T,
) -> Matrix<T, Const<R>, Const<C>, ArrayStorage<T, R, C>> {
    Matrix::from_data(ArrayStorage(array_of(|column| array_of(|row| entry(column * R + row)))))
}

/// The same, on the heap.
#[inline]
fn in_vec<T, R: Dim, C: Dim>((rows, columns): (R, C), entry: impl FnMut(usize) -> T) -> OnHeap<T, R, C>
where
    VecStorage<T, R, C>: RawStorage<T, R, C>,
{
    Matrix::from_data(VecStorage::new(rows, columns, (0..rows.value() * columns.value()).map(entry).collect()))
}

#[inline(always)]
fn twin_in_array<T: Differentiable, M: Mode, const R: usize, const C: usize>(
    shape: (Const<R>, Const<C>),
    entries: &[T],
    lifter: &mut impl Lifter<M>,
) -> SMatrix<T::Twin<M>, R, C> {
    in_array(shape, |index| entries[index].__twin(lifter))
}

#[inline]
fn twin_in_vec<T: Differentiable, M: Mode, R: Dim, C: Dim>(
    (rows, columns): (R, C),
    entries: &[T],
    lifter: &mut impl Lifter<M>,
) -> OnHeap<T::Twin<M>, R, C>
where
    VecStorage<T::Twin<M>, R, C>: RawStorage<T::Twin<M>, R, C>,
{
    Matrix::from_data(VecStorage::new(rows, columns, T::__twin_each(entries, lifter)))
}

fn least<D: Dim>() -> D {
    D::from_usize(D::try_to_usize().unwrap_or(0))
}

#[cold]
fn shapes((rows, columns): (usize, usize), tangent: (usize, usize)) -> ShapeError {
    ShapeError::new(format_args!("shape {rows} × {columns}"), format_args!("shape {} × {}", tangent.0, tangent.1))
}

/// `$Storage` takes the entry's type before the arguments that are given.
macro_rules! owned {
    ($([$($generics:tt)*] $R:ty, $C:ty, $Storage:ident[$($shape:tt)*], $filled:ident, $twin:ident;)*) => {$(
        impl<T: Twinned, $($generics)*> Twinned for Matrix<T, $R, $C, $Storage<T, $($shape)*>> {
            type Twin<M: Mode> = Matrix<T::Twin<M>, $R, $C, $Storage<T::Twin<M>, $($shape)*>>;
        }

        impl<T: Differentiable, $($generics)*> Differentiable for Matrix<T, $R, $C, $Storage<T, $($shape)*>> {
            type Tangent = Matrix<T::Tangent, $R, $C, $Storage<T::Tangent, $($shape)*>>;

            #[inline]
            fn __twin<M: Mode>(&self, lifter: &mut impl Lifter<M>) -> Self::Twin<M> {
                $twin(self.shape_generic(), self.as_slice(), lifter)
            }

            #[inline]
            fn __overwrite(&self, tangent: &mut Self::Tangent, cotangents: &mut impl Cotangents) {
                if tangent.shape() != self.shape() {
                    *tangent = $filled(self.shape_generic(), |_| T::Tangent::zero());
                }
                T::__overwrite_each(self.as_slice(), tangent.as_mut_slice(), cotangents);
            }

            #[inline]
            fn __walk(&self, tangent: Option<&Self::Tangent>, path: &ScalarPath<'_>, walk: &mut Walk<impl OnScalar>) -> Fits {
                let shape = tangent.map_or((0, 0), Matrix::shape);
                let tangents = tangent.map_or(&[][..], Matrix::as_slice);
                let is_zero = tangents.is_empty() && (self.is_empty() || !walk.must_cover);
                if shape != self.shape() && !is_zero {
                    walk.excess(self.is_empty(), path, || shapes(self.shape(), shape))?;
                }
                let tangents = if shape == self.shape() { tangents } else { &[] };
                let is_vector = <$R>::try_to_usize() == Some(1) || <$C>::try_to_usize() == Some(1);
                for (index, entry) in self.as_slice().iter().enumerate() {
                    let place = (index % self.nrows(), index / self.nrows());
                    let path = if is_vector { ScalarPath::Index(path, index) } else { ScalarPath::Key(path, &place) };
                    entry.__walk(tangents.get(index), &path, walk)?;
                }
                Ok(())
            }

            #[inline]
            fn __update(&mut self, mover: &mut Mover) -> Fits {
                self.as_mut_slice().__update(mover)
            }

            fn __rebuilt(&self, mover: &mut Mover) -> Result<Self, ShapeError> {
                let mut entries = rebuilt_each::<_, alloc::vec::Vec<T>>(self.as_slice(), mover)?.into_iter();
                Ok($filled(self.shape_generic(), |_| entries.next().expect("each entry was rebuilt")))
            }
        }

        impl<T: TangentVector, $($generics)*> TangentVector for Matrix<T, $R, $C, $Storage<T, $($shape)*>> {
            #[inline]
            fn zero() -> Self {
                $filled((least(), least()), |_| T::zero())
            }

            #[inline]
            fn __zip(&mut self, other: Option<&Self>, combine: &mut impl FnMut(f64, f64) -> f64) {
                if let Some(other) = other.filter(|_| self.is_empty()) {
                    *self = $filled(other.shape_generic(), |_| T::zero());
                }
                let others = other.map_or(&[][..], Matrix::as_slice);
                for (index, entry) in self.as_mut_slice().iter_mut().enumerate() {
                    entry.__zip(others.get(index), combine);
                }
            }
        }

        impl<T: Liftable, $($generics)*> Liftable for Matrix<T, $R, $C, $Storage<T, $($shape)*>> {}
    )*};
}
owned! {
    [const R: usize, const C: usize] Const<R>, Const<C>, ArrayStorage[R, C], in_array, twin_in_array;
    [C: Dim] Dyn, C, VecStorage[Dyn, C], in_vec, twin_in_vec;
    [const R: usize] Const<R>, Dyn, VecStorage[Const<R>, Dyn], in_vec, twin_in_vec;
}

/// A view has a twin as a reference does, but cannot be converted to it.
macro_rules! views {
    ($($View:ident)*) => {$(
        impl<'a, T: Twinned + 'static, R: Dim, C: Dim, RowStride: Dim, ColumnStride: Dim> Twinned
            for Matrix<T, R, C, $View<'a, T, R, C, RowStride, ColumnStride>>
        {
            type Twin<M: Mode> = Matrix<T::Twin<M>, R, C, $View<'a, T::Twin<M>, R, C, RowStride, ColumnStride>>;
        }
    )*};
}
views!(ViewStorage ViewStorageMut);

impl<M: Mode, T: Lower<M, Plain: Scalar>, R: Dim, C: Dim, S: RawStorage<T, R, C>> Lower<M> for Matrix<T, R, C, S>
where
    DefaultAllocator: Allocator<R, C>,
{
    type Plain = OMatrix<T::Plain, R, C>;

    #[inline]
    fn lower(&self, visitor: &mut impl Visitor<M>) -> Self::Plain {
        let (rows, columns) = self.shape_generic();
        Matrix::from_iterator_generic(rows, columns, self.iter().map(|entry| entry.lower(visitor)))
    }
}

impl<T: TangentVector + Scalar, R: Dim, C: Dim, S: RawStorage<T, R, C>> Entries<usize> for Matrix<T, R, C, S> {
    type Entry = T;

    fn stored(&self, index: usize) -> Option<&T> {
        self.get(index)
    }
}

impl<T: TangentVector + Scalar, R: Dim, C: Dim, S: RawStorage<T, R, C>> Entries<(usize, usize)> for Matrix<T, R, C, S> {
    type Entry = T;

    fn stored(&self, place: (usize, usize)) -> Option<&T> {
        self.get(place)
    }
}
