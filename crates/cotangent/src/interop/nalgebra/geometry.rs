//! Points, quaternions, transformations and Cholesky factors. The tangent of each is that of the numbers that it stores.
//!
//! A type with a constraint moves as one with `#[tangent(construct = ..)]` does: the step is added to those numbers, and
//! the nearest value that meets the constraint is taken.

use nalgebra::{
    Cholesky, Complex, Const, DMatrix, DVector, Dyn, Isometry2, Isometry3, IsometryMatrix2, IsometryMatrix3, Matrix2,
    Matrix3, Matrix4, Normed, Perspective3, Point, Quaternion, RealField, Rotation, Rotation2, Rotation3, SMatrix,
    SVector, Scale, Similarity2, Similarity3, SimilarityMatrix2, SimilarityMatrix3, Translation, Unit, UnitComplex,
    UnitQuaternion, Vector4,
};

use crate::scalar::{Mode, Num, Real};
use crate::tangent::{
    Cotangents, Differentiable, Fits, Liftable, Lifter, Lower, Mover, OnScalar, ScalarPath, ShapeError, Tangent,
    TangentVector, Twinned, Visitor, Walk,
};

type UnitSVector<T, const D: usize> = Unit<SVector<T, D>>;
type UnitDVector<T> = Unit<DVector<T>>;
type SCholesky<T, const D: usize> = Cholesky<T, Const<D>>;
type DCholesky<T> = Cholesky<T, Dyn>;

/// A type that is taken apart into others and put together again, whatever its entries are.
pub trait Composite {
    type Parts;

    fn parts(&self) -> Self::Parts;
    fn of(parts: Self::Parts) -> Self;
}

/// Each row names a type, its parts, and the ways between them. It may then name a tangent other than that of its parts,
/// with the field that holds those, and a function that makes parts meet its constraint.
macro_rules! composites {
    ($(
        $Type:ident<T $(, $D:ident)?>: $Parts:ty = |$this:ident| $parts:expr, $of:expr
        $(, tangent in $field:ident)? $(, nearest $nearest:expr)?;
    )*) => {$(
        impl<T: RealField + Copy $(, const $D: usize)?> Composite for $Type<T $(, $D)?> {
            type Parts = $Parts;

            #[inline(always)]
            fn parts(&self) -> $Parts {
                let $this = self;
                $parts
            }

            #[inline(always)]
            fn of(parts: $Parts) -> Self {
                $of(parts)
            }
        }

        impl<F: Real + RealField $(, const $D: usize)?> Twinned for $Type<F $(, $D)?> {
            type Twin<M: Mode> = $Type<Num<F, M> $(, $D)?>;
        }

        composites!(@width f64, $Type [$($D)?] [$($field)?] [$($nearest)?]);
        composites!(@width f32, $Type [$($D)?] [$($field)?] [$($nearest)?]);
    )*};
    (@tangent []) => { Tangent<<Self as Composite>::Parts> };
    (@tangent [$field:ident]) => { Self };
    (@width $F:ty, $Type:ident [$($D:ident)?] [$($field:ident)?] [$($nearest:expr)?]) => {
        impl<$(const $D: usize)?> Differentiable for $Type<$F $(, $D)?> {
            type Tangent = composites!(@tangent [$($field)?]);

            #[inline]
            fn __twin<M: Mode>(&self, lifter: &mut impl Lifter<M>) -> Self::Twin<M> {
                Composite::of(self.parts().__twin(lifter))
            }

            #[inline]
            fn __overwrite(&self, tangent: &mut Self::Tangent, cotangents: &mut impl Cotangents) {
                self.parts().__overwrite(&mut (*tangent) $(.$field)?, cotangents);
            }

            #[inline]
            fn __walk(&self, tangent: Option<&Self::Tangent>, path: &ScalarPath<'_>, walk: &mut Walk<impl OnScalar>) -> Fits {
                $(composites!(@constrained $nearest, walk);)?
                self.parts().__walk(tangent $(.map(|tangent| &tangent.$field))?, path, walk)
            }

            #[inline]
            fn __update(&mut self, mover: &mut Mover) -> Fits {
                let mut parts = self.parts();
                parts.__update(mover).map(|()| *self = Self::of(parts))
            }

            #[inline]
            fn __rebuilt(&self, mover: &mut Mover) -> Result<Self, ShapeError> {
                let parts = self.parts().__rebuilt(mover)?;
                // A copy must be exact.
                $(let parts = if parts == self.parts() { parts } else { $nearest(parts)? };)?
                Ok(Self::of(parts))
            }
        }

        impl<$(const $D: usize)?> Liftable for $Type<$F $(, $D)?> {}

        composites!(@lower $Type [$($D)?] Num<$F, M> => $F);
        composites!(@lower $Type [$($D)?] $F => $F);
    };
    (@constrained $nearest:expr, $walk:ident) => { $walk.constructor() };
    (@lower $Type:ident [$($D:ident)?] $Entry:ty => $F:ty) => {
        impl<M: Mode $(, const $D: usize)?> Lower<M> for $Type<$Entry $(, $D)?> {
            type Plain = $Type<$F $(, $D)?>;

            #[inline]
            fn lower(&self, visitor: &mut impl Visitor<M>) -> Self::Plain {
                Composite::of(self.parts().lower(visitor))
            }
        }
    };
}

composites! {
    Point<T, D>: SVector<T, D> = |point| point.coords, Self::from;
    Translation<T, D>: SVector<T, D> = |translation| translation.vector, Self::from;
    Scale<T, D>: SVector<T, D> = |scale| scale.vector, Self::from;
    Quaternion<T>: Vector4<T> = |quaternion| quaternion.coords, Self::from, tangent in coords;
    Perspective3<T>: Matrix4<T> = |projection| projection.into_inner(), Self::from_matrix_unchecked;
    SCholesky<T, D>: SMatrix<T, D, D> = |factor| *factor.l_dirty(), Self::pack_dirty;
    DCholesky<T>: DMatrix<T> = |factor| factor.l_dirty().clone(), Self::pack_dirty;

    UnitSVector<T, D>: SVector<T, D> = |unit| **unit, Self::new_unchecked, nearest normalised;
    UnitDVector<T>: DVector<T> = |unit| unit.clone_owned(), Self::new_unchecked, nearest normalised;
    UnitComplex<T>: Complex<T> = |unit| **unit, Self::new_unchecked, nearest normalised;
    UnitQuaternion<T>: Quaternion<T> = |unit| **unit, Self::new_unchecked, nearest normalised;

    Rotation2<T>: Matrix2<T> = |rotation| rotation.into_inner(), Rotation::from_matrix_unchecked,
        nearest (|matrix: Matrix2<_>| rotation(matrix, matrix.determinant()));
    Rotation3<T>: Matrix3<T> = |rotation| rotation.into_inner(), Rotation::from_matrix_unchecked,
        nearest (|matrix: Matrix3<_>| rotation(matrix, matrix.determinant()));
}

/// The tangent of an isometry is `(rotation, translation)`, and that of a similarity is `(isometry, scaling)`.
macro_rules! motions {
    ($($Rotation:ident $D:literal: $Isometry:ident $Similarity:ident;)*) => {$(
        composites! {
            $Isometry<T>: ($Rotation<T>, Translation<T, $D>) = |isometry| (isometry.rotation, isometry.translation),
                (|(rotation, translation)| Self { rotation, translation });
            $Similarity<T>: ($Isometry<T>, T) = |similarity| (similarity.isometry, similarity.scaling()),
                (|(isometry, scaling)| Self::from_isometry(isometry, scaling)), nearest scaling;
        }
    )*};
}
motions! {
    UnitComplex 2: Isometry2 Similarity2;
    UnitQuaternion 3: Isometry3 Similarity3;
    Rotation2 2: IsometryMatrix2 SimilarityMatrix2;
    Rotation3 3: IsometryMatrix3 SimilarityMatrix3;
}

impl<F> TangentVector for Quaternion<F>
where
    F: TangentVector + RealField,
    Self: Differentiable<Tangent = Self>,
{
    #[inline]
    fn zero() -> Self {
        Quaternion { coords: TangentVector::zero() }
    }

    #[inline]
    fn __zip(&mut self, other: Option<&Self>, combine: &mut impl FnMut(f64, f64) -> f64) {
        self.coords.__zip(other.map(|other| &other.coords), combine);
    }
}

fn normalised<T: Normed<Norm: RealField>>(value: T) -> Result<T, ShapeError> {
    let unit = Unit::try_new(value, nalgebra::zero()).ok_or_else(|| ShapeError::saying("would have no direction"))?;
    Ok(unit.into_inner())
}

fn rotation<F: Real + RealField, const D: usize>(
    matrix: SMatrix<F, D, D>,
    determinant: F,
) -> Result<SMatrix<F, D, D>, ShapeError> {
    let nearest = super::rotations::orthogonalised(matrix, 0).filter(|_| determinant > F::ZERO);
    nearest.ok_or_else(|| ShapeError::saying(format_args!("would have determinant {determinant}, unlike a rotation")))
}

fn scaling<I, F: Real>(parts: (I, F)) -> Result<(I, F), ShapeError> {
    if parts.1 == F::ZERO { Err(ShapeError::saying("would have a scaling of 0")) } else { Ok(parts) }
}
