//! `Param`s in parallel loops, and on other threads.

use std::thread;

use cotangent::{Param, derivative, differentiable, gradient, params, stop_gradient};
use rayon::prelude::*;

use crate::{assert_refused, in_each_pool};

fn plainly(w: &Param<f64>) -> f64 {
    *w.read()
}

#[differentiable]
fn weighted(w: &Param<f64>, count: usize) -> f64 {
    (0..count).into_par_iter().map(|at| at as f64 * w.read().powi(2)).sum()
}

#[test]
fn a_loop_reads_listed_and_other_parameters() {
    let (w, v, other) = (Param::new(3.0), Param::new(vec![1.0, 2.0]), Param::new(2.0));
    in_each_pool(|| {
        let grads = gradient!(
            || {
                let before = v.read();
                weighted(&w, 100) * weighted(&other, 2)
                    + (0..100usize).into_par_iter().map(|at| before[at % 2]).sum::<f64>()
            },
            &params![w, v]
        );
        assert_eq!((grads[&w], &grads[&v][..]), (4950.0 * 6.0 * 4.0, &[50.0, 50.0][..]));
    });
}

#[test]
fn a_loop_reads_what_was_assigned_before_it_in_any_mode() {
    #[differentiable]
    fn through(state: &Param<f64>, x: f64) -> f64 {
        state.set(2.0 * x);
        weighted(state, 3)
    }
    let state = Param::new(0.0);
    in_each_pool(|| {
        assert_eq!(gradient!(|x: f64| through(&state, x), 1.0), 24.0);
        assert_eq!(derivative!(|x: f64| through(&state, x), 1.0), 24.0);
    });
}

#[test]
fn a_loop_sees_the_value_that_its_call_began_with() {
    fn interfere(w: &Param<f64>) {
        thread::scope(|scope| drop(scope.spawn(|| w.set(10.0))));
    }
    let w = Param::new(3.0);
    let grads = gradient!(
        || {
            interfere(&w);
            weighted(&w, 3)
        },
        &params![w]
    );
    assert_eq!(grads[&w], 18.0);
}

#[test]
fn calls_that_steal_each_other_keep_their_parameters_apart() {
    let w = Param::new(3.0);
    in_each_pool(|| {
        (2..150usize).into_par_iter().for_each(|count| {
            let weights = (count * (count - 1) / 2) as f64;
            assert_eq!(gradient!(|| weighted(&w, count), &params![w])[&w], 6.0 * weights);
            assert_eq!(gradient!(|x: f64| x * weighted(&w, count), 1.0), 9.0 * weights);
            assert_eq!(plainly(&w), 3.0);
        });
    });
}

#[test]
fn plain_code_in_a_loop_needs_a_cut() {
    let w = Param::new(3.0);
    assert_refused("code without `#[differentiable]` read", || {
        gradient!(|| (0..4).into_par_iter().map(|_| plainly(&w)).sum::<f64>(), &params![w])
    });
    let cut =
        gradient!(|| (0..4).into_par_iter().map(|_| *w.read() * stop_gradient(plainly(&w))).sum::<f64>(), &params![w]);
    assert_eq!(cut[&w], 12.0);
}

#[test]
fn a_loop_cannot_assign_a_derivative_or_over_one() {
    #[differentiable]
    fn assign(state: &Param<f64>, x: f64) -> f64 {
        (0..4).into_par_iter().for_each(|_| {
            state.set(x);
        });
        *state.read()
    }
    let state = Param::new(3.0);
    assert_refused("in a parallel loop", || gradient!(|x: f64| assign(&state, x), 1.0));
    assert_refused("in a parallel loop", || gradient!(|| assign(&state, 1.0), &params![state]));
    assert_eq!(gradient!(|x: f64| x * assign(&state, 5.0), 1.0), 5.0);
}

#[test]
fn plain_code_on_a_thread_that_differentiated_code_started() {
    #[differentiable]
    fn spawned(w: &Param<f64>) -> f64 {
        thread::scope(|scope| scope.spawn(|| plainly(w)).join())
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
    let (w, other) = (Param::new(3.0), Param::new(2.0));
    in_each_pool(|| {
        assert_refused("on another thread", || gradient!(|| spawned(&w), &params![w]));
        assert_refused("on another thread", || gradient!(|| rayon::join(|| plainly(&w), || 1).0, &params![w]));
        assert_eq!(gradient!(|| *w.read() * spawned(&other), &params![w])[&w], 2.0);
    });
}
