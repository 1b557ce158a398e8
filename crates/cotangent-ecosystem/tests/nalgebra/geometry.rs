//! Points and transformations as arguments, fields and captures.

use cotangent::{Differentiable, TangentVector, check_derivatives, gradient};
use nalgebra::{
    Complex, Isometry2, Isometry3, Matrix3, Point2, Point3, Quaternion, Rotation3, Scale2, Similarity2, Translation2,
    Unit, UnitQuaternion, Vector3, point, vector,
};

use crate::assert_near;

#[test]
fn tangents_are_those_of_the_stored_numbers() {
    let moved = |t: Translation2<f32>, s: Scale2<f32>, p: &Point2<f32>| {
        gradient!(|t: Translation2<f32>, s: Scale2<f32>, p: &Point2<f32>| (t * (s * p)).y, t, s, p)
    };
    let g = moved(Translation2::new(1.0, 2.0), Scale2::new(3.0, 4.0), &point![5.0, 6.0]);
    assert_eq!(g, (vector![0.0, 1.0], vector![0.0, 6.0], vector![0.0, 4.0]));

    let q = Quaternion::new(1.0, 2.0, 3.0, 4.0);
    assert_eq!(gradient!(|q: Quaternion<f64>| (2.0 * q * q).w, q), q.conjugate().scaled(4.0));

    let similarity = Similarity2::from_isometry(Isometry2::translation(1.0, 1.0), 2.0);
    let g = gradient!(|s: &Similarity2<f64>| (s * Point2::new(3.0, 4.0)).x, &similarity);
    assert_eq!(g, ((Complex::new(6.0, -8.0), vector![1.0, 0.0]), 3.0));
}

#[test]
fn a_pose_is_a_field_and_a_capture() {
    #[derive(Clone, Differentiable)]
    struct Body {
        pose: Isometry3<f64>,
        corners: Vec<Point3<f64>>,
    }
    let pose = Isometry3::new(vector![1.0, 2.0, 3.0], vector![0.3, -0.2, 0.5]);
    let body = Body { pose, corners: vec![point![1.0, 0.5, 0.0], point![0.0, 2.0, 1.0]] };
    let g = gradient!(|body: &Body| (pose * body.corners[1]).z + body.pose.translation.x, &body);
    assert_near(g.corners[1].as_slice(), (pose.rotation.inverse() * Vector3::z()).as_slice(), 1e-15);
    assert_eq!(g.pose.1, Vector3::x());
    check_derivatives!(|body: &Body| body.pose.inverse_transform_point(&body.corners[0]), &body).unwrap();
}

#[test]
fn a_step_keeps_a_constraint() {
    let mut axis = Unit::new_normalize(vector![3.0, 0.0]);
    axis.move_by(&vector![2.0, 4.0]);
    assert_eq!(*axis, vector![0.6, 0.8]);

    let mut rotation = Rotation3::identity();
    rotation.move_by(&Vector3::z().cross_matrix());
    let expected = Rotation3::new(Vector3::z() * std::f64::consts::FRAC_PI_4);
    assert_near(rotation.matrix().as_slice(), expected.matrix().as_slice(), 1e-15);

    let mut pose = Isometry3::identity();
    pose.move_by(&(Quaternion::new(-1.0, 2.0, 0.0, 0.0), Vector3::x()));
    assert_eq!((pose.rotation.coords, pose.translation.vector), (vector![1.0, 0.0, 0.0, 0.0], Vector3::x()));
}

#[test]
fn a_step_that_cannot_keep_it_is_refused() {
    let mut unit = UnitQuaternion::<f64>::identity();
    let error = unit.try_move_by(&-Quaternion::identity()).unwrap_err();
    assert_eq!((error.to_string().as_str(), unit), ("the value would have no direction", UnitQuaternion::identity()));
    let error = Rotation3::<f64>::identity().try_move_by(&(Matrix3::identity() * -2.0)).unwrap_err();
    assert_eq!(error.to_string(), "the value would have determinant -1, unlike a rotation");
}
