//! Small compiled functions, whose sweeps are fused: in each mode around the call, and at singular points.

use cotangent::{NoTangent, derivative, differentiable, gradient, gradient_into, jvp, value_and_gradient};
use small::{branching, chain, mixed, norm, product, wide};

#[differentiable(compiled)]
mod small {
    /// kxy³
    pub fn product(p: [f64; 2], k: f64) -> f64 {
        k * p[0] * p[1] * p[1] * p[1]
    }

    pub fn branching(x: f64, y: f64) -> f64 {
        let z = if x > 0.0 {
            let e = (x * y).exp();
            if y > 0.0 { (e * y).sin() * e } else { e.ln() * e.ln() }
        } else {
            (x * x).exp().sqrt()
        };
        z * y.exp()
    }

    pub fn mixed(n: i32, (a, b): (f32, f64), is_negated: bool, c: &[f32; 2]) -> f32 {
        let power = a.powi(n) * b as f32 * c[1];
        if is_negated { -power } else { power }
    }

    pub fn norm(x: f64, k: f64) -> f64 {
        k * x.sqrt()
    }

    pub fn wide(x: &[[f64; 3]; 3]) -> f64 {
        x[0][0] * x[1][1] * x[2][2] + x[0][2] * x[0][2]
    }

    pub fn chain(x: f64, n: usize) -> f64 {
        (0..n).fold(1.0, |product, _| product * x)
    }
}

#[track_caller]
fn assert_near(found: (f64, f64), expected: (f64, f64)) {
    assert!((found.0 - expected.0).abs() + (found.1 - expected.1).abs() < 1e-12, "{found:?} is not {expected:?}");
}

#[test]
fn a_small_gradient_needs_no_workspace_but_a_loop_does() {
    use cotangent::__private::take_direct_run;
    assert_eq!(value_and_gradient!(product, [2.0, 3.0], 5.0), (270.0, ([135.0, 270.0], 54.0)));
    gradient!(branching, 1.0, 1.0);
    assert!(!take_direct_run());
    assert_eq!(gradient!(|x| chain(x, 3), 2.0), 12.0);
    assert!(take_direct_run());
}

#[test]
fn arguments_keep_their_order_and_their_types() {
    assert_eq!(gradient!(|k, p| product(p, k), 5.0, [2.0, 3.0]), (54.0, [135.0, 270.0]));
    assert_eq!(gradient!(mixed, 3, (2.0, 5.0), true, &[1.0, 0.5]), (NoTangent, (-30.0, -4.0), NoTangent, [0.0, -40.0]));
    assert_eq!(jvp!(|p| mixed(-1, p, false, &[0.0, 1.0]), (2.0, 8.0) => (1.0, 2.0)), (4.0, -1.0));
    let mut slopes = vec![];
    assert_eq!(gradient_into!(product, [2.0, 3.0] => &mut slopes, 5.0), 270.0);
    assert_eq!(slopes, [135.0, 270.0]);
    assert_eq!(jvp!(product, [2.0, 3.0] => vec![1.0, 1.0], 5.0 => 1.0), (270.0, 459.0));
}

#[test]
#[should_panic(expected = "length")]
fn directions_must_fit_one_by_one() {
    #[differentiable(compiled)]
    fn corners(a: [f64; 1], b: [f64; 2]) -> f64 {
        a[0] * b[1]
    }
    jvp!(corners, [1.0] => [1.0, 1.0], [1.0, 2.0] => [1.0]);
}

#[test]
fn each_branch_gets_the_values_that_it_saved() {
    let (e, g) = (2.0_f64.exp(), 2.0 * 2.0_f64.exp());
    let by_product = g.cos() * g * e + g.sin() * e;
    assert_near(
        gradient!(branching, 1.0, 2.0),
        (2.0 * by_product * e, (by_product + g.cos() * e * e + g.sin() * e) * e),
    );
    assert_near(gradient!(branching, 3.0, -1.0), (6.0 * (-1.0_f64).exp(), -9.0 * (-1.0_f64).exp()));
    assert_near(gradient!(branching, -2.0, 0.0), (-2.0 * e, e));
}

/// Both are 3kxy² for y = x, which is 3kx³.
#[differentiable]
fn by_gradient(x: f64, k: f64) -> f64 {
    gradient!(|p: [f64; 2]| product(p, k), [x, x])[1]
}

#[differentiable]
fn by_jvp(x: f64, k: f64) -> f64 {
    jvp!(|p: [f64; 2]| product(p, k), [x, x] => [0.0, 1.0]).1
}

#[test]
fn a_nested_call_is_right_in_each_mode() {
    assert_eq!(gradient!(by_gradient, 2.0, 5.0), (180.0, 24.0));
    assert_eq!(gradient!(by_jvp, 2.0, 5.0), (180.0, 24.0));
    assert_eq!(gradient!(|k| by_jvp(2.0, k), 5.0), 24.0);
    assert_eq!(jvp!(by_gradient, 2.0 => 1.0, 5.0 => 10.0), (120.0, 420.0));
    assert_eq!(jvp!(by_jvp, 2.0 => 1.0, 5.0 => 10.0), (120.0, 420.0));
    assert_eq!(cotangent::hvp!(by_gradient, 2.0 => 1.0, 5.0), 180.0);
    assert_eq!(derivative!(|x: f64| derivative!(|x: f64| by_jvp(x, 5.0), x), 2.0), 180.0);
    assert_eq!(gradient!(|x: f64| value_and_gradient!(product, [x, x], x).0, 2.0), 80.0);
    assert_eq!(gradient!(|x: f64| gradient!(wide, &[[x; 3]; 3])[1][1], 3.0), 6.0);
}

#[test]
fn a_call_on_the_tape_records_its_gradient() {
    assert_eq!(gradient!(|x: f64, k: f64| x * product([x, 2.0 * x], k), 1.0, 5.0), (200.0, 8.0));
    assert_eq!(gradient!(|x: f64| x * product([2.0, 3.0], 5.0) + product([x, 1.0], 1.0), 7.0), 271.0);
    assert_eq!(gradient!(|a: f32, b: f64| 2.0 * mixed(3, (a, b), true, &[a, 0.5]), 2.0, 5.0), (-60.0, -8.0));
    assert_eq!(gradient!(|x: f64, k: f64| k + norm(x, k), 0.0, 0.0), (0.0, 1.0));
    assert_eq!(gradient!(|x: f64| x + 0.0 * norm(x, 1.0), 0.0), 1.0);
}

#[test]
fn fast_math_keeps_its_own_sweeps() {
    #[differentiable(compiled, fast_math)]
    fn wave(x: f64, y: f64) -> f64 {
        x.sin() * y.exp()
    }
    assert_near(gradient!(wave, 1.0, 0.0), (1.0_f64.cos(), 1.0_f64.sin()));
    assert_near(gradient!(wave, 1e30, 0.0), (1e30_f64.cos(), 1e30_f64.sin()));
}

#[test]
fn a_direction_and_a_capture_from_further_out_keep_their_derivatives() {
    assert_eq!(gradient!(|d: f64| jvp!(|p| product(p, 5.0), [2.0, 3.0] => [d, 0.0]).1, 0.0), 135.0);
    let slope = derivative!(|k: f64| derivative!(|x: f64| gradient!(|p| product(p, k), [x, 3.0])[1], 2.0), 5.0);
    assert_eq!(slope, 27.0);
}

#[test]
fn a_zero_absorbs_an_infinite_slope() {
    assert_eq!(gradient!(norm, 0.0, 0.0), (0.0, 0.0));
    assert_eq!(gradient!(norm, 0.0, 1.0), (f64::INFINITY, 0.0));
    assert_eq!(jvp!(norm, 0.0 => 1.0, 0.0 => 1.0), (0.0, 0.0));
    assert_eq!(derivative!(|k: f64| gradient!(|k| norm(0.0, k), k), 1.0), 0.0);
    assert_eq!(gradient!(|k: f64| k * derivative!(|k| norm(0.0, k), k) + k, 1.0), 1.0);
}
