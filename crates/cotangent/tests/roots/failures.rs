//! What is refused, each beside its nearest neighbour that is not.

use cotangent::{derivative, differentiable, gradient};

use crate::assert_close;
use crate::panics::outcome;

#[track_caller]
fn assert_refused<T>(reason: &str, call: impl FnOnce() -> T) {
    let Err(message) = outcome(call) else { panic!("there is a derivative, though `{reason}` was expected") };
    assert!(message.contains("residual") && message.contains(reason), "{message}");
}

#[differentiable]
fn shifted_power(x: f64, a: f64, centre: f64, power: i32, scale: f64) -> f64 {
    scale * ((x - centre).powi(power) - a)
}

#[differentiable(root_of = shifted_power)]
fn claim(_a: f64, _centre: f64, _power: i32, _scale: f64, #[no_derivative] claimed: f64) -> f64 {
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

#[test]
fn a_small_miss_may_still_spoil_the_slope() {
    assert_refused("did not converge", || slope(1e-12, 1.0, 2, 1.0, 1.0 + 1.15e-6));
    assert!((slope(1e-12, 1.0, 2, 1.0, 1.0 + 1.000_01e-6) / 5e5 - 1.0).abs() < 1e-4);
}

#[test]
fn a_larger_error_hides_no_smaller_one() {
    #[differentiable]
    fn residual(x: &[f64], a: f64, centre: f64) -> [f64; 2] {
        [x[0] - 1.0, (x[1] - centre).powi(2) - a]
    }
    #[differentiable(root_of = residual)]
    fn guess(_a: f64, _centre: f64, #[no_derivative] claimed: f64) -> [f64; 2] {
        [1.0 + 1e-6, claimed]
    }
    let second = |a: f64, centre: f64, claimed: f64| gradient!(|a: f64| guess(a, centre, claimed)[1], a);
    assert_close(second(1e-16, 0.0, 1e-8), 5e7);
    assert_refused("did not converge", || second(1e-16, 0.0, 2e-8));
    assert_refused("singular", || second(0.0, 1.0, 1.0 + 1e-8));
}

#[test]
fn the_edge_of_a_domain_is_no_kink() {
    #[differentiable]
    fn residual(x: f64, a: f64) -> f64 {
        (x - 1.0).sqrt() - a
    }
    #[differentiable(root_of = residual)]
    fn guess(_a: f64, #[no_derivative] claimed: f64) -> f64 {
        claimed
    }
    assert_refused("did not converge", || gradient!(|a: f64| guess(a, 1.0 + 1e-7), 1e-6));
    assert!((gradient!(|a: f64| guess(a, 1.0 + 1e-6), 1e-3) / 2e-3 - 1.0).abs() < 1e-6);
}

#[test]
fn a_narrow_float_has_a_wider_tolerance() {
    #[differentiable]
    fn residual(x: f32, a: f32) -> f32 {
        x * x - a
    }
    #[differentiable(root_of = residual)]
    fn guess(_a: f32, #[no_derivative] claimed: f32) -> f32 {
        claimed
    }
    assert!((gradient!(|a: f32| guess(a, 2.001), 4.0) - 0.25).abs() < 1e-3);
    assert_refused("did not converge", || gradient!(|a: f32| guess(a, 2.01), 4.0));
    assert_refused("NaN", || gradient!(|a: f32| guess(a, 2.0), f32::NAN));
}

#[test]
fn what_only_the_solver_reads_must_not_move_the_root() {
    #[differentiable(root_of = crate::cube_residual)]
    fn shifted(a: f64, #[no_derivative] shift: f64) -> f64 {
        (a + shift).cbrt()
    }
    assert_refused("did not converge", || gradient!(shifted, 8.0, 1.0));
}

#[test]
fn a_root_on_a_kink_has_the_slope_of_one_side_or_none() {
    #[differentiable]
    fn residual(x: f64, a: f64, branches: bool) -> f64 {
        (if branches && x <= 1.0 { x } else { x.max(2.0 * x - 1.0) }) - a
    }
    #[differentiable(root_of = residual)]
    fn inverse(a: f64, _branches: bool) -> f64 {
        a.min(0.5 * (a + 1.0))
    }
    assert_close(gradient!(|a: f64| inverse(a, true), 1.0), 1.0);
    assert_refused("kink", || gradient!(|a: f64| inverse(a, false), 1.0));
}
