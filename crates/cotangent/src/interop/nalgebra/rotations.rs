//! Rotations in space near the zero angle, where they have no axis. See Note [Mending].

use nalgebra::allocator::Allocator;
use nalgebra::{
    DefaultAllocator, Dim, Isometry, Matrix3, OVector, Quaternion, RealField, Rotation, Rotation3, SMatrix, Unit,
    UnitQuaternion, UnitVector3, Vector3, convert,
};

use super::mending::{Entry, frozen, mended};
use super::series::{arctangent_ratio, cosine, is_small, sine_ratio};
use crate::scalar::{Mode, Num, constant};

/// A rotation in space, in either of its forms. The required methods are `nalgebra`'s own.
pub trait Turn<F: Entry, M: Mode>: Copy + From<UnitQuaternion<Num<F, M>>> + Into<UnitQuaternion<Num<F, M>>> {
    fn frozen(self) -> Self;
    fn mended(self, smooth: Self) -> Self;

    fn own_exp(scaled_axis: Vector3<Num<F, M>>) -> Self;
    fn own_log(self) -> Vector3<Num<F, M>>;
    fn own_power(self, exponent: Num<F, M>) -> Self;

    /// `new` and `from_scaled_axis`.
    fn exp(scaled_axis: Vector3<Num<F, M>>) -> Self {
        if !is_small(frozen(&scaled_axis).norm_squared()) {
            return Self::own_exp(scaled_axis);
        }
        let smooth = UnitQuaternion::new_unchecked(small_exp(scaled_axis * constant(F::narrow(0.5))));
        Self::own_exp(frozen(&scaled_axis)).mended(smooth.into())
    }

    /// `scaled_axis`.
    fn log(self) -> Vector3<Num<F, M>> {
        match small_log(self) {
            Some(smooth) => mended(self.frozen().own_log(), smooth.as_slice()),
            None => self.own_log(),
        }
    }

    /// `powf`.
    fn power(self, exponent: Num<F, M>) -> Self {
        match small_log(self) {
            Some(log) => self.frozen().own_power(constant(exponent.value)).mended(Self::exp(log * exponent)),
            None => self.own_power(exponent),
        }
    }

    /// `scaled_rotation_between`, which is `own`.
    fn between(
        [from, to]: [Vector3<Num<F, M>>; 2],
        scale: Num<F, M>,
        own: impl Fn(&Vector3<Num<F, M>>, &Vector3<Num<F, M>>, Num<F, M>) -> Option<Self>,
    ) -> Option<Self> {
        let [a, b] = [&from, &to].map(frozen);
        if !(a.dot(&b).value > F::ZERO && is_small((a.cross(&b) / a.dot(&b)).norm_squared())) {
            return own(&from, &to, scale);
        }
        let smooth = Self::exp(arctangent(from.cross(&to) / from.dot(&to)) * scale);
        own(&a, &b, constant(scale.value)).map(|exact| exact.mended(smooth))
    }
}

macro_rules! turns {
    ($($Turn:ident: |$this:ident| $entries:expr, $of:expr;)*) => {$(
        impl<F: Entry, M: Mode> Turn<F, M> for $Turn<Num<F, M>> {
            fn frozen(self) -> Self {
                let $this = self;
                $of(frozen(&$entries))
            }

            fn mended(self, smooth: Self) -> Self {
                let [exact, smooth] = [self, smooth].map(|$this| $entries);
                $of(mended(exact, smooth.as_slice()))
            }

            fn own_exp(scaled_axis: Vector3<Num<F, M>>) -> Self {
                Self::new(scaled_axis)
            }

            fn own_log(self) -> Vector3<Num<F, M>> {
                self.scaled_axis()
            }

            fn own_power(self, exponent: Num<F, M>) -> Self {
                self.powf(exponent)
            }
        }
    )*};
}
turns! {
    Rotation3: |rotation| rotation.into_inner(), Self::from_matrix_unchecked;
    UnitQuaternion: |unit| unit.coords, (|coords| Self::new_unchecked(Quaternion { coords }));
}

/// The exponential of a short imaginary quaternion.
fn small_exp<F: Entry, M: Mode>(vector: Vector3<Num<F, M>>) -> Quaternion<Num<F, M>> {
    let square = vector.norm_squared();
    Quaternion::from_parts(cosine(square), vector * sine_ratio(square))
}

/// A short vector, with the arctangent of its length for a length.
fn arctangent<F: Entry, M: Mode>(vector: Vector3<Num<F, M>>) -> Vector3<Num<F, M>> {
    vector * arctangent_ratio(vector.norm_squared())
}

/// The scaled axis, if the angle is small.
fn small_log<F: Entry, M: Mode>(turn: impl Turn<F, M>) -> Option<Vector3<Num<F, M>>> {
    let half_tangent = |unit: UnitQuaternion<Num<F, M>>| unit.imag() / unit.w;
    is_small(half_tangent(turn.frozen().into()).norm_squared())
        .then(|| arctangent(half_tangent(turn.into())) * constant(F::narrow(2.0)))
}

/// `Quaternion::exp`.
pub fn quaternion_exp<F: Entry, M: Mode>(quaternion: &Quaternion<Num<F, M>>) -> Quaternion<Num<F, M>> {
    let still = Quaternion::from(frozen(&quaternion.coords));
    if !is_small(still.imag().norm_squared()) {
        return quaternion.exp();
    }
    let smooth = small_exp(quaternion.imag()) * quaternion.w.exp();
    mended(still.exp().coords, smooth.coords.as_slice()).into()
}

/// `Rotation3::from_axis_angle`.
pub fn about_axis<F: Entry, M: Mode>(axis: Vector3<Num<F, M>>, angle: Num<F, M>) -> Rotation3<Num<F, M>> {
    if angle.value != F::ZERO {
        return Rotation3::from_axis_angle(&UnitVector3::new_unchecked(axis), angle);
    }
    let (along, (sin, cos)) = (axis * axis.transpose(), angle.sin_cos());
    let smooth = along + (Matrix3::identity() - along) * cos + axis.cross_matrix() * sin;
    Rotation3::from_matrix_unchecked(mended(Matrix3::identity(), smooth.as_slice()))
}

/// `try_slerp` of unit vectors.
pub fn along_arc<F: Entry, M: Mode, D: Dim>(
    [from, to]: [OVector<Num<F, M>, D>; 2],
    t: Num<F, M>,
    epsilon: Num<F, M>,
) -> Option<OVector<Num<F, M>, D>>
where
    DefaultAllocator: Allocator<D>,
{
    let unit = Unit::<OVector<Num<F, M>, D>>::new_unchecked;
    let own = |from, to, t| unit(from).try_slerp(&unit(to), t, epsilon);
    let cos = from.dot(&to);
    let tangent_squared = |cos: Num<F, M>| cos.powi(-2) - F::ONE;
    if !(cos.value > F::ZERO && is_small(tangent_squared(constant(cos.value)))) {
        return own(from, to, t).map(Unit::into_inner);
    }
    let exact = own(frozen(&from), frozen(&to), constant(t.value))?;
    let square = tangent_squared(cos) * arctangent_ratio(tangent_squared(cos)).powi(2);
    let weight = |t: Num<F, M>| t * sine_ratio(t * t * square) / sine_ratio(square);
    Some(mended(exact.into_inner(), (from * weight(-t + F::ONE) + to * weight(t)).as_slice()))
}

/// `try_slerp` of rotations.
pub fn interpolated<F: Entry, M: Mode, T: Turn<F, M>>(ends: [T; 2], t: Num<F, M>, epsilon: Num<F, M>) -> Option<T> {
    let [from, to] = ends.map(|end| end.into().coords);
    let to = if frozen(&from).dot(&frozen(&to)).value < F::ZERO { -to } else { to };
    along_arc([from, to], t, epsilon).map(|coords| UnitQuaternion::new_unchecked(coords.into()).into())
}

/// `try_lerp_slerp`.
pub fn blended<F: Entry, M: Mode, T: Turn<F, M>>(
    [from, to]: [Isometry<Num<F, M>, T, 3>; 2],
    t: Num<F, M>,
    epsilon: Num<F, M>,
) -> Option<Isometry<Num<F, M>, T, 3>> {
    let translation = from.translation.vector.lerp(&to.translation.vector, t).into();
    interpolated([from.rotation, to.rotation], t, epsilon).map(|rotation| Isometry { rotation, translation })
}

/// The nearest orthogonal matrix, by Newton's iteration. Each step after the values settle corrects one more `order`.
pub fn orthogonalised<T: RealField + Copy, const D: usize>(
    mut matrix: SMatrix<T, D, D>,
    order: usize,
) -> Option<SMatrix<T, D, D>> {
    let mut settled = 0;
    for _ in 0..100 {
        let step = (matrix.try_inverse()?.transpose() - matrix) * convert::<_, T>(0.5);
        matrix += step;
        settled += usize::from(step.norm_squared() < T::default_epsilon());
        if settled > order {
            return Some(matrix);
        }
    }
    None
}

/// `from_matrix`, which is `own`. Its iteration takes no step if it starts at the answer.
pub fn nearest<F: Entry, M: Mode, const D: usize>(
    matrix: &SMatrix<Num<F, M>, D, D>,
    own: impl Fn(&SMatrix<Num<F, M>, D, D>) -> Rotation<Num<F, M>, D>,
) -> Rotation<Num<F, M>, D> {
    let exact = own(&frozen(matrix)).into_inner();
    // The nearest orthogonal matrix may be a reflection, which is at least 2 away from any rotation.
    match orthogonalised(*matrix, M::ORDER).filter(|smooth| (frozen(smooth) - exact).norm().value < F::ONE) {
        Some(smooth) => Rotation::from_matrix_unchecked(mended(exact, smooth.as_slice())),
        None => own(matrix),
    }
}
