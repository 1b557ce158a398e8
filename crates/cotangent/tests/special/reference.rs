//! Values and derivatives against those of mpmath.

use cotangent::special::*;
use cotangent::{Tier, derivative, differentiable, explain, gradient, hvp, value_and_gradient};

use crate::orders;

/// Each point of a function, with its value and its derivatives.
fn rows(function: &str) -> Vec<(f64, Vec<f64>)> {
    let lines = include_str!("reference.txt").lines().filter_map(|line| line.strip_prefix(function)?.strip_prefix(' '));
    let rows: Vec<Vec<f64>> = lines.map(|line| line.split(' ').map(|word| word.parse().unwrap()).collect()).collect();
    assert!(rows.len() >= 8, "{function} has only {} points", rows.len());
    rows.into_iter().map(|row| (row[0], row[1..].to_vec())).collect()
}

#[track_caller]
fn assert_orders(x: f64, got: &[f64], expected: &[f64], (relative, absolute): (f64, f64)) {
    for (order, (&got, &expected)) in got.iter().zip(expected).enumerate() {
        let tolerance = relative * 4.0_f64.powi(order as i32) * expected.abs() + absolute;
        assert!(
            got == expected || (got - expected).abs() <= tolerance,
            "order {order} at {x}: {got:e}, not {expected:e}"
        );
    }
}

macro_rules! against_mpmath {
    ($($function:ident)*) => {$(
        #[test]
        fn $function() {
            use cotangent::special::$function as function;

            #[differentiable]
            fn swept(x: &[f64]) -> f64 {
                x.iter().map(|&x| function(x)).sum()
            }
            assert_eq!(explain!(swept).tier(), Tier::Compiled);

            for (x, expected) in rows(stringify!($function)) {
                let (value, slope) = value_and_gradient!(swept, &[x]);
                let compiled = [value, slope[0], hvp!(swept, &[x] => [1.0])[0]];
                for got in [&orders!(derivative, function, f64)(x)[..], &orders!(gradient, function, f64)(x), &compiled] {
                    assert_orders(x, got, &expected, (4e-15, 1e-322));
                }
                if f64::from(x as f32) == x {
                    let rounded: Vec<f64> = expected.iter().map(|&wide| f64::from(wide as f32)).collect();
                    let got = [function(x as f32), gradient!(function, x as f32)].map(f64::from);
                    assert_orders(x, &got, &rounded, (0.0, 0.0));
                }
            }
        }
    )*};
}

mod each {
    use super::{
        Tier, assert_orders, derivative, differentiable, explain, gradient, hvp, orders, rows, value_and_gradient,
    };

    against_mpmath!(ln_gamma digamma erf erfc normal_cdf ln_normal_cdf logistic softplus);
}

#[test]
fn f32_has_the_higher_orders_too() {
    let (x, expected) = rows("ln_normal_cdf").into_iter().find(|&(x, _)| x == -40.0).unwrap();
    assert_orders(x, &orders!(derivative, ln_normal_cdf, f32)(x as f32).map(f64::from), &expected, (1e-7, 0.0));
}
