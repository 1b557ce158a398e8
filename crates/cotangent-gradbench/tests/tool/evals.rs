//! Each primal against a closed form, and each gradient against differences of the primal.

use std::f64::consts::{LN_2, PI, TAU};

use serde_json::{Value, json};

use crate::Tool;

/// Irregular numbers in (-1, 1).
fn list(seed: usize, length: usize) -> Vec<f64> {
    (0..length).map(|index| (((seed + index).pow(2) + 1) as f64).sin()).collect()
}

fn rows(seed: usize, height: usize, width: usize) -> Vec<Vec<f64>> {
    (0..height).map(|row| list(seed + row * width, width)).collect()
}

fn numbers(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(numbers).collect(),
        number => vec![number],
    }
}

/// The only number of an output, or its last.
fn last(mut output: Value) -> f64 {
    numbers(&mut output).last().unwrap().as_f64().unwrap()
}

#[track_caller]
fn assert_value(module: &str, function: &str, input: Value, expected: f64) {
    let value = last(Tool::start().output(module, function, &input));
    assert!((value - expected).abs() <= 1e-12 * expected.abs(), "{value} is not {expected}");
}

#[track_caller]
fn assert_gradient(module: &str, [primal, gradient]: [&str; 2], input: Value, fields: &[&str]) {
    const STEP: f64 = 1e-5;
    let mut tool = Tool::start();
    let mut output = tool.output(module, gradient, &input);
    if output.is_object() {
        output = fields.iter().map(|&field| output[field].take()).collect();
    }
    let mut slopes = numbers(&mut output).into_iter().map(|slope| slope.as_f64().unwrap());
    for &field in fields {
        for index in 0..numbers(&mut input[field].clone()).len() {
            let [above, below] = [STEP, -STEP].map(|step| {
                let mut input = input.clone();
                let number = numbers(&mut input[field]).swap_remove(index);
                *number = json!(number.as_f64().unwrap() + step);
                last(tool.output(module, primal, &input))
            });
            let (slope, expected) = (slopes.next().unwrap(), (above - below) / (2.0 * STEP));
            let tolerance = 1e-7 * expected.abs() + 1e-9 * above.abs();
            assert!((slope - expected).abs() <= tolerance, "{field}[{index}]: {slope} is not {expected}");
        }
    }
    assert_eq!(slopes.next(), None);
}

#[test]
fn llsq() {
    // 1 + 2t misses the sign by 0, 1 and 2 at t = -1, 0 and 1.
    assert_value("llsq", "primal", json!({ "x": [1, 2], "n": 3 }), 2.5);
    assert_gradient("llsq", ["primal", "gradient"], json!({ "x": list(0, 11), "n": 3001 }), &["x"]);
}

#[test]
fn lse() {
    assert_value("lse", "primal", json!({ "x": [-1000, 1000, 1000] }), 1000.0 + LN_2);
    assert_gradient("lse", ["primal", "gradient"], json!({ "x": list(0, 21) }), &["x"]);
}

#[test]
fn ode() {
    // The method is exact up to the fourth component, which is Π 2xᵢ/(i + 1).
    assert_value("ode", "primal", json!({ "x": [1, 2, 3, 5], "s": 3 }), 20.0);
    assert_gradient("ode", ["primal", "gradient"], json!({ "x": list(0, 9), "s": 4 }), &["x"]);
}

#[test]
fn det() {
    for ell in 1..=6_i32 {
        // Vandermonde's matrix of 1, 2, ..., ell.
        let a: Vec<i32> = (1..=ell).flat_map(|node| (0..ell).map(move |power| node.pow(power as u32))).collect();
        let expected: i32 = (1..ell).flat_map(|top| 1..=top).product();
        assert_value("det", "primal", json!({ "A": a, "ell": ell }), expected.into());
        assert_gradient("det", ["primal", "gradient"], json!({ "A": list(0, a.len()), "ell": ell }), &["A"]);
    }
}

#[test]
fn gmm() {
    // Q = [[1, 0], [3, 2]] takes the point less the mean, (1, 1), to (1, 5). Γ₂(2) is π/2.
    let input = json!({
        "d": 2, "k": 1, "n": 1, "m": 1, "gamma": 2,
        "x": [[2, 3]], "alpha": [0.7], "mu": [[1, 2]], "q": [[0, LN_2]], "l": [[3]],
    });
    let (likelihood, prior) = (LN_2 - 13.0 - TAU.ln(), LN_2 - 28.0 + 4.0 * LN_2 - (PI / 2.0).ln());
    assert_value("gmm", "objective", input, likelihood + prior);
    for (d, k, n) in [(1, 2, 5), (4, 3, 70)] {
        let input = json!({
            "d": d, "k": k, "n": n, "m": 2, "gamma": 1.5, "x": rows(0, n, d),
            "alpha": list(1, k), "mu": rows(7, k, d), "q": rows(20, k, d), "l": rows(40, k, d * (d - 1) / 2),
        });
        assert_gradient("gmm", ["objective", "jacobian"], input, &["alpha", "mu", "q", "l"]);
    }
}

#[test]
fn lstm() {
    let input = json!({
        "main_params": [[1, 2, 3, 4], [0.1, 0.2, 0.3, 0.4]], "extra_params": [[0.5], [2], [1]],
        "state": [[0.25], [3]], "sequence": [[2], [5]],
    });
    let sigmoid = |z: f64| 1.0 / (1.0 + (-z).exp());
    let cell = 3.0 * sigmoid(1.1) + sigmoid(0.7) * 1.4_f64.tanh();
    let score = 2.0 * sigmoid(3.3) * cell.tanh() + 1.0;
    assert_value("lstm", "objective", input, -5.0 * (score - (2.0 + score.exp()).ln()));
    let input = json!({
        "main_params": rows(0, 4, 20), "extra_params": rows(90, 3, 5), "state": rows(7, 4, 5), "sequence": rows(3, 6, 5),
    });
    assert_gradient("lstm", ["objective", "jacobian"], input, &["main_params", "extra_params"]);
}
