use approx::{AbsDiffEq, RelativeEq, UlpsEq, abs_diff_ne, assert_relative_eq, relative_eq};
use cotangent::{check_derivatives, differentiable, gradient};
use num_traits::Float;

use crate::{check, equalities};

/// A crate's own defaults, out of the attribute's sight.
mod precision {
    macro_rules! ulps_eq {
        ($a:expr, $b:expr) => {
            approx::ulps_eq!($a, $b, epsilon = 1e-9_f64, max_ulps = 5)
        };
    }
    pub(crate) use ulps_eq;
}

const TOLERANCE: f64 = 1e-12;

#[test]
fn the_macros_compare_floats_and_slices() {
    #[differentiable]
    fn guarded(x: &[f64]) -> f64 {
        assert_relative_eq!(x[0].sqrt().powi(2), x[0], max_relative = TOLERANCE);
        assert!(abs_diff_ne!(x[..1], x[1..], epsilon = 1e-3));
        assert!(approx::ulps_ne!(1.0, x[0], epsilon = x[1] * TOLERANCE, max_ulps = 2,));
        if precision::ulps_eq!(x[0].floor(), x[0]) || x[0].abs_diff_eq(&1.0, TOLERANCE) { 0.0 } else { x[0] * x[1] }
    }
    check!(guarded, [0.4, 1.7]);
}

#[test]
fn generic_code_may_iterate_to_a_tolerance() {
    fn root<T: Float + RelativeEq<Epsilon = T> + UlpsEq>(square: T) -> T {
        let step = |x: T| (x + square / x) / (T::one() + T::one());
        let mut x = square;
        while x.relative_ne(&step(x), T::default_epsilon(), T::epsilon()) {
            x = step(x);
        }
        assert!(x.ulps_eq(&square.sqrt(), T::zero(), T::default_max_ulps()));
        step(x)
    }
    assert_relative_eq!(gradient!(|x: f64| root(x), 4.0), 0.25);
}

#[test]
fn the_checker_names_a_comparison_that_held() {
    const LINE: u32 = line!();
    fn is_one<T: Float + AbsDiffEq>(x: T) -> bool {
        x.abs_diff_eq(&T::one(), T::default_epsilon())
    }
    #[differentiable]
    fn short_cut(x: f64) -> f64 {
        let is_far = relative_eq!(x, 2.0);
        let is_near = relative_eq!(x, 1.01, epsilon = 0.1);
        if is_one(x) && is_near && !is_far { 0.0 } else { x.ln() }
    }
    let report = check_derivatives!(short_cut, 1.0).unwrap_err();
    assert_eq!(equalities(&report, file!()), [LINE + 7, LINE + 2]);
}
