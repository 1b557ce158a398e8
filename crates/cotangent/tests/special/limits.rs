//! Closed forms, poles, infinities and NaN.

use std::f64::consts::{LN_2, PI};

use cotangent::derivative;
use cotangent::special::*;

use crate::{assert_close, orders};

const INFINITY: f64 = f64::INFINITY;

#[test]
fn the_logistic_function_and_its_integral() {
    let (logistic, softplus) = (orders!(derivative, logistic, f64), orders!(derivative, softplus, f64));
    assert_eq!(logistic(0.0), [0.5, 0.25, 0.0, -0.125, 0.0]);
    assert_eq!(softplus(0.0), [LN_2, 0.5, 0.25, 0.0, -0.125]);
    for x in [800.0, INFINITY] {
        assert_eq!((logistic(x), logistic(-x)), ([1.0, 0.0, 0.0, 0.0, 0.0], [0.0; 5]));
        assert_eq!((softplus(x), softplus(-x)), ([x, 1.0, 0.0, 0.0, 0.0], [0.0; 5]));
    }
}

#[test]
fn polygamma_at_one_is_zeta() {
    let [value, _, second, _, fourth] = orders!(derivative, ln_gamma, f64)(1.0);
    assert_close(&[value, second, fourth], &[0.0, PI.powi(2) / 6.0, PI.powi(4) / 15.0]);
}

#[test]
fn a_pole_is_infinite_where_both_sides_agree() {
    let ln_gamma = orders!(derivative, ln_gamma, f64);
    assert_eq!(ln_gamma(0.0), [INFINITY, -INFINITY, INFINITY, -INFINITY, INFINITY]);
    assert_eq!(ln_gamma(-0.0), [INFINITY; 5]);
    for pole in [-1.0, -7.0, -1e300] {
        assert_eq!(format!("{:?}", ln_gamma(pole)), "[inf, NaN, inf, NaN, inf]");
    }
}

#[test]
fn infinite_arguments_give_the_limits() {
    assert_eq!(orders!(derivative, ln_gamma, f64)(INFINITY), [INFINITY, INFINITY, 0.0, 0.0, 0.0]);
    assert_eq!(orders!(derivative, erf, f64)(-INFINITY), [-1.0, 0.0, 0.0, 0.0, 0.0]);
    assert_eq!(orders!(derivative, normal_cdf, f64)(-INFINITY), [0.0; 5]);
    let ln_normal_cdf = orders!(derivative, ln_normal_cdf, f64);
    assert_eq!(ln_normal_cdf(INFINITY), [0.0; 5]);
    assert_eq!(ln_normal_cdf(-INFINITY), [-INFINITY, INFINITY, -1.0, 0.0, 0.0]);
    assert_eq!(ln_normal_cdf(-1e300), [-INFINITY, 1e300, -1.0, 0.0, 0.0]);
}

#[test]
fn nan_stays_nan() {
    let all = [
        orders!(derivative, ln_gamma, f64)(f64::NAN),
        orders!(derivative, erfc, f64)(f64::NAN),
        orders!(derivative, ln_normal_cdf, f64)(f64::NAN),
        orders!(derivative, softplus, f64)(f64::NAN),
    ];
    assert!(all.as_flattened().iter().all(|each| each.is_nan()), "{all:?}");
}
