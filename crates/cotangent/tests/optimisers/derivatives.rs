//! Functions and parameters of each form.

use std::cell::RefCell;
use std::rc::Rc;

use argmin::core::{CostFunction, Gradient, Hessian, Jacobian, Operator};
use cotangent::{Differentiable, argmin_problem, differentiable};

#[differentiable(compiled)]
fn weighted(x: &[f64], weights: &[f64]) -> f64 {
    x.iter().zip(weights).map(|(x, weight)| weight * x * x * x).sum()
}

#[differentiable(compiled)]
fn products(x: &[f64]) -> Vec<f64> {
    vec![x[0] * x[1], 5.0 * x[0], x[1] * x[1]]
}

#[differentiable(compiled)]
fn cube(x: f32) -> f32 {
    x * x * x
}

#[test]
fn a_scalar_function_is_evaluated_at_the_solvers_point() {
    let (weights, point) = (vec![1.0, 2.0], vec![2.0, 3.0]);
    let problem = argmin_problem!(|x| weighted(x, &weights), &[0.0; 2][..]);
    assert_eq!(problem.cost(&point).unwrap(), 62.0);
    assert_eq!(problem.gradient(&point).unwrap(), [12.0, 54.0]);
    assert_eq!(problem.hessian(&point).unwrap().as_slice(), [12.0, 0.0, 0.0, 36.0]);
}

#[test]
fn a_vector_function_has_a_row_for_each_residual() {
    let (problem, point) = (argmin_problem!(products, &vec![0.0; 2]), vec![2.0, 3.0]);
    assert_eq!(problem.apply(&point).unwrap(), [6.0, 10.0, 9.0]);
    let jacobian = problem.jacobian(&point).unwrap();
    assert_eq!((jacobian.nrows(), jacobian.as_slice()), (3, &[3.0, 2.0, 5.0, 0.0, 0.0, 6.0][..]));
}

#[test]
fn an_f32_passed_by_value_is_rounded_and_widened() {
    let problem = argmin_problem!(cube, 1.0);
    assert_eq!(problem.gradient(&vec![2.0 + 1e-12]).unwrap(), [12.0]);
}

#[test]
fn a_moving_closure_outlives_its_scope_and_crosses_threads() {
    fn problem(weights: Vec<f64>) -> impl Gradient<Param = Vec<f64>, Gradient = Vec<f64>> + Send + Sync + Clone {
        let start = vec![0.0; weights.len()];
        argmin_problem!(move |x: &[f64]| weighted(x, &weights) + x[0], &start)
    }
    let problem = problem(vec![1.0, 2.0]);
    assert_eq!(std::thread::spawn(move || problem.gradient(&vec![2.0, 3.0]).unwrap()).join().unwrap(), [13.0, 54.0]);
}

#[derive(Differentiable)]
struct Tied {
    first: Rc<RefCell<f64>>,
    second: Rc<RefCell<f64>>,
    #[no_derivative]
    scale: f64,
}

#[differentiable]
impl Tied {
    fn energy(&self) -> f64 {
        self.scale * *self.first.borrow() * *self.second.borrow()
    }
}

#[test]
fn a_shared_cell_is_one_parameter_and_the_start_keeps_its_own() {
    let cell = Rc::new(RefCell::new(1.0));
    let problem = argmin_problem!(Tied::energy, &Tied { first: cell.clone(), second: cell.clone(), scale: 10.0 });
    assert_eq!(problem.cost(&vec![3.0, 7.0]).unwrap(), 90.0);
    assert_eq!(problem.gradient(&vec![3.0, 7.0]).unwrap(), [60.0, 0.0]);
    assert_eq!((*cell.borrow(), problem.start()), (1.0, vec![1.0, 1.0]));
}

#[test]
fn a_closure_in_a_method_reads_self_and_returns_early() {
    struct Survey {
        heights: Vec<f64>,
    }
    impl Survey {
        fn slopes(&self, level: f64) -> Vec<f64> {
            let problem = argmin_problem!(
                |&[level]: &[f64; 1]| -> Vec<f64> {
                    if level < 0.0 {
                        return vec![-level];
                    }
                    self.heights.iter().map(|height| height * level).collect()
                },
                &[level]
            );
            problem.jacobian(&problem.start()).unwrap().into_vec()
        }
    }
    let survey = Survey { heights: vec![2.0, 3.0] };
    assert_eq!((survey.slopes(1.0), survey.slopes(-1.0)), (vec![2.0, 3.0], vec![-1.0]));
}
