//! What is refused, each beside its nearest neighbour that is not.

use std::panic::{UnwindSafe, catch_unwind};

use cotangent::{derivative, differentiable, gradient};

use crate::assert_close;

#[track_caller]
fn assert_refused<T>(reason: &str, call: impl FnOnce() -> T + UnwindSafe) {
    let Err(panic) = catch_unwind(call) else { panic!("there is a derivative, though `{reason}` was expected") };
    let message = panic.downcast::<String>().unwrap();
    assert!(message.contains("residual") && message.contains(reason), "{message}");
}

#[differentiable]
fn shifted_power(x: f64, a: f64, centre: f64, power: i32, scale: f64) -> f64 {
    scale * ((x - centre).powi(power) - a)
}

#[differentiable(root_of = shifted_power)]
fn claim(_a: f64, _centre: f64, _power: i32, _scale: f64, claimed: f64) -> f64 {
    claimed
}

fn slope(a: f64, centre: f64, power: i32, scale: f64, claimed: f64) -> f64 {
    gradient!(|a: f64| claim(a, centre, power, scale, claimed), a)
}

#[test]
fn convergence_does_not_depend_on_the_scale_of_the_residual() {
    for scale in [1e-30, 1.0, 1e30] {
        assert!((slope(4.0, 0.0, 2, scale, 2.0 + 1e-7) - 0.25).abs() < 1e-7);
        assert_refused("did not converge", || slope(4.0, 0.0, 2, scale, 2.001));
        assert_refused("did not converge", || slope(4.0, 0.0, 2, scale, f64::NAN));
    }
    assert_refused("did not converge", || derivative!(|a: f64| claim(a, 0.0, 2, 1.0, 3.0), 4.0));
}

#[test]
fn a_root_may_be_tiny_or_zero() {
    assert_close(slope(1e-40, 0.0, 2, 1.0, 1e-20), 0.5e20);
    assert_refused("did not converge", || slope(1e-40, 0.0, 2, 1.0, 2e-20));
    assert_close(slope(0.0, 0.0, 1, 1.0, 0.0), 1.0);
    assert_close(slope(0.0, 0.0, 1, 1.0, 1e-9), 1.0);
    assert_refused("did not converge", || slope(0.0, 0.0, 1, 1.0, 0.1));
}

#[test]
fn a_multiple_root_is_singular_however_near_the_solver_came() {
    for (power, miss) in [(2, 0.0), (2, 1e-8), (3, 1e-6), (2, 1e-15)] {
        assert_refused("singular", || slope(0.0, 1.0, power, 1.0, 1.0 + miss));
    }
    assert_refused("", || slope(0.0, 0.0, 3, 1.0, 1e-20));
    assert!((slope(1e-12, 1.0, 2, 1.0, 1.0 + 1e-6) / 5e5 - 1.0).abs() < 1e-8);
}

#[test]
fn a_constant_needs_no_check() {
    assert_close(derivative!(|y: f64| y * claim(4.0, 0.0, 2, 1.0, 3.0), 1.0), 3.0);
}

#[test]
fn equations_that_repeat_each_other_are_singular() {
    #[differentiable]
    fn lines(x: &[f64], a: f64, tilt: f64) -> [f64; 2] {
        [0.1 * x[0] + 0.7 * x[1] - 0.1 * a, 1e9 * (0.3 * x[0] + (2.1 + tilt) * x[1] - 0.3 * a)]
    }
    #[differentiable(root_of = lines)]
    fn crossing(a: f64, _tilt: f64) -> [f64; 2] {
        [a, 0.0]
    }
    assert_refused("singular", || gradient!(|a: f64| crossing(a, 0.0)[0], 1.0));
    assert!((gradient!(|a: f64| crossing(a, 1e-8)[0], 1.0) - 1.0).abs() < 1e-6);
}

#[test]
fn there_is_one_equation_for_each_unknown() {
    #[differentiable]
    fn residual(x: &[f64], a: f64) -> Vec<f64> {
        vec![x[0] - a; 3]
    }
    #[differentiable(root_of = residual)]
    fn pair(a: f64) -> Vec<f64> {
        vec![a; 2]
    }
    assert_refused("gives 3 floats, but the result of `pair` has 2", || gradient!(|a: f64| pair(a)[0], 1.0));
}
