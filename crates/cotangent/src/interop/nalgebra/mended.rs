//! Which of `nalgebra`'s functions and methods are mended, and how. See Note [Diversions] and Note [Mending].

use approx::AbsDiffEq;
use nalgebra::allocator::Allocator;
use nalgebra::{
    DefaultAllocator, Dim, DimDiff, DimMin, DimMinimum, DimSub, Isometry, Isometry3, IsometryMatrix3, Matrix, Matrix2,
    Matrix3, Matrix4, OMatrix, OVector, Quaternion, Rotation2, Rotation3, SVD, Similarity, Similarity3,
    SimilarityMatrix3, Storage, SymmetricEigen, U1, U3, Unit, UnitQuaternion, UnitVector3, Vector, Vector3, one,
};

use super::mending::{Entry, frozen};
use super::rotations::{Turn, about_axis, along_arc, blended, interpolated, nearest, quaternion_exp};
use super::spectra::{eigen, singular};
use crate::interop::tables::{functions, methods};
use crate::scalar::{Mode, Num};

const AMBIGUOUS: &str = "Quaternion slerp: ambiguous configuration.";

/// What both forms of a rotation have, with the motions that hold each.
macro_rules! turns {
    ($($Turn:ident $Isometry:ident $Similarity:ident;)*) => {$(
        functions! {
            [F: Entry, M: Mode, S: Storage<Num<F, M>, U3>] [] $Turn<Num<F, M>>:
            new | from_scaled_axis (axis: Vector<Num<F, M>, U3, S>) -> $Turn<Num<F, M>> = Turn::exp(axis.into_owned());
        }
        functions! {
            [F: Entry, M: Mode, A: Storage<Num<F, M>, U3>, B: Storage<Num<F, M>, U3>] [] $Turn<Num<F, M>>:
            rotation_between(from: &Vector<Num<F, M>, U3, A>, to: &Vector<Num<F, M>, U3, B>) -> Option<$Turn<Num<F, M>>> =
                Turn::between([from.clone_owned(), to.clone_owned()], one(), $Turn::scaled_rotation_between);
            scaled_rotation_between(from: &Vector<Num<F, M>, U3, A>, to: &Vector<Num<F, M>, U3, B>, scale: Num<F, M>)
                -> Option<$Turn<Num<F, M>>> =
                Turn::between([from.clone_owned(), to.clone_owned()], scale, $Turn::scaled_rotation_between);
        }
        functions! {
            [F: Entry, M: Mode] [] $Turn<Num<F, M>>:
            from_matrix(matrix: &Matrix3<Num<F, M>>) -> $Turn<Num<F, M>> = nearest(matrix, Rotation3::from_matrix).into();
            scaled_axis(turn: &$Turn<Num<F, M>>) -> Vector3<Num<F, M>> = turn.log();
        }
        functions! {
            [F: Entry, M: Mode] [] $Isometry<Num<F, M>>:
            new(shift: Vector3<Num<F, M>>, axis: Vector3<Num<F, M>>) -> $Isometry<Num<F, M>> =
                Isometry::from_parts(shift.into(), Turn::exp(axis));
            rotation(axis: Vector3<Num<F, M>>) -> $Isometry<Num<F, M>> =
                Isometry::from_parts(Vector3::zeros().into(), Turn::exp(axis));
        }
        functions! {
            [F: Entry, M: Mode] [] $Similarity<Num<F, M>>:
            new(shift: Vector3<Num<F, M>>, axis: Vector3<Num<F, M>>, scaling: Num<F, M>) -> $Similarity<Num<F, M>> =
                Similarity::from_parts(shift.into(), Turn::exp(axis), scaling);
        }
        methods! {
            [F: Entry, M: Mode] [] |turn: $Turn<Num<F, M>>|
            scaled_axis() -> Vector3<Num<F, M>> = turn.log();
            powf(exponent: Num<F, M>) -> Self = turn.power(exponent);
            slerp(other: &'a Self, t: Num<F, M>) -> Self =
                interpolated([*turn, *other], t, Num::default_epsilon()).expect(AMBIGUOUS);
            try_slerp(other: &'a Self, t: Num<F, M>, epsilon: Num<F, M>) -> Option<Self> =
                interpolated([*turn, *other], t, epsilon);
        }
        methods! {
            [F: Entry, M: Mode] [] |motion: $Isometry<Num<F, M>>|
            lerp_slerp(other: &'a Self, t: Num<F, M>) -> Self =
                blended([*motion, *other], t, Num::default_epsilon()).expect(AMBIGUOUS);
            try_lerp_slerp(other: &'a Self, t: Num<F, M>, epsilon: Num<F, M>) -> Option<Self> =
                blended([*motion, *other], t, epsilon);
        }
    )*};
}
turns! {
    Rotation3 IsometryMatrix3 SimilarityMatrix3;
    UnitQuaternion Isometry3 Similarity3;
}

functions! {
    [F: Entry, M: Mode, S: Storage<Num<F, M>, U3>] [] Rotation3<Num<F, M>>:
    from_axis_angle(axis: &Unit<Vector<Num<F, M>, U3, S>>, angle: Num<F, M>) -> Rotation3<Num<F, M>> =
        about_axis(axis.clone_owned(), angle);
}

functions! {
    [F: Entry, M: Mode, A: Storage<Num<F, M>, U3>, B: Storage<Num<F, M>, U3>] [] UnitQuaternion<Num<F, M>>:
    rotation_between_axis(from: &Unit<Vector<Num<F, M>, U3, A>>, to: &Unit<Vector<Num<F, M>, U3, B>>)
        -> Option<UnitQuaternion<Num<F, M>>> = Turn::between([from.clone_owned(), to.clone_owned()], one(), |a, b, _| {
            UnitQuaternion::rotation_between_axis(Unit::from_ref_unchecked(a), Unit::from_ref_unchecked(b))
        });
}

functions! {
    [F: Entry, M: Mode] [] Rotation2<Num<F, M>>:
    from_matrix(matrix: &Matrix2<Num<F, M>>) -> Rotation2<Num<F, M>> = nearest(matrix, Rotation2::from_matrix);
}

functions! {
    [F: Entry, M: Mode] [] Matrix4<Num<F, M>>:
    new_rotation | from_scaled_axis (axis: Vector3<Num<F, M>>) -> Matrix4<Num<F, M>> =
        <Rotation3<_> as Turn<F, M>>::exp(axis).to_homogeneous();
    from_axis_angle(axis: &UnitVector3<Num<F, M>>, angle: Num<F, M>) -> Matrix4<Num<F, M>> =
        about_axis(**axis, angle).to_homogeneous();
}

methods! {
    [F: Entry, M: Mode] [] |quaternion: Quaternion<Num<F, M>>|
    exp() -> Self = quaternion_exp(quaternion);
}

methods! {
    [F: Entry, M: Mode] [] |turn: UnitQuaternion<Num<F, M>>|
    exp() -> Quaternion<Num<F, M>> = quaternion_exp(turn);
    ln() -> Quaternion<Num<F, M>> = Quaternion::from_imag(turn.log());
}

methods! {
    [F: Entry, M: Mode, D: Dim] [DefaultAllocator: Allocator<D>] |unit: Unit<OVector<Num<F, M>, D>>|
    slerp(other: &'a Self, t: Num<F, M>) -> Self = {
        let between = along_arc([unit.clone_owned(), other.clone_owned()], t, Num::default_epsilon());
        between.map_or_else(|| unit.clone(), Unit::new_unchecked)
    };
    try_slerp(other: &'a Self, t: Num<F, M>, epsilon: Num<F, M>) -> Option<Self> =
        along_arc([unit.clone_owned(), other.clone_owned()], t, epsilon).map(Unit::new_unchecked);
}

methods! {
    [F: Entry, M: Mode, D: Dim] [DefaultAllocator: Allocator<D>] |vector: OVector<Num<F, M>, D>|
    slerp(other: &'a Self, t: Num<F, M>) -> Self =
        along_arc([vector.normalize(), other.normalize()], t, Num::default_epsilon()).unwrap_or_else(|| vector.normalize());
}

#[cfg(feature = "std")]
methods! {
    [F: Entry, M: Mode, D: DimMin<D, Output = D>] [DefaultAllocator: Allocator<D, D> + Allocator<D>]
    |matrix: OMatrix<Num<F, M>, D, D>|
    exp() -> Self = super::mending::mended(frozen(matrix).exp(), super::spectra::exponential(matrix).as_slice());
}

#[cfg(feature = "std")]
methods! {
    [F: Entry, M: Mode, D: DimMin<D, Output = D>] [DefaultAllocator: Allocator<D, D> + Allocator<D>]
    |matrix: OMatrix<nalgebra::Complex<Num<F, M>>, D, D>|
    exp() -> Self = super::spectra::complex_exponential(matrix);
}

functions! {
    [F: Entry, M: Mode, D: DimSub<U1>] [DefaultAllocator: Allocator<D, D> + Allocator<D> + Allocator<DimDiff<D, U1>>]
    SymmetricEigen<Num<F, M>, D>:
    new(matrix: OMatrix<Num<F, M>, D, D>) -> SymmetricEigen<Num<F, M>, D> =
        eigen(&matrix, frozen(&matrix).symmetric_eigen());
    try_new(matrix: OMatrix<Num<F, M>, D, D>, epsilon: Num<F, M>, limit: usize) -> Option<SymmetricEigen<Num<F, M>, D>> =
        frozen(&matrix).try_symmetric_eigen(epsilon, limit).map(|exact| eigen(&matrix, exact));
}

methods! {
    [F: Entry, M: Mode, D: DimSub<U1>, S: Storage<Num<F, M>, D, D>]
    [DefaultAllocator: Allocator<D, D> + Allocator<D> + Allocator<DimDiff<D, U1>>]
    |matrix: Matrix<Num<F, M>, D, D, S>|
    symmetric_eigen() -> SymmetricEigen<Num<F, M>, D> = eigen(matrix, frozen(matrix).symmetric_eigen());
    symmetric_eigenvalues() -> OVector<Num<F, M>, D> = eigen(matrix, frozen(matrix).symmetric_eigen()).eigenvalues;
    try_symmetric_eigen(epsilon: Num<F, M>, limit: usize) -> Option<SymmetricEigen<Num<F, M>, D>> =
        frozen(matrix).try_symmetric_eigen(epsilon, limit).map(|exact| eigen(matrix, exact));
}

/// Singular value decompositions, with the bounds that `nalgebra` puts on them.
macro_rules! decomposing {
    ($kind:ident [$($generics:tt)*] [$($Allocator:tt)*] $($rows:tt)*) => {
        $kind! {
            [F: Entry, M: Mode, R: DimMin<C, Output: DimSub<U1>>, C: Dim $($generics)*]
            [DefaultAllocator: Allocator<R, C> + Allocator<R> + Allocator<C> + Allocator<DimMinimum<R, C>>
                + Allocator<DimMinimum<R, C>, C> + Allocator<R, DimMinimum<R, C>>
                + Allocator<DimDiff<DimMinimum<R, C>, U1>> $($Allocator)*]
            $($rows)*
        }
    };
}

const BOTH: &str = "both sets of vectors were asked for";

decomposing! {
    functions [] [] SVD<Num<F, M>, R, C>:
    new(matrix: OMatrix<Num<F, M>, R, C>, u: bool, v: bool) -> SVD<Num<F, M>, R, C> =
        singular(&matrix, [u, v], |values| Some(values.svd(true, true))).expect(BOTH);
    new_unordered(matrix: OMatrix<Num<F, M>, R, C>, u: bool, v: bool) -> SVD<Num<F, M>, R, C> =
        singular(&matrix, [u, v], |values| Some(values.svd_unordered(true, true))).expect(BOTH);
    try_new(matrix: OMatrix<Num<F, M>, R, C>, u: bool, v: bool, epsilon: Num<F, M>, limit: usize)
        -> Option<SVD<Num<F, M>, R, C>> = singular(&matrix, [u, v], |values| values.try_svd(true, true, epsilon, limit));
}

decomposing! {
    methods [, S: Storage<Num<F, M>, R, C>] [] |matrix: Matrix<Num<F, M>, R, C, S>|
    svd(u: bool, v: bool) -> SVD<Num<F, M>, R, C> =
        singular(matrix, [u, v], |values| Some(values.svd(true, true))).expect(BOTH);
    svd_unordered(u: bool, v: bool) -> SVD<Num<F, M>, R, C> =
        singular(matrix, [u, v], |values| Some(values.svd_unordered(true, true))).expect(BOTH);
    try_svd(u: bool, v: bool, epsilon: Num<F, M>, limit: usize) -> Option<SVD<Num<F, M>, R, C>> =
        singular(matrix, [u, v], |values| values.try_svd(true, true, epsilon, limit));
    try_svd_unordered(u: bool, v: bool, epsilon: Num<F, M>, limit: usize) -> Option<SVD<Num<F, M>, R, C>> =
        singular(matrix, [u, v], |values| values.try_svd_unordered(true, true, epsilon, limit));
    singular_values_unordered() -> OVector<Num<F, M>, DimMinimum<R, C>> =
        singular(matrix, [false; 2], |values| Some(values.svd_unordered(true, true))).expect(BOTH).singular_values;
    singular_values() -> OVector<Num<F, M>, DimMinimum<R, C>> =
        singular(matrix, [false; 2], |values| Some(values.svd(true, true))).expect(BOTH).singular_values;
}

decomposing! {
    methods [, S: Storage<Num<F, M>, R, C>] [+ Allocator<C, R>] |matrix: Matrix<Num<F, M>, R, C, S>|
    pseudo_inverse(epsilon: Num<F, M>) -> Result<OMatrix<Num<F, M>, C, R>, &'static str> =
        singular(matrix, [true; 2], |values| Some(values.svd_unordered(true, true))).expect(BOTH).pseudo_inverse(epsilon);
}

decomposing! {
    methods [, S: Storage<Num<F, M>, R, C>]
    [+ Allocator<R, R> + Allocator<DimMinimum<R, C>, R> + Allocator<DimMinimum<R, C>, DimMinimum<R, C>>]
    |matrix: Matrix<Num<F, M>, R, C, S>|
    polar() -> (OMatrix<Num<F, M>, R, R>, OMatrix<Num<F, M>, R, C>) =
        singular(matrix, [true; 2], |values| Some(values.svd_unordered(true, true))).and_then(|svd| svd.to_polar()).expect(BOTH);
    try_polar(epsilon: Num<F, M>, limit: usize) -> Option<(OMatrix<Num<F, M>, R, R>, OMatrix<Num<F, M>, R, C>)> =
        singular(matrix, [true; 2], |values| values.try_svd_unordered(true, true, epsilon, limit))?.to_polar();
}
