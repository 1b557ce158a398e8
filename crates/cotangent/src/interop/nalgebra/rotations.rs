//! Rotations near the zero angle, where they have no axis. See Note [Mending].
//!
//! Each rule is given `nalgebra`'s function as `own`, and is that function unless the angle is small.

use nalgebra::allocator::Allocator;
use nalgebra::{
    DefaultAllocator, Dim, Isometry, Matrix3, OVector, Quaternion, RealField, Rotation, Rotation3, SMatrix, Scalar,
    Storage, U3, Unit, UnitQuaternion, UnitVector3, Vector, Vector3, convert,
};

use super::mending::{Mender, Number, values};
use super::series::{arctangent_ratio, cosine, is_small, sine_ratio};
use crate::scalar::{Mode, constant};

/// A rotation in space, in either of its forms. Formulas are in quaternions.
pub trait Turn<T> {
    fn frozen<M: Mode>(&self) -> Self;
    fn numbers<M: Mode>(&self) -> UnitQuaternion<Number<M>>;
    fn mended<M: Mode>(self, smooth: UnitQuaternion<Number<M>>) -> Self;
}

impl<T: Scalar> Turn<T> for Rotation3<T> {
    fn frozen<M: Mode>(&self) -> Self {
        Self::from_matrix_unchecked(Mender::<T, M>::frozen(self.matrix()))
    }

    fn numbers<M: Mode>(&self) -> UnitQuaternion<Number<M>> {
        Rotation3::from_matrix_unchecked(Mender::<T, M>::numbers(self.matrix())).into()
    }

    fn mended<M: Mode>(self, smooth: UnitQuaternion<Number<M>>) -> Self {
        Self::from_matrix_unchecked(Mender::mended(self.into_inner(), Matrix3::from(smooth).as_slice()))
    }
}

impl<T: Scalar> Turn<T> for UnitQuaternion<T> {
    fn frozen<M: Mode>(&self) -> Self {
        Self::new_unchecked(Mender::<T, M>::frozen(&self.coords).into())
    }

    fn numbers<M: Mode>(&self) -> UnitQuaternion<Number<M>> {
        Unit::new_unchecked(Mender::<T, M>::numbers(&self.coords).into())
    }

    fn mended<M: Mode>(self, smooth: UnitQuaternion<Number<M>>) -> Self {
        Self::new_unchecked(Mender::mended(self.into_inner().coords, smooth.coords.as_slice()).into())
    }
}

impl<T: Scalar, M: Mode> Mender<T, M> {
    /// `new` and `from_scaled_axis`.
    pub fn exp<R: Turn<T>>(scaled_axis: Vector3<T>, own: impl FnOnce(Vector3<T>) -> R) -> R {
        let numbers = Self::numbers(&scaled_axis);
        match is_short(&numbers) {
            true => own(Self::frozen(&scaled_axis)).mended::<M>(exp(numbers)),
            false => own(scaled_axis),
        }
    }

    /// `scaled_axis`.
    pub fn log<R: Turn<T>>(turn: &R, own: impl FnOnce(&R) -> Vector3<T>) -> Vector3<T> {
        match Self::small_log(turn) {
            Some(log) => Self::mended(own(&turn.frozen::<M>()), log.as_slice()),
            None => own(turn),
        }
    }

    /// `powf`.
    pub fn power<R: Turn<T>>(turn: &R, exponent: T, own: impl FnOnce(&R, T) -> R) -> R {
        let Some(log) = Self::small_log(turn) else { return own(turn, exponent) };
        let smooth = exp(log * Self::number::<Number<M>>(&exponent));
        own(&turn.frozen::<M>(), Self::still(exponent)).mended(smooth)
    }

    /// The scaled axis, if the angle is small.
    fn small_log(turn: &impl Turn<T>) -> Option<Vector3<Number<M>>> {
        let half_tangent = |unit: UnitQuaternion<Number<M>>| unit.imag() / unit.w;
        is_short(&half_tangent(turn.frozen::<M>().numbers()))
            .then(|| arctangent(half_tangent(turn.numbers())) * constant(2.0))
    }

    /// `scaled_rotation_between`.
    pub fn between<R: Turn<T>>(
        from: &Vector<T, U3, impl Storage<T, U3>>,
        to: &Vector<T, U3, impl Storage<T, U3>>,
        scale: T,
        own: impl FnOnce(&Vector3<T>, &Vector3<T>, T) -> Option<R>,
    ) -> Option<R> {
        let ends = [from.clone_owned(), to.clone_owned()];
        let [from, to] = ends.each_ref().map(Self::numbers::<Number<M>, _, _>);
        let [a, b] = [&from, &to].map(values);
        if !(a.dot(&b) > 0.0 && is_small((a.cross(&b) / a.dot(&b)).norm_squared())) {
            return own(&ends[0], &ends[1], scale);
        }
        let smooth = exp(arctangent(from.cross(&to) / from.dot(&to)) * Self::number::<Number<M>>(&scale));
        Some(own(&Self::frozen(&ends[0]), &Self::frozen(&ends[1]), Self::still(scale))?.mended(smooth))
    }

    /// `Quaternion::exp`.
    pub fn quaternion_exp(
        quaternion: &Quaternion<T>,
        own: impl FnOnce(&Quaternion<T>) -> Quaternion<T>,
    ) -> Quaternion<T> {
        let numbers = Quaternion::<Number<M>>::from(Self::numbers(&quaternion.coords));
        if !is_short(&numbers.imag()) {
            return own(quaternion);
        }
        let smooth = small_exp(numbers.imag()) * numbers.w.exp();
        Self::mended(own(&Self::frozen(&quaternion.coords).into()).coords, smooth.coords.as_slice()).into()
    }

    /// `Rotation3::from_axis_angle`.
    pub fn about_axis(
        axis: Vector3<T>,
        angle: T,
        own: impl FnOnce(&UnitVector3<T>, T) -> Rotation3<T>,
    ) -> Rotation3<T> {
        let (direction, turn) = (Self::numbers::<Number<M>, _, _>(&axis), Self::number::<Number<M>>(&angle));
        if turn.value != 0.0 {
            return own(&Unit::new_unchecked(axis), angle);
        }
        let (along, (sin, cos)) = (direction * direction.transpose(), turn.sin_cos());
        let smooth = along + (Matrix3::identity() - along) * cos + direction.cross_matrix() * sin;
        let exact = own(&Unit::new_unchecked(axis), Self::still(angle));
        Rotation3::from_matrix_unchecked(Self::mended(exact.into_inner(), smooth.as_slice()))
    }

    /// `from_matrix`, whose iteration takes no step if it starts at the answer.
    pub fn nearest<const D: usize>(
        matrix: &SMatrix<T, D, D>,
        own: impl Fn(&SMatrix<T, D, D>) -> Rotation<T, D>,
    ) -> Rotation<T, D> {
        /// Further than this from the nearest orthogonal matrix, that is a reflection, or the iteration was cut short.
        const REACHED: f64 = 1e-3;
        if Self::is_active(matrix)
            && let Some(smooth) = orthogonalised::<Number<M>, D>(Self::numbers(matrix), M::ORDER)
            && let exact = own(&Self::frozen(matrix)).into_inner()
            && (values(&smooth) - values::<M, _, _>(&Self::numbers(&exact))).norm() < REACHED
        {
            return Rotation::from_matrix_unchecked(Self::mended(exact, smooth.as_slice()));
        }
        own(matrix)
    }
}

impl<T: RealField, M: Mode> Mender<T, M> {
    /// `try_slerp` of unit vectors.
    pub fn along_arc<D: Dim>([from, to]: [OVector<T, D>; 2], t: T, epsilon: T) -> Option<Unit<OVector<T, D>>>
    where
        DefaultAllocator: Allocator<D>,
    {
        let unit = Unit::<OVector<T, D>>::new_unchecked;
        let own = |from, to, t| unit(from).try_slerp(&unit(to), t, epsilon);
        let [a, b] = [&from, &to].map(Self::numbers::<Number<M>, _, _>);
        if !is_short_arc(values(&a).dot(&values(&b))) {
            return own(from, to, t);
        }
        let smooth = along_short_arc([a, b], Self::number(&t));
        let exact = own(Self::frozen(&from), Self::frozen(&to), Self::still(t))?;
        Some(unit(Self::mended(exact.into_inner(), smooth.as_slice())))
    }

    /// `try_slerp` of rotations.
    pub fn interpolated<R: Turn<T>>(ends: [&R; 2], t: T, own: impl FnOnce(&R, &R, T) -> Option<R>) -> Option<R> {
        let frozen = ends.map(Turn::frozen::<M>);
        let [a, b] = frozen.each_ref().map(|end| values(&end.numbers::<M>().coords));
        if !is_short_arc(a.dot(&b).abs()) {
            return own(ends[0], ends[1], t);
        }
        let [from, to] = ends.map(|end| end.numbers::<M>().coords);
        let smooth = along_short_arc([from, if a.dot(&b) < 0.0 { -to } else { to }], Self::number(&t));
        Some(own(&frozen[0], &frozen[1], Self::still(t))?.mended(Unit::new_unchecked(smooth.into())))
    }

    /// `try_lerp_slerp`, where `own` is the rotation's `try_slerp`.
    pub fn blended<R: Turn<T>>(
        [from, to]: [&Isometry<T, R, 3>; 2],
        t: T,
        own: impl FnOnce(&R, &R, T) -> Option<R>,
    ) -> Option<Isometry<T, R, 3>> {
        let translation = from.translation.vector.lerp(&to.translation.vector, t.clone()).into();
        Self::interpolated([&from.rotation, &to.rotation], t, own).map(|rotation| Isometry { rotation, translation })
    }
}

fn is_short<M: Mode>(vector: &Vector3<Number<M>>) -> bool {
    is_small(values(vector).norm_squared())
}

/// The rotation by a scaled axis of any length.
fn exp<M: Mode>(scaled_axis: Vector3<Number<M>>) -> UnitQuaternion<Number<M>> {
    match is_short(&scaled_axis) {
        true => Unit::new_unchecked(small_exp(scaled_axis * constant(0.5))),
        false => UnitQuaternion::new(scaled_axis),
    }
}

/// The exponential of a short imaginary quaternion.
fn small_exp<M: Mode>(vector: Vector3<Number<M>>) -> Quaternion<Number<M>> {
    let square = vector.norm_squared();
    Quaternion::from_parts(cosine(square), vector * sine_ratio(square))
}

/// A short vector, with the arctangent of its length for a length.
fn arctangent<M: Mode>(vector: Vector3<Number<M>>) -> Vector3<Number<M>> {
    vector * arctangent_ratio(vector.norm_squared())
}

fn is_short_arc(cos: f64) -> bool {
    cos > 0.0 && is_small((cos * cos).recip() - 1.0)
}

fn along_short_arc<M: Mode, D: Dim>([from, to]: [OVector<Number<M>, D>; 2], t: Number<M>) -> OVector<Number<M>, D>
where
    DefaultAllocator: Allocator<D>,
{
    let tangent_squared = from.dot(&to).powi(-2) - 1.0;
    let square = tangent_squared * arctangent_ratio(tangent_squared).powi(2);
    let weight = |t: Number<M>| t * sine_ratio(t * t * square) / sine_ratio(square);
    from * weight(1.0 - t) + to * weight(t)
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
