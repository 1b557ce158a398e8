//! The call macros: their arguments, results and panics.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use cotangent::{
    NoTangent, derivative, differentiable, gradient, gradient_into, jvp, pullback, pushforward, value_and_gradient,
};

#[differentiable]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[differentiable]
fn scale(state: &mut [f64], rate: f64) -> f64 {
    state[0] *= rate;
    state[0] * state[1]
}

#[test]
fn arguments_coerce_and_may_overlap() {
    let x = vec![1.0, 2.0];
    assert_eq!(gradient!(dot, &x, &[3.0, 4.0]), (vec![3.0, 4.0], vec![1.0, 2.0]));
    assert_eq!(gradient!(|x: &[f64]| dot(x, x), &x), [2.0, 4.0]);
    assert_eq!(gradient!(|x: f64, name: &str| x * name.len() as f64, 1.0, "abc"), (3.0, NoTangent));
}

#[test]
fn a_mutable_argument_is_written_in_each_macro() {
    let mut state = [2.0, 5.0];
    assert_eq!(gradient!(scale, &mut state, 3.0), (vec![15.0, 6.0], 10.0));
    assert_eq!(jvp!(scale, &mut state => &[1.0, 0.0], 2.0), (60.0, 10.0));
    let (value, back) = pullback!(scale, &mut state, 0.5);
    assert_eq!((value, back(1.0), state), (30.0, (vec![2.5, 6.0], 60.0), [6.0, 5.0]));
    let (value, differential) = pushforward!(scale, &mut state, 2.0);
    assert_eq!((value, differential((vec![], 1.0)), state), (60.0, 30.0, [12.0, 5.0]));
}

#[test]
fn by_products_and_errors_come_back_plain() {
    #[derive(Debug, PartialEq)]
    struct Negative;
    #[differentiable]
    fn root(x: f64) -> Result<(f64, Vec<f64>), Negative> {
        if x < 0.0 { Err(Negative) } else { Ok((x.sqrt(), vec![x; 2])) }
    }
    assert_eq!(value_and_gradient!(root, 4.0), Ok(((2.0, vec![4.0; 2]), 0.25)));
    assert_eq!(gradient!(root, -4.0), Err(Negative));
}

#[test]
fn captures_are_constants_however_they_are_used() {
    #[differentiable]
    fn affine(w: &[f64], x: f64) -> f64 {
        w[0] * x + w[1]
    }
    let (rows, pairs, power) = (vec![vec![1.0_f64, 2.0], vec![3.0, 4.0]], [(2.0_f64, 1.0_f64)], 2.0_f64);
    let (slice, w) = (&rows[1][..], [1.0, 1.0]);
    assert_eq!(gradient!(|w: &[f64]| dot(w, &rows[0]) + dot(w, slice) + w[0] * rows[1][1], &w), [8.0, 6.0]);
    assert_eq!(gradient!(|w: &[f64]| rows.iter().map(|row| dot(w, row)).sum::<f64>(), &w), [4.0, 6.0]);
    assert_eq!(
        gradient!(|w: &[f64]| pairs.iter().map(|&(x, y)| (affine(w, x) - y).powf(power)).sum::<f64>(), &w),
        [8.0, 4.0]
    );
}

#[test]
fn a_captured_literal_needs_no_suffix() {
    let data = [1.0, 2.0].to_vec();
    assert_eq!(gradient!(|w: f64| data.iter().map(|x| (w * x - 1.0).powi(2)).sum::<f64>(), 1.0), 4.0);
}

#[test]
fn side_effects_on_captures_happen_once() {
    let (mut calls, mut data) = (0, vec![1.0_f64]);
    let slope = gradient!(
        |x: f64| {
            calls += 1;
            let before = dot(&data, &data);
            data.push(2.0);
            x * (before + dot(&data, &data))
        },
        1.0
    );
    assert_eq!((slope, calls, data.len()), (6.0, 1, 2));
}

#[test]
fn a_plain_closure_is_called_in_parentheses() {
    let weight = |index: usize| index as f64 + 0.5;
    assert_eq!(gradient!(|x: f64| x * (weight)(2), 1.0), 2.5);
}

#[test]
fn a_pullback_runs_again_and_outlives_other_tapes() {
    let (value, back) = pullback!(|x: &[f64]| (x[0] * x[1], vec![x[1]; 2]), &[2.0, 3.0]);
    assert_eq!(gradient!(|x: f64| x * x, 4.0), 8.0);
    assert_eq!(value, (6.0, vec![3.0; 2]));
    assert_eq!((back((1.0, vec![])), back((0.0, vec![1.0, 10.0]))), (vec![3.0, 2.0], vec![0.0, 11.0]));
}

#[test]
fn a_derivative_is_a_closure_too() {
    let factor = 3.0_f32;
    let slope = derivative!(move |t: f32| factor * t * t);
    assert_eq!((slope(1.0), slope(2.0)), (6.0, 12.0));
}

#[test]
fn maps_keep_their_keys() {
    let rates: HashMap<u32, f64> = (0..40).map(|key| (key, f64::from(key))).collect();
    let squares = gradient!(|rates: &HashMap<u32, f64>| rates.values().map(|rate| rate * rate).sum::<f64>(), &rates);
    assert!(rates.iter().all(|(key, rate)| squares[key] == 2.0 * rate));
    let (point, direction) = (BTreeMap::from([("a", 2.0), ("b", 3.0)]), BTreeMap::from([("b", 1.0)]));
    assert_eq!(jvp!(|map: &BTreeMap<&str, f64>| map["a"] * map["b"], &point => &direction), (6.0, 2.0));
}

#[test]
fn a_shared_value_stays_one_and_has_its_gradient_at_its_first_place() {
    #[differentiable]
    fn write_then_read(a: Rc<RefCell<f64>>, b: Rc<RefCell<f64>>) -> f64 {
        *a.borrow_mut() *= 3.0;
        b.borrow().powi(2)
    }
    let cell = Rc::new(RefCell::new(1.0));
    let (first, second) = gradient!(write_then_read, cell.clone(), cell.clone());
    assert_eq!((*first, *second), (18.0, 0.0));
}

#[test]
fn a_destination_is_overwritten_or_grown() {
    let (mut fixed, mut empty) = ([9.0; 2], Vec::new());
    assert_eq!(gradient_into!(dot, &[1.0, 2.0] => &mut fixed, &[3.0, 4.0] => &mut empty), 11.0);
    assert_eq!((fixed, empty), ([3.0, 4.0], vec![1.0, 2.0]));
}

#[test]
#[should_panic = "`point` has length 2, but its tangent has length 3"]
fn a_destination_of_the_wrong_length_is_named() {
    let point = [1.0, 2.0];
    gradient_into!(dot, &point => &mut [0.0; 3], &point);
}

#[test]
#[should_panic = "`point.1[0]` has length 1, but its tangent has length 2"]
fn a_direction_of_the_wrong_shape_is_named() {
    let point = (1.0, vec![vec![2.0]]);
    jvp!(|p: &(f64, Vec<Vec<f64>>)| p.0, &point => (1.0, vec![vec![1.0; 2]]));
}

#[test]
fn a_panic_leaves_the_next_gradient_sound() {
    assert!(std::panic::catch_unwind(|| gradient!(|x: &[f64]| x[0].sin() * x[5], &[1.0])).is_err());
    assert_eq!(gradient!(|x: &[f64]| x[0] * x[1], &[2.0, 3.0]), [3.0, 2.0]);
}

#[test]
fn plain_code_under_a_gradient_takes_its_own() {
    fn slope_at_three() -> f64 {
        gradient!(|y: f64| y * y, 3.0)
    }
    assert_eq!(gradient!(|x: f64| x * x * slope_at_three() * x, 1.0), 18.0);
}

#[test]
fn a_closure_may_have_a_return_type() {
    assert_eq!(gradient!(|x: f64| -> f64 { x * x }, 3.0), 6.0);
    assert_eq!(jvp!(|x: f64| -> f64 { x * x }, 3.0 => 0.5), (9.0, 3.0));
    cotangent::check_derivatives!(|x: f64| -> f64 { x * x }, 3.0).unwrap();
}
