//! What stops a solver is an `Err` that says why.

use std::num::ParseFloatError;

use argmin::core::{CostFunction, Executor, Gradient, Hessian, Jacobian, Operator};
use argmin::solver::newton::Newton;
use cotangent::{Differentiable, argmin_problem, differentiable};

#[test]
fn a_wrong_length_names_both() {
    let (scalar, vector) = (argmin_problem!(|x| x[0] * x[1], &[1.0_f64; 2]), argmin_problem!(|x| x, [1.0_f64; 2]));
    let long = vec![0.0; 3];
    let errors = [
        scalar.cost(&long).err(),
        scalar.gradient(&long).err(),
        scalar.hessian(&long).err(),
        scalar.parameters(&long).err(),
        vector.apply(&long).err(),
        vector.jacobian(&long).err(),
    ];
    for error in errors {
        assert_eq!(error.unwrap().to_string(), "the value has a flat length of 2, but the slice has length 3");
    }
}

#[differentiable]
fn logarithm(x: f64) -> Result<f64, String> {
    if x > 0.0 { Ok(x.ln()) } else { Err(format!("{x} is not positive")) }
}

#[differentiable]
fn scaled(x: f64, factor: &str) -> Result<[f64; 1], ParseFloatError> {
    Ok([x * factor.parse::<f64>()?])
}

#[test]
fn the_functions_error_keeps_its_words_or_its_type() {
    let problem = argmin_problem!(logarithm, 2.0);
    assert_eq!(problem.gradient(&problem.start()).unwrap(), [0.5]);
    let outside = vec![-1.0];
    for error in [problem.cost(&outside).err(), problem.gradient(&outside).err(), problem.hessian(&outside).err()] {
        assert_eq!(error.unwrap().to_string(), "-1 is not positive");
    }
    let problem = argmin_problem!(|x| scaled(x, "two"), 1.0);
    assert!(problem.apply(&outside).unwrap_err().is::<ParseFloatError>());
    assert!(problem.jacobian(&outside).unwrap_err().is::<ParseFloatError>());
}

#[derive(Differentiable)]
#[tangent(construct = |size: f64| (size != 0.0).then(|| Magnitude(size.abs())))]
struct Magnitude(f64);

#[test]
fn a_constructor_may_refuse_a_float_but_not_change_it() {
    let problem = argmin_problem!(|m: &Magnitude| 3.0 * m.0, &Magnitude(1.0));
    assert_eq!(problem.gradient(&vec![2.0]).unwrap(), [3.0]);
    assert!(problem.gradient(&vec![0.0]).unwrap_err().to_string().contains("was refused"));
    assert!(problem.gradient(&vec![-2.0]).unwrap_err().to_string().contains("changed `.0` from -2 to 2"));
}

#[test]
fn a_singular_hessian_stops_newton() {
    let problem = argmin_problem!(|x: &[f64]| x[0] * x[0], &[1.0, 1.0]);
    let solved =
        Executor::new(&problem, Newton::<f64>::new()).configure(|s| s.param(problem.start()).max_iters(1)).run();
    assert_eq!(solved.err().unwrap().to_string(), "a 2 × 2 matrix has no inverse: it is singular");
}
