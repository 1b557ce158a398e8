//! Matrices without a derivative beside those with one.

use cotangent::{Differentiable, differentiable, gradient};
use nalgebra::{DMatrix, DVector, dmatrix, dvector};

use crate::assert_near;

#[test]
fn a_parameter_without_a_derivative_is_an_operand() {
    #[differentiable]
    fn misfit(w: &DVector<f64>, #[no_derivative] x: &DMatrix<f64>, #[no_derivative] y: &DVector<f64>) -> f64 {
        (x * w - y).norm_squared() + w.dot(y) + y.dot(w)
    }
    let (x, y) = (dmatrix![1.0, 2.0; 0.0, 1.0], dvector![1.0, 3.0]);
    assert_eq!(gradient!(misfit, &dvector![1.0, 1.0], &x, &y).0, dvector![6.0, 10.0]);
}

#[test]
fn a_right_hand_side_without_a_derivative() {
    #[differentiable]
    fn total(a: &DMatrix<f64>, #[no_derivative] b: &DVector<f64>) -> f64 {
        a.clone().lu().solve(b).unwrap().sum()
    }
    let slopes = gradient!(total, &dmatrix![2.0, 0.0; 0.0, 4.0], &dvector![2.0, 8.0]).0;
    assert_eq!(slopes, dmatrix![-0.5, -1.0; -0.25, -0.5]);
}

#[test]
fn the_fields_of_captured_data_are_operands() {
    struct Data {
        x: DMatrix<f64>,
        y: DVector<f64>,
    }
    let data = Data { x: dmatrix![1.0, 2.0; 0.0, 1.0], y: dvector![1.0, 3.0] };
    let slopes = gradient!(|w: &DVector<f64>| (&data.x * w - &data.y).dot(&data.y), &dvector![1.0, 1.0]);
    assert_eq!(slopes, dvector![1.0, 5.0]);
}

#[test]
fn a_gaussian_process_has_the_gradient_of_its_evidence() {
    #[derive(Differentiable)]
    struct Kernel {
        length: f64,
        noise: f64,
    }
    #[differentiable]
    fn evidence(kernel: &Kernel, times: &[f64], y: &DVector<f64>) -> f64 {
        let n = times.len();
        let k = DMatrix::from_fn(n, n, |i, j| (-0.5 * ((times[i] - times[j]) / kernel.length).powi(2)).exp());
        let factor = (k + DMatrix::identity(n, n) * kernel.noise).cholesky().expect("it is positive definite");
        let ln_determinant: f64 = factor.l().diagonal().iter().map(|d| 2.0 * d.ln()).sum();
        -0.5 * (y.dot(&factor.solve(y)) + ln_determinant)
    }
    let times: Vec<f64> = (0..30).map(|at| 0.3 * f64::from(at)).collect();
    let y = DVector::from_iterator(30, times.iter().map(|t| t.sin()));
    let slopes = gradient!(|kernel: &Kernel| evidence(kernel, &times, &y), &Kernel { length: 0.8, noise: 0.1 });
    let at = |length, noise| evidence(&Kernel { length, noise }, &times, &y);
    let differences = [at(0.8 + 1e-6, 0.1) - at(0.8 - 1e-6, 0.1), at(0.8, 0.1 + 1e-6) - at(0.8, 0.1 - 1e-6)];
    assert_near(&slopes.to_flat(), &differences.map(|difference| difference / 2e-6), 1e-5);
}

#[test]
fn a_free_function_takes_a_constant_beside_a_variable() {
    use nalgebra::{self as na, Point2};

    const HOME: Point2<f64> = Point2::new(3.0, 0.0);
    #[differentiable]
    fn detour(p: &Point2<f64>) -> f64 {
        na::distance(&HOME, p) + nalgebra::distance(p, &Point2::new(0.0, 1.0))
    }
    let (start, target) = (Point2::origin(), &Point2::new(1.0, 2.0));
    assert_eq!(gradient!(detour, &start), na::vector![-1.0, -1.0]);
    assert_eq!(gradient!(|p: &Point2<f64>| na::distance_squared(p, target), &start), na::vector![-2.0, -4.0]);
}
