//! Loops whose sums run in lanes, against closed forms and the checker.

use cotangent::{check_derivatives, differentiable, explain, hvp, stop_gradient, value_and_gradient};

use crate::{assert_close, point};

#[differentiable(compiled, fast_math)]
mod kernels {
    pub fn log_sum_exp(x: &[f64]) -> f64 {
        let top = x.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        top + x.iter().map(|term| (term - top).exp()).sum::<f64>().ln()
    }

    pub fn several_sums(x: &[f64]) -> f64 {
        let (mut a, mut b) = (1.0, 2.0);
        for &term in x {
            a = a + term.sin() - term * term;
            if term > 0.7 {
                b -= term;
            }
        }
        a * b
    }

    pub fn running_sum(x: &[f64]) -> f64 {
        let (mut so_far, mut total) = (0.0, 0.0);
        for &term in x {
            so_far += term;
            total += so_far * so_far;
        }
        total
    }

    pub fn outer_lanes(x: &[f64]) -> f64 {
        x.iter().map(|t| x.iter().map(|c| (c * t).cos() * (c - t).tanh()).sum::<f64>().powi(2)).sum()
    }

    pub fn narrow(x: &[f32]) -> f32 {
        x.iter().map(|term| (1.0 + term.exp()).ln() * term.sin()).sum()
    }
}

#[test]
fn the_gradient_of_log_sum_exp_is_softmax() {
    assert!(explain!(kernels::log_sum_exp).to_string().contains("fast::exp(v"));
    for length in [2, 4, 7, 16, 37, 10_001] {
        let x = point(length);
        let total: f64 = x.iter().map(|x| x.exp()).sum();
        let softmax: Vec<f64> = x.iter().map(|x| x.exp() / total).collect();
        let (value, gradient) = value_and_gradient!(kernels::log_sum_exp, &x[..]);
        assert_close(&[value], &[total.ln()], 1e-13);
        assert_close(&gradient, &softmax, 1e-10);

        let direction: Vec<f64> = (0..length).map(|at| f64::from(at == 1)).collect();
        let column: Vec<f64> = softmax.iter().zip(&direction).map(|(p, unit)| p * (unit - softmax[1])).collect();
        assert_close(&hvp!(kernels::log_sum_exp, &x[..] => &direction), &column, 1e-10);
    }
}

macro_rules! checked {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            let x = point(39);
            assert_close(&[value_and_gradient!(kernels::$name, &x[..]).0], &[kernels::$name(&x)], 1e-13);
            check_derivatives!(kernels::$name, &x[..]).unwrap();
        }
    )*};
}
checked!(several_sums running_sum outer_lanes);

#[test]
fn single_precision() {
    let x: Vec<f32> = point(39).into_iter().map(|x| x as f32).collect();
    assert_close(&[value_and_gradient!(kernels::narrow, &x[..]).0.into()], &[kernels::narrow(&x).into()], 1e-5);
    check_derivatives!(kernels::narrow, &x[..]).unwrap();
}

#[test]
fn the_checker_allows_another_value_and_no_other_slope() {
    #[differentiable(compiled, fast_math)]
    fn total(x: &[f64], #[no_derivative] skew: f64) -> f64 {
        x.iter().sum::<f64>() + skew * (x[1] - stop_gradient(x[1]))
    }
    let x = [1.0, 1e-3, 2e-3, 3e-3, -1.0, -1e-3, -2e-3, -3e-3];
    assert_ne!(value_and_gradient!(|x: &[f64]| total(x, 0.0), &x[..]).0, total(&x, 0.0));
    check_derivatives!(|x: &[f64]| total(x, 0.0), &x[..]).unwrap();
    check_derivatives!(|x: &[f64]| total(x, 0.1), &x[..]).unwrap_err();
}

#[test]
fn the_checker_allows_a_fast_function_whose_result_cancels() {
    #[differentiable(compiled, fast_math)]
    fn rest(x: f64) -> f64 {
        x.tanh() - x
    }
    let mut points = (1..100).map(|step| 1e-3 + 1e-5 * f64::from(step));
    let x = points.find(|&x| value_and_gradient!(rest, x).0 != rest(x)).unwrap();
    check_derivatives!(rest, x).unwrap();
}
