//! What `hvp!` takes and gives.

use std::rc::Rc;

use cotangent::{Differentiable, differentiable, gradient, hvp, value_and_hvp, value_gradient_and_hvp};

#[differentiable]
pub fn rosenbrock(x: &[f64]) -> f64 {
    x.windows(2).map(|w| 100.0 * (w[1] - w[0] * w[0]).powi(2) + (1.0 - w[0]).powi(2)).sum()
}

#[test]
fn each_form_gives_its_parts() {
    assert_eq!(hvp!(rosenbrock, &[1.0, 1.0] => &[1.0, 2.0]), [2.0, 0.0]);
    assert_eq!(value_and_hvp!(rosenbrock, &[0.0, 1.0] => [1.0, 1.0]), (101.0, vec![-398.0, 200.0]));
    assert_eq!(
        value_gradient_and_hvp!(rosenbrock, &[0.0, 1.0] => vec![1.0, 1.0]),
        (101.0, vec![-2.0, 200.0], vec![-398.0, 200.0])
    );
}

#[test]
fn an_argument_without_a_direction_is_a_constant() {
    assert_eq!(hvp!(|a: f64, b: f64| a * a * b, 2.0 => 1.0, 3.0), 6.0);
    assert_eq!(hvp!(|a: f64, b: f64| a * a * b, 2.0 => 1.0, 3.0 => 0.0), (6.0, 4.0));
    assert_eq!(hvp!(|n: i32, a: f32| a.powi(n), 3, 2.0 => 1.0), 12.0);
}

#[derive(Differentiable)]
pub struct Spring {
    pub stiffness: f32,
    pub stretch: Vec<f64>,
    #[no_derivative]
    pub scale: f64,
}

#[test]
fn a_struct_has_its_tangent() {
    let spring = Spring { stiffness: 5.0, stretch: vec![2.0], scale: 0.5 };
    let direction = SpringTangent { stiffness: 1.0, stretch: vec![3.0] };
    let product = hvp!(|s: &Spring| s.scale * f64::from(s.stiffness) * s.stretch[0].powi(2), &spring => direction);
    assert_eq!(product, SpringTangent { stiffness: 6.0, stretch: vec![17.0] });
}

#[test]
fn a_shared_value_has_its_product_at_its_first_place() {
    let shared = Rc::new(2.0);
    let pair = (shared.clone(), shared);
    let (first, second) = hvp!(|p: &(Rc<f64>, Rc<f64>)| *p.0 * *p.1, &pair => (Box::new(1.0), Box::new(0.0)));
    assert_eq!((*first, *second), (2.0, 0.0));
}

#[differentiable]
pub fn square_in_place(x: &mut [f64]) -> f64 {
    x.iter_mut().for_each(|x| *x *= *x);
    x.iter().product()
}

#[test]
fn a_mutable_argument_is_written_once() {
    let mut x = [2.0, 3.0];
    assert_eq!(hvp!(square_in_place, &mut x => [1.0, 0.0]), [18.0, 24.0]);
    assert_eq!(x, [4.0, 9.0]);
}

#[differentiable]
pub fn checked_cube(x: f64) -> Result<(f64, usize), String> {
    if x < 0.0 { Err("negative".to_owned()) } else { Ok((x * x * x, 7)) }
}

#[test]
fn by_products_and_errors_pass_through() {
    assert_eq!(value_and_hvp!(checked_cube, 2.0 => 1.0), Ok(((8.0, 7), 12.0)));
    assert_eq!(hvp!(checked_cube, -2.0 => 1.0), Err("negative".to_owned()));
}

#[test]
fn the_function_may_take_a_derivative_itself() {
    assert_eq!(hvp!(|x: f64| x * gradient!(|y: f64| x * y * y, x), 2.0 => 1.0), 24.0);
}

#[test]
#[should_panic(expected = "has length 3, but its tangent has length 2")]
fn a_direction_must_fit() {
    let start = [1.0; 3];
    hvp!(rosenbrock, &start => [1.0, 2.0]);
}
