//! Programs as their authors would write them.

use cotangent::{Differentiable, check_derivatives, differentiable, gradient, jacobian};
use na::{
    DMatrix, DVector, Isometry3, Matrix2, Matrix3, Point2, Point3, RealField, SMatrix, Vector2, Vector3, Vector6,
};
use nalgebra as na;

use crate::assert_near;

#[differentiable]
type Vec3 = Vector3<f64>;

#[differentiable]
fn reprojection(pose: &Vector6<f64>, camera: &Matrix3<f64>, pairs: &[(Point3<f64>, Point2<f64>)]) -> DVector<f64> {
    let motion = Isometry3::new(pose.fixed_rows::<3>(0).into(), pose.fixed_rows::<3>(3).into_owned());
    let mut residuals = DVector::zeros(2 * pairs.len());
    for (i, (world, seen)) in pairs.iter().enumerate() {
        let image = camera * (motion * world);
        let error = image.xy() / image.z - seen;
        residuals.rows_mut(2 * i, 2).copy_from(&error);
    }
    residuals
}

#[test]
fn gauss_newton_finds_a_pose_from_the_identity() {
    let (camera, truth) =
        (Matrix3::from_diagonal(&Vec3::new(2.0, 2.0, 1.0)), Vector6::new(0.1, -0.2, 0.3, 0.2, 0.1, -0.3));
    let pairs: Vec<_> = (0..6)
        .map(|k| Point3::new(f64::from(k).sin(), f64::from(2 * k).cos(), 4.0 + f64::from(k % 3)))
        .map(|world| (world, camera * (Isometry3::new(truth.xyz(), truth.fixed_rows::<3>(3).into()) * world)))
        .map(|(world, image)| (world, image.xy() / image.z))
        .collect();
    let mut pose = Vector6::zeros();
    for _ in 0..8 {
        let j = DMatrix::from(jacobian!(|pose| reprojection(pose, &camera, &pairs), &pose));
        pose -= j.svd(true, true).solve(&reprojection(&pose, &camera, &pairs), 1e-12).unwrap();
    }
    assert_near(pose.as_slice(), truth.as_slice(), 1e-12);
}

#[derive(Clone, Differentiable)]
struct Filter {
    transition: Matrix2<f64>,
    noise: Vector2<f64>,
    sensor: f64,
}

#[differentiable]
impl Filter {
    fn log_likelihood(&self, readings: &[f64]) -> f64 {
        let h = na::RowVector2::new(1.0, 0.0);
        let (mut mean, mut covariance) = (Vector2::zeros(), Matrix2::identity());
        let mut total = 0.0;
        for &reading in readings {
            mean = self.transition * mean;
            covariance =
                self.transition * covariance * self.transition.transpose() + Matrix2::from_diagonal(&self.noise);
            let variance = (h * covariance * h.transpose()).x + self.sensor;
            let surprise = reading - (h * mean)[0];
            let gain = covariance * h.transpose() / variance;
            mean += gain * surprise;
            covariance = (SMatrix::<f64, 2, 2>::identity() - gain * h) * covariance;
            total -= 0.5 * (variance.ln() + surprise.powi(2) / variance);
        }
        total
    }
}

#[test]
fn a_kalman_filter_has_a_gradient() {
    let filter = Filter { transition: Matrix2::new(1.0, 0.1, 0.0, 0.9), noise: Vector2::repeat(0.1), sensor: 0.5 };
    check_derivatives!(|filter: &Filter| filter.log_likelihood(&[0.3, 0.1, 0.7]), &filter).unwrap();
}

#[differentiable]
fn energy(positions: &[Vec3], springs: &[(usize, usize)]) -> f64 {
    let centre = positions.iter().sum::<Vec3>() / positions.len() as f64;
    let weight: f64 = positions.iter().map(|p| -Vec3::new(0.0, 0.0, -9.81).dot(p)).sum();
    let spread = positions.iter().fold(Matrix3::zeros(), |sum, p| sum + (p - centre) * (p - centre).transpose());
    let stretch: f64 = springs.iter().map(|&(i, j)| (positions[i].metric_distance(&positions[j]) - 1.0).powi(2)).sum();
    weight + stretch + spread.trace() + na::distance(&Point3::origin(), &centre.into())
}

#[test]
fn an_alias_names_a_vector() {
    let positions = vec![Vec3::new(0.1, 0.2, 0.3), Vec3::new(1.0, -0.5, 0.2), Vec3::new(0.4, 1.5, 0.9)];
    check_derivatives!(|positions: &[Vec3]| energy(positions, &[(0, 1), (1, 2)]), &positions).unwrap();
}

#[test]
fn code_that_is_generic_over_the_field_needs_no_attribute() {
    fn area<T: RealField + Copy>(a: &Vector3<T>, b: &Vector3<T>) -> T {
        a.cross(b).norm() * na::convert(0.5) + a.z.sinc()
    }
    let g = gradient!(|a: &Vec3, b: &Vec3| area(a, b), &Vec3::x(), &(Vec3::y() * 4.0));
    assert_eq!(g, (Vec3::x() * 2.0, Vec3::y() * 0.5));
}

#[test]
fn generic_code_may_have_the_attribute_too() {
    #[differentiable]
    fn lever<T: RealField + Copy>(w: &Vector3<T>) -> T {
        let arm = Vector3::y() * na::convert::<_, T>(2.0) + Vector3::zeros();
        (na::Rotation3::new(*w) * arm).z
    }
    let g = gradient!(|w: &Vec3| lever(w), &Vec3::zeros());
    assert_eq!(g, Vec3::x() * 2.0);
}

#[test]
fn a_result_of_any_type_is_still_taken_for_a_float() {
    struct Settings;
    impl Settings {
        fn number<T: From<u8>>() -> T {
            3.into()
        }
    }
    #[differentiable]
    fn scaled(x: f64) -> f64 {
        let gain: f64 = Settings::number();
        gain * x
    }
    assert_eq!(gradient!(scaled, 1.0), 3.0);
}

#[test]
fn a_factor_and_the_columns_of_data_are_captured() {
    let covariance = na::dmatrix![4.0, 0.0; 0.0, 16.0];
    let factor = covariance.clone().cholesky().unwrap();
    let g = gradient!(
        |x: &DVector<f64>| x.dot(&factor.solve(x)) + covariance.column_iter().map(|column| column.dot(x)).sum::<f64>(),
        &na::dvector![2.0, 8.0]
    );
    assert_eq!(g, na::dvector![5.0, 17.0]);
}
