//! Programs as users write them, large enough for the rules.

use cotangent::{Differentiable, check_derivatives, differentiable, gradient, hessian, jacobian};
use nalgebra::{DMatrix, DVector};
use ndarray::{Array1, Array2};

use crate::{assert_near, numbers};

/// Of a Gaussian process.
#[differentiable]
fn surprise(length: f64, noise: f64, #[no_derivative] times: &[f64], seen: &DVector<f64>) -> f64 {
    let n = times.len();
    let covariance = DMatrix::from_fn(n, n, |i, j| (-((times[i] - times[j]) / length).powi(2)).exp());
    let factor = (covariance + DMatrix::identity(n, n) * noise).cholesky().expect("it is positive");
    0.5 * seen.dot(&factor.solve(seen)) + 0.5 * factor.ln_determinant()
}

#[test]
fn a_gaussian_process() {
    let (times, seen) = (numbers(12), DVector::from_vec(numbers(12)).map(f64::cos));
    check_derivatives!(|length, noise| surprise(length, noise, &times, &seen), 0.7, 0.2).unwrap();
}

#[derive(Differentiable)]
struct Filter {
    motion: DMatrix<f64>,
    noise: DMatrix<f64>,
}

#[differentiable]
impl Filter {
    fn uncertainty(&self, steps: usize) -> Option<f64> {
        let mut covariance = self.noise.clone();
        for _ in 0..steps {
            let predicted = &self.motion * &covariance * self.motion.transpose() + &self.noise;
            let gain = &predicted * (&predicted + &self.noise).try_inverse()?;
            covariance = &predicted - gain * &predicted;
        }
        Some(covariance.trace())
    }
}

#[test]
fn a_kalman_filter() {
    let filter = Filter { motion: DMatrix::from_vec(7, 7, numbers(49)) / 3.0, noise: DMatrix::identity(7, 7) };
    check_derivatives!(|filter: &Filter| filter.uncertainty(2).unwrap(), &filter).unwrap();
}

#[test]
fn least_squares_on_captured_data() {
    let (a, b) = (DMatrix::from_vec(30, 8, numbers(240)), DVector::from_vec(numbers(30)));
    let x = DVector::from_vec(numbers(8));
    assert_near(DMatrix::from(jacobian!(|x: &DVector<f64>| &a * x - &b, &x)).as_slice(), a.as_slice(), 0.0);
    let bends = DMatrix::from(hessian!(|x: &DVector<f64>| (&a * x - &b).norm_squared(), &x));
    assert_near(bends.as_slice(), (a.tr_mul(&a) * 2.0).as_slice(), 1e-13);
}

#[test]
fn a_linear_layer_on_captured_data() {
    let data = Array2::from_shape_vec((30, 8), numbers(240)).unwrap();
    let slopes = gradient!(|w: &Array1<f64>| data.dot(w).sum(), &Array1::ones(8));
    assert_near(&slopes.to_vec(), &data.sum_axis(ndarray::Axis(0)).to_vec(), 1e-13);
}
