//! `argmin_problem!` on the backends of `argmin-math`, whose versions are not those that cotangent knows.

use argmin::core::{Executor, Jacobian, State};
use argmin::solver::gaussnewton::GaussNewton;
use argmin::solver::linesearch::MoreThuenteLineSearch;
use argmin::solver::newton::Newton;
use argmin::solver::quasinewton::LBFGS;
use argmin::solver::trustregion::{Steihaug, TrustRegion};
use cotangent::{argmin_problem, differentiable};
use nalgebra_0_34::{DMatrix, DVector};
use ndarray_0_16::{Array1, Array2, array};

#[differentiable]
fn residuals([a, b]: [f64; 2]) -> [f64; 3] {
    [a * b - 6.0, a - 2.0, b * b - 9.0]
}

#[differentiable]
fn cost(point: [f64; 2]) -> f64 {
    residuals(point).iter().map(|residual| residual * residual).sum()
}

macro_rules! assert_solves {
    ($problem:ident, $solver:expr) => {
        let executor = Executor::new(&$problem, $solver);
        let solved = executor.configure(|state| state.param($problem.start()).max_iters(30)).run().unwrap();
        let [a, b] = $problem.parameters(solved.state.get_param().unwrap()).unwrap();
        assert!((a - 2.0).hypot(b - 3.0) < 1e-6, "({a}, {b}) is not (2, 3)");
    };
}

#[test]
fn nalgebra() {
    let problem = argmin_problem!(cost, [3.0, 4.0]).with_backend(DVector::from_vec, DMatrix::zeros);
    assert_solves!(problem, LBFGS::new(MoreThuenteLineSearch::new(), 5));
    assert_solves!(problem, Newton::<f64>::new());

    let problem = argmin_problem!(residuals, [3.0, 4.0]).with_backend(DVector::from_vec, DMatrix::zeros);
    assert_eq!(
        problem.jacobian(&problem.start()).unwrap(),
        DMatrix::from_row_slice(3, 2, &[4.0, 3.0, 1.0, 0.0, 0.0, 8.0])
    );
    assert_solves!(problem, GaussNewton::<f64>::new());
}

#[test]
fn ndarray() {
    let zeros = |m, n| Array2::zeros((m, n));
    let problem = argmin_problem!(cost, [3.0, 4.0]).with_backend(Array1::from_vec, zeros);
    assert_solves!(problem, TrustRegion::new(Steihaug::new()));

    let problem = argmin_problem!(residuals, [3.0, 4.0]).with_backend(Array1::from_vec, zeros);
    assert_eq!(problem.jacobian(&problem.start()).unwrap(), array![[4.0, 3.0], [1.0, 0.0], [0.0, 8.0]]);
}
