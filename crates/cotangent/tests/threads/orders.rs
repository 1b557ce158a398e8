//! Parallel loops under every kind of derivative, and derivatives inside parallel loops.

use cotangent::{
    check_derivatives, derivative, differentiable, gradient, hessian, hvp, jacobian, pullback, sparse_hessian,
    sparse_jacobian,
};
use rayon::prelude::*;

use crate::{assert_close, in_each_pool, point};

/// The `dyn` keeps it, and its callers, in the general tier.
#[differentiable]
fn cubes(x: &[f64]) -> Vec<f64> {
    let cube: &(dyn Fn(f64) -> f64 + Sync) = &|a| a * a * a;
    x.par_iter().map(|&a| cube(a)).collect()
}

#[differentiable]
fn total(x: &[f64]) -> f64 {
    cubes(x).into_par_iter().sum()
}

fn diagonal(entries: Vec<f64>) -> Vec<f64> {
    let n = entries.len();
    (0..n * n).map(|at| if at / n == at % n { entries[at / n] } else { 0.0 }).collect()
}

#[test]
fn a_pullback_runs_twice_and_on_another_thread() {
    in_each_pool(|| {
        let x = point(300);
        let (_, back) = pullback!(total, &x[..]);
        assert_close(&back(1.0), x.iter().map(|a| 3.0 * a * a));
        let again = std::thread::scope(|scope| scope.spawn(move || back(2.0)).join().unwrap());
        assert_close(&again, x.iter().map(|a| 6.0 * a * a));
    });
}

#[test]
fn matrices() {
    in_each_pool(|| {
        let x = point(70);
        let (first, second) = (x.iter().map(|a| 3.0 * a * a), x.iter().map(|a| 6.0 * a));
        assert_close(&hvp!(total, &x[..] => &x), x.iter().map(|a| 6.0 * a * a));
        assert_close(&hvp!(|x: &[f64]| 1.0 * total(x), &x[..] => &x), x.iter().map(|a| 6.0 * a * a));
        assert_close(jacobian!(total, &x[..]).as_slice(), first.clone());
        assert_close(jacobian!(cubes, &x[..]).as_slice(), diagonal(first.clone().collect()));
        assert_close(hessian!(total, &x[..]).as_slice(), diagonal(second.clone().collect()));
        assert_close(sparse_jacobian!(cubes, &x[..]).values(), first);
        assert_close(sparse_hessian!(total, &x[..]).values(), second);
    });
}

#[test]
fn the_checker_sees_into_a_loop() {
    #[differentiable]
    fn short_cut(x: &[f64]) -> f64 {
        x.par_iter().map(|&a| if a == 0.0 { 0.0 } else { a * a }).sum()
    }
    check_derivatives!(total, &point(100)[..]).unwrap();
    assert_eq!(check_derivatives!(short_cut, &[1.0, 0.0, 2.0][..]).unwrap().hazards().len(), 1);
}

#[test]
fn a_gradient_of_a_gradient() {
    #[differentiable]
    fn steepness(x: &[f64]) -> f64 {
        gradient!(total, x).par_iter().map(|slope| slope * slope).sum()
    }
    in_each_pool(|| {
        let x = point(500);
        assert_close(&gradient!(steepness, &x[..]), x.iter().map(|a| 36.0 * a.powi(3)));
    });
}

#[test]
fn derivatives_inside_a_differentiated_loop() {
    #[differentiable]
    fn function(x: &[f64]) -> f64 {
        let inner = |a: f64| gradient!(|t: f64| (0..3).into_par_iter().map(|_| a * t * t).sum::<f64>(), a);
        x.par_iter().map(|&a| inner(a) + derivative!(|t: f64| t.sin(), a)).sum()
    }
    in_each_pool(|| {
        let x = point(200);
        assert_close(&gradient!(function, &x[..]), x.iter().map(|a| 12.0 * a - a.sin()));
    });
}

/// A thread that waits for its own loop steals the other calls.
#[test]
fn independent_gradients_with_loops_of_their_own() {
    in_each_pool(|| {
        (1..200).into_par_iter().for_each(|length| {
            let x = point(length);
            assert_close(&gradient!(total, &x[..]), x.iter().map(|a| 3.0 * a * a));
        });
    });
}

#[test]
fn plain_code_in_a_loop_takes_gradients_in_parallel() {
    fn slope_of_cubes(at: usize) -> f64 {
        (0..4).into_par_iter().map(|_| gradient!(total, &[at as f64, 1.0][..])[0]).sum()
    }
    in_each_pool(|| {
        let x = point(100);
        let slopes = gradient!(
            |x: &[f64]| (0..x.len()).into_par_iter().map(|at| x[at] * slope_of_cubes(at)).sum::<f64>(),
            &x[..]
        );
        assert_close(&slopes, (0..100).map(|at| 12.0 * f64::from(at * at)));
    });
}
