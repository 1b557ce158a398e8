//! `log_sum_exp`, in each tier.

use cotangent::special::log_sum_exp;
use cotangent::{Tier, differentiable, explain, gradient, hessian, jacobian, value_and_gradient};

use crate::assert_close;

const INFINITY: f64 = f64::INFINITY;

#[differentiable]
fn swept(terms: &[f64]) -> f64 {
    log_sum_exp(terms)
}

/// The gradient from sweeps, from the tape and from forward mode, whose values must all be the plain one.
fn gradients(terms: &[f64]) -> [Vec<f64>; 3] {
    assert_eq!(explain!(swept).tier(), Tier::Compiled);
    let (compiled, taped) = (value_and_gradient!(swept, terms), value_and_gradient!(log_sum_exp, terms));
    assert_eq!([compiled.0, taped.0], [log_sum_exp(terms); 2]);
    [compiled.1, taped.1, jacobian!(log_sum_exp, terms).into_vec()]
}

fn hessians(terms: &[f64]) -> [Vec<f64>; 2] {
    [hessian!(swept, terms).into_vec(), hessian!(log_sum_exp, terms).into_vec()]
}

#[test]
fn the_gradient_is_the_softmax() {
    for weights in [vec![1.0, 2.0, 9.0], vec![3.0, 4.0, 2.0, 4.0], (1..50).map(|k| f64::from(k * 7 % 23 + 1)).collect()]
    {
        let (terms, total): (Vec<f64>, f64) = (weights.iter().map(|w| w.ln()).collect(), weights.iter().sum());
        let shares: &Vec<f64> = &weights.iter().map(|weight| weight / total).collect();
        assert_close(&[log_sum_exp(&terms)], &[total.ln()]);
        gradients(&terms).iter().for_each(|got| assert_close(got, shares));
        let row = |i: usize| (0..shares.len()).map(move |j| shares[i] * (f64::from(i == j) - shares[j]));
        let curvature: Vec<f64> = (0..shares.len()).flat_map(row).collect();
        hessians(&terms).iter().for_each(|got| assert_close(got, &curvature));
    }
}

#[test]
fn a_tie_has_its_curvature() {
    for top in [0.0, 1e300, -1e300] {
        gradients(&[top, top]).iter().for_each(|got| assert_eq!(got, &[0.5, 0.5]));
        hessians(&[top, top]).iter().for_each(|got| assert_eq!(got, &[0.25, -0.25, -0.25, 0.25]));
    }
}

#[test]
fn a_dominant_term_cancels_nothing() {
    let (terms, small) = ([-100.0, 0.0], (-100.0_f64).exp());
    assert_close(&[log_sum_exp(&terms)], &[small]);
    gradients(&terms).iter().for_each(|got| assert_close(got, &[small, 1.0]));
    hessians(&terms).iter().for_each(|got| assert_close(got, &[small, -small, -small, small]));
}

#[test]
fn infinite_terms_and_none() {
    let cases: [(&[f64], f64, &[f64]); 5] = [
        (&[], -INFINITY, &[]),
        (&[-INFINITY, 3.0], 3.0, &[0.0, 1.0]),
        (&[-INFINITY, -INFINITY], -INFINITY, &[0.5, 0.5]),
        (&[1.0, INFINITY, -INFINITY], INFINITY, &[0.0, 1.0, 0.0]),
        (&[INFINITY, 1.0, INFINITY], INFINITY, &[0.5, 0.0, 0.5]),
    ];
    for (terms, value, slopes) in cases {
        assert_eq!(log_sum_exp(terms), value);
        gradients(terms).iter().for_each(|got| assert_eq!(got, slopes));
        hessians(terms).iter().for_each(|got| assert_eq!(got, &vec![0.0; terms.len().pow(2)]));
    }
}

#[test]
fn nan_is_never_passed_over() {
    for terms in [[f64::NAN, 1.0], [1.0, f64::NAN], [INFINITY, f64::NAN], [-INFINITY, f64::NAN]] {
        assert!(log_sum_exp(&terms).is_nan() && value_and_gradient!(swept, &terms[..]).0.is_nan(), "{terms:?}");
    }
}

#[test]
fn an_impossible_state_poisons_nothing() {
    #[differentiable(compiled)]
    fn two_steps(x: f64) -> f64 {
        let impossible = log_sum_exp(&[x + f64::NEG_INFINITY, f64::NEG_INFINITY]);
        log_sum_exp(&[impossible, 2.0 * x])
    }
    assert_eq!(gradient!(two_steps, 1.5), 2.0);
    assert_eq!(cotangent::derivative!(two_steps, 1.5), 2.0);
}
