use std::rc::Rc;

use cotangent::{derivative, differentiable, gradient, gradient_into, jvp, pullback, pushforward, value_and_gradient};

/// Its gradient is (2·x0·x1, x0² + 3·x1²).
#[differentiable]
fn bowl(x: &[f64]) -> f64 {
    x[0] * x[0] * x[1] + x[1].powi(3)
}

#[test]
fn value_gradient_by_product_and_error() {
    #[differentiable]
    fn checked(x: f64) -> Result<(f64, (f64, usize)), String> {
        if x < 0.0 { Err("negative".into()) } else { Ok((x.powi(3), (x * x, 10))) }
    }
    #[differentiable]
    fn total(x: f64) -> f64 {
        match value_and_gradient!(checked, x) {
            Ok(((value, (square, count)), slope)) => value + square * count as f64 + 100.0 * slope,
            Err(message) => x * message.len() as f64,
        }
    }
    assert_eq!([gradient!(total, 2.0), gradient!(total, -2.0)], [12.0 + 40.0 + 1200.0, 8.0]);
}

#[test]
fn destinations_and_written_arguments() {
    #[differentiable]
    fn grow(state: &mut [f64], rate: f64) -> f64 {
        state[0] *= rate;
        bowl(state)
    }
    #[differentiable]
    fn both(rate: f64, out: &mut [f64]) -> [f64; 3] {
        let mut state = [2.0, 3.0];
        let value = gradient_into!(grow, &mut state => out, rate);
        [value, state[0], out[0]]
    }
    // The value is 12·rate² + 27, and its slope by the first state 12·rate².
    assert_eq!(jvp!(both, 5.0 => 1.0, &mut [0.0; 2]), ([327.0, 10.0, 300.0], [120.0, 2.0, 120.0]));
}

#[test]
fn a_direction_has_a_derivative_too() {
    let along = |v: [f64; 2]| gradient!(|x: &[f64], v: &[f64]| jvp!(bowl, x => v).1, &[2.0, 3.0], &v);
    assert_eq!(along([1.0, 2.0]), (vec![14.0, 40.0], vec![12.0, 31.0]));
    assert_eq!(along([0.0, 0.0]), (vec![0.0, 0.0], vec![12.0, 31.0]));
}

#[test]
fn a_direction_may_leave_parts_out() {
    #[differentiable]
    fn slope(speed: f64) -> f64 {
        let (point, direction) = ((vec![2.0, 3.0], 5.0), (Vec::<f64>::new(), speed * speed));
        jvp!(|p: &(Vec<f64>, f64)| bowl(&p.0) * p.1, &point => &direction).1
    }
    assert_eq!(derivative!(slope, 0.5), 39.0);
}

#[test]
fn closures_that_calls_return() {
    #[differentiable]
    fn pulled(x: f64, seed: f64) -> f64 {
        let (value, back) = pullback!(|x: f64| [x * x, x.powi(3)], x);
        value[0] + back([seed, 0.0]) + back([0.0, seed * seed])
    }
    assert_eq!(gradient!(pulled, 2.0, 3.0), (4.0 + 6.0 + 108.0, 4.0 + 72.0));

    #[differentiable]
    fn pushed(x: f64, speed: f64) -> f64 {
        let (value, differential) = pushforward!(|a: f64, b: f64| a * a * b, x, 5.0);
        value + differential((speed, 0.0)) + differential((0.0, speed * speed))
    }
    assert_eq!(gradient!(pushed, 2.0, 3.0), (20.0 + 30.0 + 36.0, 20.0 + 24.0));

    #[differentiable]
    fn mapped(x: f64) -> f64 {
        [x, 2.0 * x].map(derivative!(|t: f64| x * t * t)).iter().sum()
    }
    assert_eq!(derivative!(mapped, 2.0), 24.0);
}

#[test]
fn a_shared_value_stays_one() {
    #[differentiable]
    fn slopes(x: f64) -> [f64; 3] {
        let shared = Rc::new(x);
        let (a, b, c) = gradient!(|a: Rc<f64>, b: Rc<f64>, c: f64| *a * *b * c, shared.clone(), shared, x);
        [*a, *b, c]
    }
    assert_eq!(jvp!(slopes, 3.0 => 1.0), (slopes(3.0), [12.0, 0.0, 6.0]));
}
