//! Which of `nalgebra`'s functions and methods are mended, and how. See Note [Diversions] and Note [Mending].
//!
//! A function's probe must choose before the entries' type is known, so each table has the bounds of its originals.

use nalgebra::allocator::Allocator;
use nalgebra::{
    Complex, ComplexField, DefaultAllocator, Dim, DimDiff, DimMin, DimMinimum, DimSub, Isometry, Isometry3,
    IsometryMatrix3, Matrix, Matrix2, Matrix3, Matrix4, OMatrix, OVector, Point3, Quaternion, RealField, Rotation2,
    Rotation3, SVD, SimdRealField, Similarity, Similarity3, SimilarityMatrix3, Storage, SymmetricEigen, U1, U3, Unit,
    UnitComplex, UnitQuaternion, UnitVector3, Vector, Vector3, one,
};

use super::mending::Mender;
use super::spectra::UNLIMITED;
use crate::interop::divert::tables::{functions, methods};

const AMBIGUOUS: &str = "Quaternion slerp: ambiguous configuration.";

/// What both forms of a rotation have, with the motions that hold each.
macro_rules! turns {
    ($($Turn:ident $Isometry:ident $Similarity:ident;)*) => {$(
        functions! {
            [T: SimdRealField<Element: SimdRealField>, S: Storage<T, U3>] [] $Turn<T>:
            new | from_scaled_axis (axis: Vector<T, U3, S>) -> $Turn<T> =
                Mender::<T, Caller>::exp(axis.into_owned(), $Turn::new);
        }
        functions! {
            [T: RealField, A: Storage<T, U3>, B: Storage<T, U3>] [] $Turn<T>:
            rotation_between(from: &Vector<T, U3, A>, to: &Vector<T, U3, B>) -> Option<$Turn<T>> =
                Mender::<T, Caller>::between(from, to, one(), $Turn::scaled_rotation_between);
            scaled_rotation_between(from: &Vector<T, U3, A>, to: &Vector<T, U3, B>, scale: T) -> Option<$Turn<T>> =
                Mender::<T, Caller>::between(from, to, scale, $Turn::scaled_rotation_between);
        }
        functions! {
            [T: SimdRealField<Element: SimdRealField>] [] $Isometry<T>:
            new(shift: Vector3<T>, axis: Vector3<T>) -> $Isometry<T> =
                Isometry::from_parts(shift.into(), Mender::<T, Caller>::exp(axis, $Turn::new));
            rotation(axis: Vector3<T>) -> $Isometry<T> =
                Isometry::from_parts(Vector3::zeros().into(), Mender::<T, Caller>::exp(axis, $Turn::new));
        }
        functions! {
            [T: SimdRealField<Element: SimdRealField>] [] $Similarity<T>:
            new(shift: Vector3<T>, axis: Vector3<T>, scaling: T) -> $Similarity<T> =
                Similarity::from_parts(shift.into(), Mender::<T, Caller>::exp(axis, $Turn::new), scaling);
        }
        methods! {
            [T: RealField] [] $Turn<T>:
            scaled_axis(&turn) -> Vector3<T> = Mender::<T, Caller>::log(turn, $Turn::scaled_axis);
            powf(&turn, exponent: T) -> $Turn<T> = Mender::<T, Caller>::power(turn, exponent, $Turn::powf);
            slerp(&turn, other: &$Turn<T>, t: T) -> $Turn<T> =
                Mender::<T, Caller>::interpolated([turn, other], t, |a, b, t| Some(a.slerp(b, t))).expect(AMBIGUOUS);
            try_slerp(&turn, other: &$Turn<T>, t: T, epsilon: T) -> Option<$Turn<T>> =
                Mender::<T, Caller>::interpolated([turn, other], t, |a, b, t| a.try_slerp(b, t, epsilon));
        }
        methods! {
            [T: RealField] [] $Isometry<T>:
            lerp_slerp(&motion, other: &$Isometry<T>, t: T) -> $Isometry<T> =
                Mender::<T, Caller>::blended([motion, other], t, |a, b, t| Some(a.slerp(b, t))).expect(AMBIGUOUS);
            try_lerp_slerp(&motion, other: &$Isometry<T>, t: T, epsilon: T) -> Option<$Isometry<T>> =
                Mender::<T, Caller>::blended([motion, other], t, |a, b, t| a.try_slerp(b, t, epsilon));
        }
    )*};
}
turns! {
    Rotation3 IsometryMatrix3 SimilarityMatrix3;
    UnitQuaternion Isometry3 Similarity3;
}

/// The rotation that is nearest to a matrix, which each form finds as a `$Rotation`.
macro_rules! nearest {
    ($($Turn:ident $Rotation:ident $Matrix:ident;)*) => {$(
        functions! {
            [T: RealField] [] $Turn<T>:
            from_matrix(matrix: &$Matrix<T>) -> $Turn<T> =
                Mender::<T, Caller>::nearest(matrix, $Rotation::from_matrix).into();
            from_matrix_eps(matrix: &$Matrix<T>, epsilon: T, limit: usize, guess: $Turn<T>) -> $Turn<T> = {
                let own = |matrix: &_| $Rotation::from_matrix_eps(matrix, epsilon.clone(), limit, guess.clone().into());
                Mender::<T, Caller>::nearest(matrix, own).into()
            };
        }
    )*};
}
nearest! {
    Rotation2 Rotation2 Matrix2;
    UnitComplex Rotation2 Matrix2;
    Rotation3 Rotation3 Matrix3;
    UnitQuaternion Rotation3 Matrix3;
}

functions! {
    [T: SimdRealField<Element: SimdRealField>, S: Storage<T, U3>] [] Rotation3<T>:
    from_axis_angle(axis: &Unit<Vector<T, U3, S>>, angle: T) -> Rotation3<T> =
        Mender::<T, Caller>::about_axis(axis.clone_owned(), angle, Rotation3::from_axis_angle);
}

functions! {
    [T: SimdRealField<Element: SimdRealField>, S: Storage<T, U3>] [] UnitQuaternion<T>:
    new_eps | from_scaled_axis_eps (axis: Vector<T, U3, S>, epsilon: T) -> UnitQuaternion<T> =
        Mender::<T, Caller>::exp(axis.into_owned(), |axis| UnitQuaternion::new_eps(axis, epsilon));
}

functions! {
    [T: RealField, A: Storage<T, U3>, B: Storage<T, U3>] [] UnitQuaternion<T>:
    rotation_between_axis(from: &Unit<Vector<T, U3, A>>, to: &Unit<Vector<T, U3, B>>) -> Option<UnitQuaternion<T>> =
        Mender::<T, Caller>::between(from, to, one(), between_axes);
    scaled_rotation_between_axis(from: &Unit<Vector<T, U3, A>>, to: &Unit<Vector<T, U3, B>>, scale: T)
        -> Option<UnitQuaternion<T>> =
        Mender::<T, Caller>::between(from, to, scale, between_axes);
}

fn between_axes<T: RealField>(from: &Vector3<T>, to: &Vector3<T>, scale: T) -> Option<UnitQuaternion<T>> {
    UnitQuaternion::scaled_rotation_between_axis(Unit::from_ref_unchecked(from), Unit::from_ref_unchecked(to), scale)
}

functions! {
    [T: RealField] [] Matrix4<T>:
    new_rotation | from_scaled_axis (axis: Vector3<T>) -> Matrix4<T> =
        Mender::<T, Caller>::exp(axis, Rotation3::new).to_homogeneous();
    new_rotation_wrt_point(axis: Vector3<T>, centre: Point3<T>) -> Matrix4<T> =
        Isometry::rotation_wrt_point(Mender::<T, Caller>::exp(axis, Rotation3::new), centre).to_homogeneous();
    from_axis_angle(axis: &UnitVector3<T>, angle: T) -> Matrix4<T> =
        Mender::<T, Caller>::about_axis(axis.clone_owned(), angle, Rotation3::from_axis_angle).to_homogeneous();
}

methods! {
    [T: SimdRealField<Element: SimdRealField>] [] Quaternion<T>:
    exp(&quaternion) -> Quaternion<T> = Mender::<T, Caller>::quaternion_exp(quaternion, Quaternion::exp);
    exp_eps(&quaternion, epsilon: T) -> Quaternion<T> =
        Mender::<T, Caller>::quaternion_exp(quaternion, |quaternion| quaternion.exp_eps(epsilon));
}

methods! {
    [T: SimdRealField<Element: SimdRealField>] [] UnitQuaternion<T>:
    exp(&turn) -> Quaternion<T> = Mender::<T, Caller>::quaternion_exp(turn, Quaternion::exp);
}

methods! {
    [T: RealField] [] UnitQuaternion<T>:
    ln(&turn) -> Quaternion<T> = Quaternion::from_imag(Mender::<T, Caller>::log(turn, UnitQuaternion::scaled_axis));
}

methods! {
    [T: RealField, D: Dim, S: Storage<T, D>] [DefaultAllocator: Allocator<D>] Unit<Vector<T, D, S>>,
    with [B: Storage<T, D>] []:
    slerp(&unit, other: &Unit<Vector<T, D, B>>, t: T) -> Unit<OVector<T, D>> =
        Mender::<T, Caller>::along_arc([unit.clone_owned(), other.clone_owned()], t, T::default_epsilon())
            .unwrap_or_else(|| Unit::new_unchecked(unit.clone_owned()));
    try_slerp(&unit, other: &Unit<Vector<T, D, B>>, t: T, epsilon: T) -> Option<Unit<OVector<T, D>>> =
        Mender::<T, Caller>::along_arc([unit.clone_owned(), other.clone_owned()], t, epsilon);
}

methods! {
    [T: RealField, D: Dim, S: Storage<T, D>] [DefaultAllocator: Allocator<D>] Vector<T, D, S>,
    with [B: Storage<T, D>] []:
    slerp(&vector, other: &Vector<T, D, B>, t: T) -> OVector<T, D> =
        Mender::<T, Caller>::along_arc([vector.normalize(), other.normalize()], t, T::default_epsilon())
            .map_or_else(|| vector.normalize(), Unit::into_inner);
}

#[cfg(feature = "std")]
methods! {
    [T: ComplexField, D: DimMin<D, Output = D>] [DefaultAllocator: Allocator<D, D> + Allocator<D>] OMatrix<T, D, D>:
    exp(&matrix) -> OMatrix<T, D, D> = Mender::<T, Caller>::exponential(matrix);
}

functions! {
    [T: ComplexField, D: DimSub<U1>] [DefaultAllocator: Allocator<D, D> + Allocator<D> + Allocator<DimDiff<D, U1>>]
    SymmetricEigen<T, D>:
    new(matrix: OMatrix<T, D, D>) -> SymmetricEigen<T, D> = Mender::<T, Caller>::symmetric_eigen(&matrix);
    try_new(matrix: OMatrix<T, D, D>, epsilon: T::RealField, limit: usize) -> Option<SymmetricEigen<T, D>> =
        Mender::<T, Caller>::eigen(&matrix, |values| values.try_symmetric_eigen(epsilon, limit));
}

methods! {
    [T: ComplexField, D: DimSub<U1>, S: Storage<T, D, D>]
    [DefaultAllocator: Allocator<D, D> + Allocator<D> + Allocator<DimDiff<D, U1>>] Matrix<T, D, D, S>:
    symmetric_eigen(matrix) -> SymmetricEigen<T, D> = Mender::<T, Caller>::symmetric_eigen(matrix);
    try_symmetric_eigen(matrix, epsilon: T::RealField, limit: usize) -> Option<SymmetricEigen<T, D>> =
        Mender::<T, Caller>::eigen(matrix, |values| values.try_symmetric_eigen(epsilon, limit));
    symmetric_eigenvalues(&matrix) -> OVector<T::RealField, D> = match Mender::<T, Caller>::is_active(matrix) {
        true => Mender::<T, Caller>::symmetric_eigen(matrix).eigenvalues,
        false => matrix.symmetric_eigenvalues(),
    };
}

/// The eigenvalues of any square matrix, with the bounds that `nalgebra` puts on them.
macro_rules! reducing {
    ($Field:ident $($rows:tt)*) => {
        methods! {
            [T: $Field, D: DimSub<U1>, S: Storage<T, D, D>]
            [DefaultAllocator: Allocator<D, DimDiff<D, U1>> + Allocator<DimDiff<D, U1>> + Allocator<D, D>
                + Allocator<D>]
            Matrix<T, D, D, S>: $($rows)*
        }
    };
}

// Those of a 2 × 2 matrix come from a closed form, in an order of their own.
reducing! {
    ComplexField eigenvalues(&matrix) -> Option<OVector<T, D>> =
        match Mender::<T, Caller>::is_active(matrix) && matrix.nrows() != 2 {
            true => Mender::<T, Caller>::frozen(matrix)
                .eigenvalues()
                .map(|exact| Mender::mended(exact, &Mender::<T, Caller>::spectrum(matrix))),
            false => matrix.eigenvalues(),
        };
}

reducing! {
    RealField complex_eigenvalues(&matrix) -> OVector<Complex<T>, D> = match Mender::<T, Caller>::is_active(matrix) {
        true => Mender::mended(
            Mender::<T, Caller>::frozen(matrix).complex_eigenvalues(),
            &Mender::<T, Caller>::spectrum(matrix),
        ),
        false => matrix.complex_eigenvalues(),
    };
}

/// Singular value decompositions, with the bounds that `nalgebra` puts on them.
macro_rules! decomposing {
    ($kind:ident [$($generics:tt)*] [$($Allocator:tt)*] $($rows:tt)*) => {
        $kind! {
            [T: ComplexField, R: DimMin<C, Output: DimSub<U1>>, C: Dim $($generics)*]
            [DefaultAllocator: Allocator<R, C> + Allocator<R> + Allocator<C> + Allocator<DimMinimum<R, C>>
                + Allocator<DimMinimum<R, C>, C> + Allocator<R, DimMinimum<R, C>>
                + Allocator<DimDiff<DimMinimum<R, C>, U1>> $($Allocator)*]
            $($rows)*
        }
    };
}

/// The mended form of a method that takes the two flags first, and then the rest of these arguments.
macro_rules! singular {
    ($matrix:ident.$method:ident($u:expr, $v:expr)) => {
        Mender::<T, Caller>::singular(&$matrix, [$u, $v], |values, u, v| Some(values.$method(u, v))).expect(UNLIMITED)
    };
    ($matrix:ident.$method:ident($u:expr, $v:expr, $($rest:expr),*)) => {
        Mender::<T, Caller>::singular(&$matrix, [$u, $v], |values, u, v| values.$method(u, v, $($rest),*))
    };
}

decomposing! {
    functions [] [] SVD<T, R, C>:
    new(matrix: OMatrix<T, R, C>, u: bool, v: bool) -> SVD<T, R, C> = singular!(matrix.svd(u, v));
    new_unordered(matrix: OMatrix<T, R, C>, u: bool, v: bool) -> SVD<T, R, C> = singular!(matrix.svd_unordered(u, v));
    try_new(matrix: OMatrix<T, R, C>, u: bool, v: bool, epsilon: T::RealField, limit: usize) -> Option<SVD<T, R, C>> =
        singular!(matrix.try_svd(u, v, epsilon, limit));
    try_new_unordered(matrix: OMatrix<T, R, C>, u: bool, v: bool, epsilon: T::RealField, limit: usize)
        -> Option<SVD<T, R, C>> = singular!(matrix.try_svd_unordered(u, v, epsilon, limit));
}

decomposing! {
    methods [, S: Storage<T, R, C>] [] Matrix<T, R, C, S>:
    svd(matrix, u: bool, v: bool) -> SVD<T, R, C> = singular!(matrix.svd(u, v));
    svd_unordered(matrix, u: bool, v: bool) -> SVD<T, R, C> = singular!(matrix.svd_unordered(u, v));
    try_svd(matrix, u: bool, v: bool, epsilon: T::RealField, limit: usize) -> Option<SVD<T, R, C>> =
        singular!(matrix.try_svd(u, v, epsilon, limit));
    try_svd_unordered(matrix, u: bool, v: bool, epsilon: T::RealField, limit: usize) -> Option<SVD<T, R, C>> =
        singular!(matrix.try_svd_unordered(u, v, epsilon, limit));
    singular_values(&matrix) -> OVector<T::RealField, DimMinimum<R, C>> =
        singular!(matrix.svd(false, false)).singular_values;
    singular_values_unordered(&matrix) -> OVector<T::RealField, DimMinimum<R, C>> =
        singular!(matrix.svd_unordered(false, false)).singular_values;
}

decomposing! {
    methods [, S: Storage<T, R, C>] [+ Allocator<C, R>] Matrix<T, R, C, S>:
    pseudo_inverse(matrix, epsilon: T::RealField) -> Result<OMatrix<T, C, R>, &'static str> =
        singular!(matrix.svd_unordered(true, true)).pseudo_inverse(epsilon);
}

decomposing! {
    methods [, S: Storage<T, R, C>]
    [+ Allocator<R, R> + Allocator<DimMinimum<R, C>, R> + Allocator<DimMinimum<R, C>, DimMinimum<R, C>>]
    Matrix<T, R, C, S>:
    polar(matrix) -> (OMatrix<T, R, R>, OMatrix<T, R, C>) =
        singular!(matrix.svd_unordered(true, true)).to_polar().expect("both sets of vectors were asked for");
    try_polar(matrix, epsilon: T::RealField, limit: usize) -> Option<(OMatrix<T, R, R>, OMatrix<T, R, C>)> =
        singular!(matrix.try_svd_unordered(true, true, epsilon, limit))?.to_polar();
}
