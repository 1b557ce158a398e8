//! Where plain values meet a twin: callees without the attribute, constants, and cut derivatives.

use cotangent::{Differentiable, NoTangent, differentiable, gradient, no_derivative, stop_gradient};

use crate::check;

struct Settings {
    step: f64,
    weights: Vec<f64>,
}

impl Settings {
    fn new(step: f64) -> Self {
        Settings { step, weights: vec![0.25, 0.75] }
    }

    fn doubled(&self) -> f64 {
        2.0 * self.step
    }
}

fn forcing(time: f64) -> f64 {
    time.cos()
}

fn grid(count: usize) -> Vec<f64> {
    (0..count).map(|index| index as f64).collect()
}

fn total(values: &[f64]) -> f64 {
    values.iter().sum()
}

#[differentiable]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

const TABLE: [f64; 2] = [3.0, 4.0];
static SAMPLES: &[f64] = &[1.5, 2.5];

#[test]
fn constants_reach_plain_callees_and_their_results_are_constants() {
    #[differentiable]
    fn function(x: &[f64]) -> f64 {
        let (step, mut sum) = (0.1, 0.0);
        for index in 0..3 {
            let time = index as f64 * step;
            sum += x[0] * forcing(time) + x[1] * forcing(2.0 * std::f64::consts::PI * time);
        }
        let mut nodes = grid(2);
        nodes[0] = sum;
        dot(&nodes, x) * total(&TABLE) * total(SAMPLES) * total(&[1.0, 2.0]) + dot(&TABLE, x) * dot(SAMPLES, x)
    }
    check!(function, [0.3, 0.7]);
}

#[test]
fn a_type_without_the_derive_holds_constants() {
    #[differentiable]
    fn function(x: &[f64]) -> f64 {
        let settings = Settings::new(0.5);
        let weighted: f64 = settings.weights.iter().map(|weight| weight.powf(x[0]) * x[1].powf(*weight)).sum();
        settings.step.powf(x[0]) + settings.doubled().hypot(x[1]) + dot(&settings.weights, x) + weighted
    }
    check!(function, [0.3, 0.7]);
}

#[test]
fn stop_gradient_gives_a_plain_value() {
    assert_eq!(gradient!(|x: f64| x * forcing(stop_gradient(x)), 0.0), 1.0);
    assert_eq!(gradient!(|x: f64| x * f64::from_bits(stop_gradient(x).to_bits()), 3.0), 3.0);
    assert_eq!(gradient!(|x: &[f64]| dot(x, &stop_gradient(x.to_vec())), &[1.0, 2.0]), [1.0, 2.0]);
}

#[test]
fn stop_gradient_works_renamed_and_as_a_value() {
    use cotangent::stop_gradient as detach;
    assert_eq!(gradient!(|x: f64| x * detach(x), 3.0), 3.0);
    assert_eq!(gradient!(|x: &[f64]| x[0] * x.iter().map(stop_gradient).sum::<f64>(), &[1.0, 2.0]), [3.0, 0.0]);
}

#[test]
fn functions_and_parameters_without_derivatives() {
    #[no_derivative]
    fn largest(values: &[f64]) -> f64 {
        values.iter().copied().fold(f64::MIN, f64::max)
    }
    #[differentiable]
    fn weighted(x: &[f64], #[no_derivative] weights: &[f64]) -> f64 {
        x.iter().zip(weights).map(|(x, weight)| x * weight).sum::<f64>() + dot(x, weights)
    }
    assert_eq!(gradient!(|x: &[f64]| x[0] * largest(x), &[1.0, 2.0]), [2.0, 0.0]);
    assert_eq!(gradient!(weighted, &[1.0, 2.0], &TABLE), (vec![6.0, 8.0], NoTangent));
    assert_eq!(gradient!(|x: &[f64]| weighted(x, x), &[1.0, 2.0]), [2.0, 4.0]);
}

#[derive(Differentiable)]
struct Clock {
    rate: f64,
    #[no_derivative]
    now: f64,
    #[no_derivative]
    history: Vec<f64>,
}

#[differentiable]
impl Clock {
    fn new(rate: f64) -> Self {
        Self { rate, now: rate, history: Vec::new() }
    }

    fn tick(&mut self, #[no_derivative] step: f64) {
        self.now += step * self.rate;
        self.history.push(self.rate);
    }

    #[no_derivative]
    fn reading(&self) -> f64 {
        self.rate * self.now
    }
}

#[test]
fn fields_and_methods_without_derivatives() {
    #[differentiable]
    fn function(x: f64) -> f64 {
        let mut clock = Clock::new(x);
        clock.tick(x);
        clock.rate * (clock.now + clock.history[0] + clock.reading())
    }
    assert_eq!(gradient!(function, 2.0), 6.0 + 2.0 + 12.0);
}

#[test]
fn a_shared_counter_stays_shared_in_a_cut_field() {
    use std::{cell::Cell, rc::Rc};
    #[derive(Differentiable)]
    struct Counted(f64, #[no_derivative] Rc<Cell<u8>>);
    #[differentiable]
    fn function(x: f64) -> f64 {
        let calls = Rc::new(Cell::new(1));
        let counted = Counted(x, calls.clone());
        counted.1.set(3);
        counted.0 * f64::from(calls.get())
    }
    assert_eq!(gradient!(function, 1.0), 3.0);
}

#[test]
fn a_method_of_a_cast_takes_constants_whether_or_not_the_cast_has_a_derivative() {
    const POWER: f64 = 3.0;
    fn doubled(x: f64) -> f64 {
        2.0 * x
    }
    #[differentiable]
    fn square(x: f64) -> f64 {
        x * x
    }
    #[differentiable]
    fn mixed(x: f32, count: u8) -> f64 {
        let cube = (x as f64).powf(POWER);
        square(f64::from(x).clamp(-5.0, 5.0)) + square(cube) * doubled((count as f64).max(1.5).powi(2))
    }
    assert_eq!(gradient!(|x: f32| mixed(x, 0), 2.0), 4.0 + 6.0 * 32.0 * 4.5);
}
