//! Every mode and order, both tiers, and roots inside residuals.

use cotangent::{
    Param, Tier, check_derivatives, derivative, differentiable, explain, gradient, hessian, hvp, jacobian, jvp, params,
    sparse_hessian, sparse_jacobian,
};

use crate::{assert_all_close, assert_close, bisect, cube_root};

#[test]
fn a_scalar_root_has_every_order() {
    assert_close(gradient!(cube_root, 8.0), 1.0 / 12.0);
    assert_close(derivative!(cube_root, 8.0), 1.0 / 12.0);
    assert_close(gradient!(|a: f64| gradient!(cube_root, a), 8.0), -1.0 / 144.0);
    assert_close(derivative!(|a: f64| gradient!(|a: f64| derivative!(cube_root, a), a), 8.0), 10.0 / 27.0 / 256.0);
    assert!(check_derivatives!(cube_root, 8.0).is_ok());
}

#[differentiable]
fn product_and_ratio(x: &[f64], p: &[f64]) -> Vec<f64> {
    vec![x[0] * x[1] - p[0], x[0] / x[1] - p[1]]
}

#[differentiable(root_of = product_and_ratio)]
fn sides(p: &[f64]) -> Vec<f64> {
    vec![(p[0] * p[1]).sqrt(), (p[0] / p[1]).sqrt()]
}

#[differentiable(compiled)]
fn width(p: &[f64]) -> f64 {
    sides(p)[0]
}

#[test]
fn a_system_has_jacobians_and_hessians() {
    let p = [9.0, 4.0];
    let (slopes, curvatures) = ([1.0 / 3.0, 0.75, 1.0 / 12.0, -3.0 / 16.0], [-1.0 / 54.0, 1.0 / 24.0, -3.0 / 32.0]);
    let (dense, sparse) = (jacobian!(sides, &p), sparse_jacobian!(sides, &p));
    assert_all_close(&[dense[(0, 0)], dense[(0, 1)], dense[(1, 0)], dense[(1, 1)]], &slopes);
    assert_all_close(sparse.values(), &slopes);
    assert_all_close(&gradient!(width, &p), &slopes[..2]);
    assert_all_close(&jvp!(sides, &p => &[0.0, 1.0]).1, &[slopes[1], slopes[3]]);

    let (compiled, taped) = (hessian!(width, &p), hessian!(|p: &[f64]| sides(p)[0], &p));
    for h in [compiled, taped, sparse_hessian!(width, &p).to_dense()] {
        assert_all_close(&[h[(0, 0)], h[(0, 1)], h[(1, 1)]], &curvatures);
    }
    assert_all_close(&hvp!(width, &p => &[1.0, 0.0]), &curvatures[..2]);
}

#[test]
fn a_compiled_caller_stays_compiled() {
    #[differentiable(compiled)]
    fn total(a: &[f64]) -> f64 {
        a.iter().map(|&a| a * cube_root(a)).sum()
    }
    assert_eq!(explain!(total).tier(), Tier::Compiled);
    assert_all_close(&gradient!(total, &[8.0, 27.0]), &[8.0 / 3.0, 4.0]);
}

#[test]
fn equations_that_do_not_meet_have_a_sparse_jacobian() {
    #[differentiable]
    fn squares(x: &[f64], a: &[f64]) -> Vec<f64> {
        x.iter().zip(a).map(|(x, a)| x * x - a).collect()
    }
    #[differentiable(root_of = squares)]
    fn roots(a: &[f64]) -> Vec<f64> {
        a.iter().map(|a| a.sqrt()).collect()
    }
    assert_all_close(sparse_jacobian!(roots, &[1.0, 4.0, 16.0]).values(), &[0.5, 0.25, 0.125]);
}

#[test]
fn a_residual_may_hold_a_root() {
    #[differentiable]
    fn residual(x: f64, a: f64) -> f64 {
        cube_root(x) - a
    }
    #[differentiable(root_of = residual)]
    fn cube(a: f64) -> f64 {
        bisect(0.0, 100.0, |x| residual(x, a))
    }
    assert_close(gradient!(cube, 2.0), 12.0);
    assert_close(derivative!(|a: f64| gradient!(cube, a), 3.0), 18.0);
}

#[test]
fn a_residual_may_be_a_gradient() {
    #[differentiable]
    fn slope(x: f64, a: f64) -> f64 {
        gradient!(|x: f64| x.exp() - a * x, x)
    }
    #[differentiable(root_of = slope)]
    fn minimiser(a: f64) -> f64 {
        bisect(-9.0, 9.0, |x| slope(x, a))
    }
    assert_close(gradient!(minimiser, 4.0), 0.25);
    assert_close(derivative!(|a: f64| gradient!(minimiser, a), 4.0), -1.0 / 16.0);
}

#[test]
fn a_residual_may_call_a_rule_that_has_one_mode() {
    #[differentiable(pullback = square_map)]
    fn backwards(x: f64) -> f64 {
        x * x
    }
    #[differentiable(pushforward = square_map)]
    fn forwards(x: f64) -> f64 {
        x * x
    }
    fn square_map(x: f64) -> (f64, impl Fn(f64) -> f64) {
        (x * x, move |d| 2.0 * x * d)
    }
    #[differentiable]
    fn residual(x: f64, a: f64, is_reverse: bool) -> f64 {
        (if is_reverse { backwards(x) } else { forwards(x) }) - a
    }
    #[differentiable(root_of = residual)]
    fn root(a: f64, _is_reverse: bool) -> f64 {
        a.sqrt()
    }
    assert_close(gradient!(|a: f64| root(a, true), 4.0), 0.25);
    assert_close(derivative!(|a: f64| root(a, false), 4.0), 0.25);
}

#[test]
fn a_residual_may_read_a_param() {
    static WEIGHT: std::sync::LazyLock<Param<f64>> = std::sync::LazyLock::new(|| Param::new(2.0));
    #[differentiable]
    fn residual(x: f64, a: f64) -> f64 {
        *WEIGHT.read() * x * x - a
    }
    #[differentiable(root_of = residual)]
    fn root(a: f64) -> f64 {
        bisect(0.0, 9.0, |x| residual(x, a))
    }
    #[differentiable]
    fn loss(a: f64) -> f64 {
        3.0 * root(a)
    }
    assert_close(gradient!(|| loss(8.0), &params![WEIGHT])[&*WEIGHT], -1.5);
    assert_close(gradient!(loss, 8.0), 0.375);
}
