//! Each family of solvers reaches a known minimum.

use argmin::core::{Executor, State};
use argmin::solver::gaussnewton::{GaussNewton, GaussNewtonLS};
use argmin::solver::linesearch::MoreThuenteLineSearch;
use argmin::solver::newton::{Newton, NewtonCG};
use argmin::solver::quasinewton::{BFGS, LBFGS};
use argmin::solver::trustregion::{Dogleg, Steihaug, TrustRegion};
use argmin_math::ArgminInv;
use cotangent::{Differentiable, Matrix, argmin_problem, differentiable};

use crate::assert_near;

macro_rules! best {
    ($problem:ident, $solver:expr $(, $option:ident($value:expr))?) => {{
        let executor = Executor::new(&$problem, $solver);
        let solved = executor.configure(|s| s.param($problem.start()).max_iters(60)$(.$option($value))?).run().unwrap();
        $problem.parameters(solved.state.get_best_param().unwrap()).unwrap()
    }};
}

#[differentiable]
fn rosenbrock(x: &[f64]) -> f64 {
    (1.0 - x[0]).powi(2) + 100.0 * (x[1] - x[0] * x[0]).powi(2)
}

#[test]
fn minimisers_find_the_bottom_of_rosenbrocks_valley() {
    let (problem, search) = (argmin_problem!(rosenbrock, &[-1.2, 1.0]), MoreThuenteLineSearch::new);
    let identity = vec![vec![1.0, 0.0], vec![0.0, 1.0]];
    assert_near(&best!(problem, LBFGS::new(search(), 5)), &[1.0; 2], 1e-6);
    assert_near(&best!(problem, BFGS::new(search()), inv_hessian(identity)), &[1.0; 2], 1e-6);
    assert_near(&best!(problem, Newton::<f64>::new()), &[1.0; 2], 1e-6);
    assert_near(&best!(problem, TrustRegion::new(Steihaug::new())), &[1.0; 2], 1e-6);
    assert_near(&best!(problem, TrustRegion::new(Dogleg::new())), &[1.0; 2], 1e-6);
    let problem = argmin_problem!(|x: &[f64]| (x[0] - 1.0).cosh() + (x[0] - x[1]).powi(2), &[2.0, 0.0]);
    assert_near(&best!(problem, NewtonCG::new(search())), &[1.0; 2], 1e-6);
}

#[derive(Differentiable)]
struct Decay {
    amount: f64,
    rate: f64,
    #[no_derivative]
    floor: f64,
}

#[test]
fn gauss_newton_fits_a_struct() {
    let data: Vec<(f64, f64)> = (0..9).map(f64::from).map(|t| (t, 0.5 + 3.0 * (-0.4 * t).exp())).collect();
    let problem = argmin_problem!(
        |d: &Decay| data.iter().map(|&(t, y)| d.floor + d.amount * (-d.rate * t).exp() - y).collect::<Vec<_>>(),
        &Decay { amount: 2.0, rate: 0.5, floor: 0.5 }
    );
    let searching = GaussNewtonLS::new(MoreThuenteLineSearch::new());
    for fitted in [best!(problem, GaussNewton::<f64>::new()), best!(problem, searching)] {
        assert_near(&[fitted.amount, fitted.rate, fitted.floor], &[3.0, 0.4, 0.5], 1e-6);
    }
}

#[test]
fn an_inverse_pivots_and_is_not_transposed() {
    let inverse = Matrix::from_rows(2, 2, vec![0.0, 2.0, 4.0, 8.0]).inv().unwrap();
    assert_eq!(inverse.as_slice(), [-1.0, 0.25, 0.5, 0.0]);
}
