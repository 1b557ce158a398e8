//! Every kind of argument and result, and each thing that is compared.

use std::collections::HashMap;
use std::rc::Rc;

use cotangent::{Differentiable, check_derivatives, differentiable};

use crate::{assert_says, skewed};

#[derive(Differentiable)]
struct Layer {
    weights: Vec<f64>,
    gain: f32,
    #[no_derivative]
    rate: f64,
    repeats: u32,
}

#[test]
fn a_path_leads_through_fields_and_keys() {
    let layers = vec![Layer { weights: vec![0.5, 1.5], gain: 2.0, rate: 0.1, repeats: 2 }];
    #[differentiable]
    fn output(layers: &[Layer], wrong: bool) -> f64 {
        let Layer { weights, gain, rate, repeats } = &layers[0];
        let last = if wrong { skewed(weights[1]) } else { weights[1] };
        (weights[0] * last * *gain as f64 * *rate).powi(*repeats as i32)
    }
    check_derivatives!(output, &layers, false).unwrap();
    assert_says(&check_derivatives!(output, &layers, true).unwrap_err(), &["`layers[0].weights[1]`"]);

    let rates: HashMap<u8, f64> = (0..9).map(|key| (key, f64::from(key))).collect();
    let report = check_derivatives!(|r: &HashMap<u8, f64>| r[&2] * skewed(r[&7]), &rates).unwrap_err();
    assert_says(&report, &["`r[7]` at 7.0"]);
    assert_says(&check_derivatives!(skewed, 1.0).unwrap_err(), &["`<argument 1>`"]);
}

#[test]
fn the_final_contents_of_a_mut_argument_are_outputs() {
    #[differentiable]
    fn step(state: &mut [f64], wrong: bool) {
        state[0] *= state[1];
        state[1] = if wrong { skewed(state[1]) } else { state[1] }.exp();
    }
    let mut state = [2.0, 0.5];
    check_derivatives!(step, &mut state, false).unwrap();
    assert_says(&check_derivatives!(step, &mut state, true).unwrap_err(), &["`final state[1]` by `state[1]`"]);
    assert_eq!(state, [2.0, 0.5]);
}

#[test]
fn constants_start_each_run_as_they_were_given() {
    #[differentiable]
    fn draw(x: f64, #[no_derivative] data: &[f64], #[no_derivative] seed: &mut u32, name: &str) -> f64 {
        *seed += 1;
        x * x * data[0] * f64::from(*seed) * name.len() as f64
    }
    let data = [3.0];
    assert_says(&check_derivatives!(draw, 2.0, &data, &mut 7, "ab").unwrap(), &["1 derivatives"]);
    check_derivatives!(|x| draw(x, &data, &mut 1, "a"), 2.0).unwrap();
}

#[test]
fn a_param_may_carry_a_derivative_on_the_way() {
    let scratch = cotangent::Param::new(0.0);
    #[differentiable]
    fn through(scratch: &cotangent::Param<f64>, x: f64) -> f64 {
        scratch.set(x * x);
        scratch.read().abs() + x
    }
    assert_eq!(check_derivatives!(|x: f64| through(&scratch, x), 0.0).unwrap().hazards().len(), 1);
}

#[test]
fn a_shared_value_moves_as_one() {
    let shared = Rc::new(2.0);
    let triple = (shared.clone(), shared, 5.0);
    let report = check_derivatives!(|t: &(Rc<f64>, Rc<f64>, f64)| *t.0 * *t.1 * skewed(t.2), &triple).unwrap_err();
    assert_says(&report, &["1 of 2", "`t.2` at 5.0"]);
}

#[test]
fn a_constructor_does_not_move_the_point_again() {
    #[derive(Differentiable)]
    #[tangent(construct = Direction::new)]
    struct Direction {
        x: f64,
        y: f64,
    }
    impl Direction {
        fn new(x: f64, y: f64) -> Self {
            Self { x: x / x.hypot(y), y: y / x.hypot(y) }
        }
    }
    check_derivatives!(|d: &Direction| d.x * d.x + d.y * d.y, &Direction::new(3.0, 4.0)).unwrap();
}

#[test]
fn a_twin_with_another_value_fails() {
    #[derive(Differentiable)]
    struct Halving(f64);
    impl Clone for Halving {
        fn clone(&self) -> Self {
            Halving(self.0 / 2.0)
        }
    }
    let report = check_derivatives!(|h: &Halving| h.clone().0, &Halving(3.0)).unwrap_err();
    assert_says(&report, &["is 1.5 in the plain function, but 3.0"]);
}

/// The compiled tier takes a `vec!` that it cannot see for std's, so here it alone is wrong.
#[test]
fn the_compiled_sweeps_are_checked_too() {
    macro_rules! vec {
        ($a:expr, $b:expr) => {
            Vec::from([$b, $a])
        };
        ($($other:tt)*) => {
            std::vec![$($other)*]
        };
    }
    #[differentiable(compiled)]
    fn first(a: f64, b: f64) -> f64 {
        let pair = vec![a, b];
        pair[0]
    }
    let report = check_derivatives!(first, 1.0, 1.0).unwrap_err();
    assert_says(&report, &["reverse mode        0.0 (agrees)", "compiled sweeps     1.0\n"]);
}

#[test]
fn a_check_of_nothing_fails() {
    assert_says(&check_derivatives!(|n: i32| f64::from(n), 3).unwrap_err(), &["no argument"]);
    assert_says(&check_derivatives!(|x: f64| (x > 0.0).then_some(x), -1.0).unwrap_err(), &["nothing to check"]);
}

#[test]
fn methods_generics_and_fallible_results() -> Result<(), Box<dyn std::error::Error>> {
    #[derive(Differentiable)]
    enum Shape {
        Disc(f64),
        Box { sides: [f64; 2] },
    }
    #[differentiable]
    impl Shape {
        fn area(&self, scale: f64) -> Result<f64, String> {
            match self {
                _ if scale < 0.0 => Err("negative".into()),
                Shape::Disc(radius) => Ok(scale * radius * radius),
                Shape::Box { sides } => Ok(scale * sides[0] * sides[1]),
            }
        }
    }
    #[differentiable]
    fn squares<const N: usize>(x: [f64; N], owned: Vec<f64>) -> [f64; N] {
        x.map(|v| v * v * owned[0])
    }
    check_derivatives!(Shape::area, &Shape::Disc(2.0), 0.0)?;
    check_derivatives!(Shape::area, &Shape::Box { sides: [1.0, 2.0] }, 3.0)?;
    check_derivatives!(squares, [1.0, -2.0], vec![3.0])?;
    check_derivatives!(f64::atan2, 1.0, -2.0)?;
    Ok(())
}
