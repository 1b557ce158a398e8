//! The table of derivatives: every entry against differences, and every singular point against its stated value.

use cotangent::{derivative, differentiable, gradient, jvp};

use crate::check;

macro_rules! smooth {
    ($($name:ident($($index:literal),*) at $point:expr;)*) => {$(
        #[test]
        fn $name() {
            #[differentiable]
            fn function(x: &[f64]) -> f64 {
                x[0].$name($(x[$index]),*)
            }
            check!(function, $point);
        }
    )*};
}

smooth! {
    abs() at [-0.7]; recip() at [0.7]; fract() at [2.7]; next_up() at [0.7]; next_down() at [0.7];
    to_degrees() at [0.7]; to_radians() at [0.7]; sqrt() at [0.7]; cbrt() at [-0.7];
    exp() at [0.7]; exp2() at [0.7]; exp_m1() at [0.7]; ln() at [0.7]; ln_1p() at [0.7]; log2() at [0.7];
    log10() at [0.7]; sin() at [0.7]; cos() at [0.7]; tan() at [0.7]; asin() at [0.7]; acos() at [0.7];
    atan() at [0.7]; sinh() at [0.7]; cosh() at [0.7]; tanh() at [0.7]; asinh() at [-0.7]; acosh() at [1.7];
    atanh() at [0.7]; floor() at [0.7]; ceil() at [0.7]; round() at [0.7]; round_ties_even() at [0.7];
    trunc() at [0.7]; signum() at [0.7];
    copysign(1) at [0.7, -2.0]; max(1) at [0.7, 2.0]; min(1) at [0.7, 2.0]; midpoint(1) at [0.7, 2.0];
    hypot(1) at [0.7, -2.0]; powf(1) at [0.7, 2.3]; log(1) at [0.7, 2.3]; atan2(1) at [0.7, -2.0];
    rem_euclid(1) at [-7.3, 2.0]; div_euclid(1) at [-7.3, 2.0];
    mul_add(1, 2) at [0.7, 2.0, 3.0]; clamp(1, 2) at [0.7, 2.0, 3.0];
}

#[test]
fn operators_and_integer_powers() {
    #[differentiable]
    fn function(x: &[f64]) -> f64 {
        let (sin, cos) = x[0].sin_cos();
        -(x[0] % x[1]) / x[1] - x[0].powi(-3) * x[1].powi(4) + sin * cos
    }
    check!(function, [7.3, -2.0]);
}

/// Asserts the slope in both modes and both tiers.
macro_rules! slope {
    (|$x:ident| $body:expr, at $point:expr, is $expected:expr) => {{
        #[differentiable(compiled)]
        fn compiled($x: f64) -> f64 {
            $body
        }
        let general = [gradient!(|$x: f64| $body, $point), derivative!(|$x: f64| $body, $point)];
        for found in general.into_iter().chain([gradient!(compiled, $point)]) {
            let expected: f64 = $expected;
            assert!(found == expected || (found / expected - 1.0).abs() < 1e-12, "{found} for {expected}");
        }
    }};
}

#[test]
fn kinks() {
    slope!(|x| x.abs(), at 0.0, is 0.0);
    slope!(|x| x.max(0.0), at 0.0, is 0.5);
    slope!(|x| x.min(0.0), at 0.0, is 0.5);
    slope!(|x| x.max(0.0).max(0.0), at 0.0, is 0.25);
    slope!(|x| x.max(f64::NAN), at 1.0, is 1.0);
    slope!(|x| x.clamp(0.0, 1.0), at 0.0, is 1.0);
    slope!(|x| x.clamp(0.0, 1.0), at 1.0, is 1.0);
    slope!(|x| x.hypot(0.0), at 0.0, is 0.0);
    slope!(|x| x.atan2(0.0), at 0.0, is 0.0);
    slope!(|x| x as i32 as f64, at 1.5, is 0.0);
    slope!(|x| x.max(0.0) + (-x.abs()).exp().ln_1p(), at 0.0, is 0.5);
}

#[test]
fn a_zero_absorbs_an_infinite_slope() {
    slope!(|x| x.sqrt(), at 0.0, is f64::INFINITY);
    slope!(|x| x.sqrt().powi(2), at 0.0, is 0.0);
    slope!(|x| 0.0 * x.sqrt() + x, at 0.0, is 1.0);
    slope!(|x| [x.ln(), x][1], at -1.0, is 1.0);
    slope!(|x| x.powi(0), at 0.0, is 0.0);
    slope!(|x| x.powf(0.0), at 0.0, is 0.0);
    slope!(|x| x.powf(1.0), at 0.0, is 1.0);
    slope!(|x| x.powf(2.0), at - 3.0, is - 6.0);
    slope!(|x| 0.0_f64.powf(x), at 2.0, is 0.0);
    assert_eq!(jvp!(|a: f64, b: f64| a.sqrt() + b, 0.0 => 0.0, 1.0 => 1.0), (1.0, 1.0));
}

#[test]
fn a_nan_that_no_zero_meets_comes_through() {
    assert!(gradient!(|x: f64| x.sqrt(), -1.0).is_nan());
    assert!(derivative!(|x: f64| x.sqrt(), -1.0).is_nan());
}

#[test]
fn no_rule_overflows_or_cancels() {
    slope!(|x| x.tanh(), at 20.0, is 4.0 * (-40.0_f64).exp());
    slope!(|x| x.exp_m1(), at - 50.0, is(-50.0_f64).exp());
    slope!(|x| x.hypot(4e200), at 3e200, is 0.6);
    slope!(|x| x.atan2(1e-200), at 1e-200, is 0.5e200);
    slope!(|x| x.asinh(), at 1e200, is 1e-200);
    slope!(|x| x.acosh(), at 1e200, is 1e-200);
    slope!(|x| 1e200 / x, at 1e200, is -1e-200);
    slope!(|x| x.powf(2.0), at 1e-200, is 2e-200);
}
