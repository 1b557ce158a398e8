//! Rotations at and near the zero angle.

use cotangent::{derivative, differentiable, gradient, jacobian};
use nalgebra::{DMatrix, Matrix3, Rotation3, UnitQuaternion, Vector3, vector};

use crate::{assert_near, assert_two_orders};

#[differentiable]
mod turning {
    use nalgebra::{
        Isometry3, IsometryMatrix3, Matrix2, Matrix3, Matrix4, Point3, Quaternion, RealField, Rotation3, SimdRealField,
        Similarity3, Unit, UnitComplex, UnitQuaternion, Vector3,
    };

    type Pose = Isometry3<f64>;

    fn score(v: Vector3<f64>) -> f64 {
        v.x + 2.0 * v.y * v.y - v.z * v.x
    }

    fn turned<T: SimdRealField<Element: SimdRealField>>(w: Vector3<T>) -> UnitQuaternion<T> {
        UnitQuaternion::new(w)
    }

    fn residual<T: RealField>(w: &Vector3<T>, measured: &Rotation3<T>) -> Vector3<T> {
        (Rotation3::new(w.clone()) * measured).scaled_axis()
    }

    pub fn constructors(x: &[f64]) -> f64 {
        let (w, p) = (Vector3::from_row_slice(x), Point3::new(1.0, 0.5, -0.7));
        let images = [
            Rotation3::new(w) * p,
            UnitQuaternion::from_scaled_axis(w.fixed_rows::<3>(0) * 0.5) * p,
            Pose::new(w, w) * p,
            IsometryMatrix3::rotation(w) * p,
            Similarity3::new(w, -w, 2.0) * p,
            Matrix4::new_rotation(w).transform_point(&p),
            [w].map(Rotation3::from_scaled_axis)[0] * p,
            Rotation3::from_axis_angle(&Unit::new_normalize(p.coords + w), x[1]) * p,
            Rotation3::rotation_between(&p.coords, &(p.coords + w)).unwrap() * Point3::new(0.0, 1.0, 1.0),
            Rotation3::from_matrix(&(Matrix3::identity() + w * p.coords.transpose())) * p,
            UnitQuaternion::new_eps(w, 1e-12) * p,
            Matrix4::new_rotation_wrt_point(w, Point3::new(0.0, 1.0, 0.0)).transform_point(&p),
            UnitQuaternion::from_matrix_eps(
                &(Matrix3::identity() + w.cross_matrix()),
                1e-14,
                99,
                UnitQuaternion::identity(),
            ) * p,
            p * UnitComplex::from_matrix(&Matrix2::new(1.0, x[0], x[1], 1.0)).im,
            turned(w) * p,
        ];
        images.iter().map(|image| score(image.coords)).sum()
    }

    pub fn methods(x: &[f64]) -> f64 {
        let w = Vector3::from_row_slice(x);
        let (q, r) =
            (UnitQuaternion::from_euler_angles(x[0], x[1], x[2]), &Rotation3::from_euler_angles(x[2], x[0], x[1]));
        let start = UnitQuaternion::from_euler_angles(0.3, 0.2, 0.1);
        let vectors = [
            q.scaled_axis(),
            q.ln().imag(),
            Vector3::repeat(2.0).slerp(&w.add_scalar(1.0), 0.3),
            [r].map(Rotation3::scaled_axis)[0],
            UnitQuaternion::rotation_between_axis(&Vector3::y_axis(), &(q * Vector3::y_axis())).unwrap() * Vector3::x(),
            q.powf(0.3 + x[0]) * Vector3::x(),
            start.slerp(&(start * q), 0.25 + x[1]) * Vector3::y(),
            r.slerp(&Rotation3::identity(), 0.5) * Vector3::z(),
            Quaternion::from_imag(w).exp().imag(),
            *Vector3::x_axis().slerp(&(q * Vector3::x_axis()), 0.4),
            Pose::identity().lerp_slerp(&Pose::new(w, w), 0.7) * Vector3::x(),
            UnitQuaternion::powf(&q, 0.5) * Vector3::y(),
            Quaternion::from_imag(w).exp_eps(1e-12).imag(),
            UnitQuaternion::scaled_rotation_between_axis(&Vector3::x_axis(), &(q * Vector3::x_axis()), 0.3).unwrap()
                * Vector3::y(),
            residual(&w, r),
        ];
        vectors.into_iter().map(score).sum()
    }
}

#[test]
fn two_orders_are_right_on_both_sides_of_each_threshold() {
    for size in [0.0, 1e-9, 0.02, 0.09, 0.3] {
        assert_two_orders!(turning::constructors, [size, -2.0 * size, 0.5 * size]);
        assert_two_orders!(turning::methods, [size, -2.0 * size, 0.5 * size]);
    }
}

#[test]
fn the_logarithm_undoes_the_exponential() {
    for size in [0.0, 1e-12, 1e-5, 0.1, 1.0] {
        let j = jacobian!(|w: Vector3<f64>| Rotation3::new(w).scaled_axis(), vector![size, size, -size]);
        assert_near(DMatrix::from(j).as_slice(), Matrix3::identity().as_slice(), 1e-13);
    }
}

#[test]
fn the_third_derivative_is_right_at_zero() {
    #[differentiable]
    fn sine(t: f64) -> f64 {
        (UnitQuaternion::new(Vector3::z() * t) * Vector3::x()).y
    }
    let third = derivative!(|a: f64| derivative!(|b: f64| derivative!(sine, b), a), 0.0);
    assert_near(&[third], &[-1.0], 1e-15);
}

#[test]
fn narrow_floats_have_the_rule() {
    let g = gradient!(|w: Vector3<f32>| (Rotation3::new(w) * Vector3::y()).z, Vector3::zeros());
    assert_eq!(g, Vector3::x());
}

#[test]
fn a_parameter_has_the_rule_through_its_guard() {
    let turn = cotangent::Param::new(UnitQuaternion::<f64>::identity());
    let g = gradient!(|| turn.read().scaled_axis().x, &cotangent::params![turn]);
    assert_eq!(g[&turn].i, 2.0);
}

#[test]
fn a_namesake_keeps_its_meaning() {
    #[differentiable]
    mod own {
        use nalgebra::{Rotation3, Vector3};

        #[derive(cotangent::Differentiable)]
        pub struct Euler;

        impl Euler {
            #[expect(clippy::new_ret_no_self, reason = "it has the signature of `Rotation3::new`")]
            pub fn new(angles: Vector3<f64>) -> Rotation3<f64> {
                Rotation3::from_euler_angles(2.0 * angles.x, angles.y, angles.z)
            }
        }

        pub fn height(angles: Vector3<f64>) -> f64 {
            (Euler::new(angles) * Vector3::y()).z
        }
    }
    assert_eq!(gradient!(own::height, Vector3::zeros()), vector![2.0, 0.0, 0.0]);
}
