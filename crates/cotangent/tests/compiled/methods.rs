//! The compiler keeps only what a partial reads, so each is checked through it.

use cotangent::{differentiable, gradient};

use crate::check;

macro_rules! methods {
    ($($name:ident($($argument:expr),*))*) => {$(
        #[test]
        fn $name() {
            #[differentiable]
            fn function(x: &[f64]) -> f64 {
                x[0].$name($(x[$argument]),*)
            }
            let first = if stringify!($name) == "acosh" { 1.7 } else { 0.7 };
            check!(function, [first, 0.3, 0.5]);
        }
    )*};
}

methods! {
    rem_euclid(1) mul_add(1, 2) midpoint(1) recip() fract() to_degrees() to_radians() abs() copysign(1) max(1) min(1)
    clamp(1, 2) sqrt() cbrt() hypot(1) powf(1) exp() exp2() exp_m1() ln() ln_1p() log2() log10() log(1) sin() cos() tan()
    asin() acos() atan() atan2(1) sinh() cosh() tanh() asinh() acosh() atanh() floor() ceil() round() trunc() signum()
}

#[test]
fn operators() {
    #[differentiable]
    fn function(x: &[f64]) -> f64 {
        -(x[0] % x[1]) / x[2] - x[0].powi(3) * x[1].powi(x.len() as i32 - 5)
    }
    check!(function, [0.7, 0.3, 0.5]);
}

#[test]
fn a_discarded_branch_poisons_nothing() {
    #[differentiable(compiled)]
    fn guarded(x: f64) -> f64 {
        let root = x.sqrt();
        if x > 0.0 { root } else { 2.0 * x }
    }
    assert_eq!(gradient!(guarded, -1.0), 2.0);
    assert_eq!(gradient!(guarded, 0.0), 2.0);
}

#[test]
fn widths_mix() {
    #[differentiable(compiled)]
    fn mixed(narrow: &[f32], wide: f64) -> f32 {
        narrow.iter().map(|&v| (v as f64 * wide) as f32 * v).sum()
    }
    assert_eq!(gradient!(mixed, &[1.0, 2.0], 3.0), (vec![6.0, 12.0], 5.0));
}
