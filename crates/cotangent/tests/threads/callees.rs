//! Compiled functions and custom rules inside a parallel loop on the tape.

use std::rc::Rc;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

use cotangent::{differentiable, gradient, hvp, jacobian, jvp, pullback};
use rayon::prelude::*;

use crate::{assert_close, assert_refused, in_each_pool, point, pool};

#[test]
fn compiled_callees_with_many_results() {
    #[differentiable(compiled)]
    fn fifth_powers(x: &[f64]) -> Vec<f64> {
        let mut powers = x.to_vec();
        for _ in 0..4 {
            for at in 0..x.len() {
                powers[at] *= x[at];
            }
        }
        powers
    }
    #[differentiable]
    fn function(x: &[f64]) -> f64 {
        let terms: &(dyn Fn(&[f64]) -> f64 + Sync) = &|row| fifth_powers(row).iter().sum();
        terms(x) + x.par_chunks(100).map(terms).sum::<f64>() + terms(x)
    }
    let x = point(20_000);
    for threads in [1, 3] {
        pool(threads).install(|| {
            let (_, back) = pullback!(function, &x[..]);
            assert_close(&back(1.0), x.iter().map(|a| 15.0 * a.powi(4)));
            assert_close(&back(2.0), x.iter().map(|a| 30.0 * a.powi(4)));
            assert_close(&hvp!(function, &x[..] => &x), x.iter().map(|a| 60.0 * a.powi(4)));
        });
    }
}

#[test]
fn a_rule_that_cannot_change_threads_is_run_and_dropped() {
    static ALIVE: AtomicIsize = AtomicIsize::new(0);
    struct Slope(f64);
    impl Drop for Slope {
        fn drop(&mut self) {
            ALIVE.fetch_sub(1, Relaxed);
        }
    }
    fn square_pullback(x: f64) -> (f64, impl Fn(f64) -> f64) {
        ALIVE.fetch_add(1, Relaxed);
        let slope = Rc::new(Slope(2.0 * x));
        (x * x, move |cotangent| cotangent * slope.0)
    }
    #[differentiable(pullback = square_pullback)]
    fn square(x: f64) -> f64 {
        x * x
    }
    #[differentiable]
    fn squares(x: &[f64]) -> Vec<f64> {
        x.par_iter().map(|&a| square(a)).collect()
    }
    in_each_pool(|| {
        (1..20).into_par_iter().for_each(|tens| {
            let x = point(10 * tens);
            assert_close(&gradient!(|x: &[f64]| squares(x).iter().sum::<f64>(), &x[..]), x.iter().map(|a| 2.0 * a));
        });
        // Forward mode is tried first, and a worker finds that the rule does not give it.
        assert_eq!(jacobian!(squares, &[1.0, 2.0][..]).as_slice(), [2.0, 0.0, 0.0, 4.0]);
    });
    assert_eq!(ALIVE.load(Relaxed), 0);

    let (_, back) = pool(2).install(|| pullback!(squares, &[1.0, 2.0][..]));
    assert_refused("only on the thread that made it", || back(vec![1.0, 1.0]));
}

#[test]
fn a_rule_of_every_order() {
    #[differentiable(derivative = |y| y)]
    fn grown(x: f64) -> f64 {
        x.exp()
    }
    #[differentiable]
    fn function(x: &[f64]) -> f64 {
        x.par_iter().map(|&a| grown(a)).sum()
    }
    in_each_pool(|| {
        let x = point(100);
        assert_close(&[jvp!(function, &x[..] => &x).1], [x.iter().map(|a| a * a.exp()).sum()]);
        assert_close(&hvp!(function, &x[..] => &x), x.iter().map(|a| a * a.exp()));
        let again = gradient!(|x: &[f64]| gradient!(function, x).iter().sum::<f64>(), &x[..]);
        assert_close(&again, x.iter().map(|a| a.exp()));
    });
}

#[test]
fn a_compiled_loop_and_a_solver_inside_a_loop_on_the_tape() {
    #[differentiable(compiled)]
    fn cubes(x: &[f64]) -> f64 {
        x.par_iter().map(|a| a * a * a).sum()
    }
    #[differentiable]
    fn residual(root: f64, square: f64) -> f64 {
        root * root - square
    }
    #[differentiable(root_of = residual)]
    fn root(square: f64) -> f64 {
        square.sqrt()
    }
    #[differentiable(checkpoint)]
    fn fourth_powers(x: &[f64]) -> f64 {
        let power: &(dyn Fn(f64) -> f64 + Sync) = &|a| a.powi(4);
        x.par_iter().map(|&a| power(a)).sum()
    }
    let x = point(4000);
    let row = |at: usize| if at.is_multiple_of(500) { 0.5 / x[at].sqrt() } else { 0.0 };
    for threads in [1, 3] {
        pool(threads).install(|| {
            let slopes = gradient!(
                |x: &[f64]| {
                    x.par_chunks(500).map(|row| cubes(row) + root(row[0]) + fourth_powers(row)).sum::<f64>()
                        + fourth_powers(x)
                },
                &x[..]
            );
            assert_close(&slopes, x.iter().enumerate().map(|(at, a)| 3.0 * a * a + 8.0 * a.powi(3) + row(at)));
        });
    }
}
