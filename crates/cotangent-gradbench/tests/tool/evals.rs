//! Each primal against a closed form, and each gradient against differences of the primal.

use std::f64::consts::{LN_2, PI, TAU};

use serde_json::{Value, json};

use crate::Tool;

const STEP: f64 = 1e-5;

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

fn floats(mut output: Value) -> Vec<f64> {
    numbers(&mut output).iter().map(|number| number.as_f64().unwrap()).collect()
}

#[track_caller]
fn assert_near(values: &[f64], expected: &[f64], tolerance: f64) {
    let is_near = |(value, expected): (&f64, &f64)| (value - expected).abs() <= tolerance * expected.abs().max(1.0);
    assert!(
        values.len() == expected.len() && values.iter().zip(expected).all(is_near),
        "{values:?} is not {expected:?}"
    );
}

/// How each of the outputs changes with the number at `path`.
fn differences(input: &Value, path: &str, mut outputs: impl FnMut(&Value) -> Value) -> Vec<f64> {
    let [above, below] = [STEP, -STEP].map(|step| {
        let mut input = input.clone();
        let number = input.pointer_mut(path).unwrap();
        *number = json!(number.as_f64().unwrap() + step);
        floats(outputs(&input))
    });
    above.iter().zip(below).map(|(above, below)| (above - below) / (2.0 * STEP)).collect()
}

#[track_caller]
fn assert_gradient(module: &str, [primal, gradient]: [&str; 2], input: Value, fields: &[&str]) {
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

#[test]
fn kmeans() {
    let input = json!({ "points": [[0, 0], [9, 9], [2, 4], [1, -1]], "centroids": [[8, 7], [0, 2]] });
    assert_value("kmeans", "cost", input.clone(), 4.0 + 5.0 + 8.0 + 10.0);
    // Each centroid less the mean of its points.
    assert_eq!(Tool::start().output("kmeans", "dir", &input), json!([[-1.0, -2.0], [-1.0, 1.0]]));
}

#[test]
fn ba() {
    let mut tool = Tool::start();
    let scene = |turn: [f64; 3]| {
        let cam = [&turn[..], &[1.0, 1.0, 1.0, 2.0, 0.5, 0.25, 0.1, 0.01]].concat();
        json!({ "n": 2, "m": 3, "p": 4, "cam": cam, "x": [3, 1, 2], "w": 0.5, "feat": [0.25, 1] })
    };
    // A quarter turn takes (2, 0, 1) to (0, 2, 1), which the lens stretches by 1 + 0.4 + 0.16.
    let mut output = tool.output("ba", "objective", &scene([0.0, 0.0, PI / 2.0]));
    assert_near(&floats(output["reproj_error"]["elements"].take()), &[0.125, 0.5 * (4.0 * 1.56 - 0.75)], 1e-12);
    assert_eq!(output["w_err"], json!({ "element": 0.75, "repeated": 4 }));
    for input in [[0.3, -0.2, 0.7], [0.0; 3]].map(scene) {
        let mut output = tool.output("ba", "jacobian", &input);
        assert_eq!(output["rows"], json!([0, 15, 30, 45, 60, 75, 90, 105, 120, 121, 122, 123, 124, 124]));
        let row: Vec<_> = (0..11).chain([22, 23, 24, 31]).collect();
        assert_eq!(output["cols"], json!([&row[..], &row, &[34]].concat()));
        let values = floats(output["vals"].take());
        let paths = (0..11).map(|i| format!("/cam/{i}")).chain(["/x/0", "/x/1", "/x/2", "/w"].map(String::from));
        for (column, path) in paths.enumerate() {
            let errors = |input: &Value| tool.output("ba", "objective", input)["reproj_error"]["elements"].take();
            assert_near(&[values[column], values[15 + column]], &differences(&input, &path, errors), 1e-6);
        }
        assert_eq!(values[30], -1.0);
    }
}

/// A mirrored hand of five vertices, with two points on its triangles.
pub fn hand() -> Value {
    let parents: Vec<i32> = (0..22).map(|bone| if bone % 4 == 2 { 1 } else { bone - 1 }).collect();
    let matrices = |seed: usize| (0..22).map(|bone| rows(seed + 16 * bone, 4, 4)).collect::<Vec<_>>();
    let positions: Vec<_> = rows(3, 5, 3).into_iter().map(|place| [place, vec![1.0]].concat()).collect();
    let model = json!({
        "bone_count": 22, "parents": parents, "base_relatives": matrices(0), "inverse_base_absolutes": matrices(400),
        "base_positions": positions, "weights": rows(9, 5, 22), "triangles": [[0, 1, 2], [4, 3, 1]], "is_mirrored": true,
    });
    json!({
        "theta": list(5, 26), "us": [[0.2, 0.3], [0.6, 0.1]],
        "data": { "correspondences": [1, 0], "points": rows(50, 2, 3), "model": model },
    })
}

#[test]
fn ht() {
    let mut tool = Tool::start();
    let (mut simple, identity) = (hand(), [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]);
    simple["us"] = json!([]);

    // (1, 2, 3) bends to (1, -3, 2), is mirrored to (-1, -3, 2), turns to (3, -1, 2) and moves to (13, -1, 2).
    let (mut posed, mut theta) = (simple.clone(), [0.0; 26]);
    (theta[2], theta[3], theta[12]) = (PI / 2.0, 10.0, PI / 2.0);
    (posed["theta"], posed["data"]["points"][0]) = (json!(theta), json!([0, 0, 0]));
    let model = &mut posed["data"]["model"];
    (model["base_relatives"], model["inverse_base_absolutes"]) = (json!(vec![identity; 22]), json!(vec![identity; 22]));
    model["weights"][1] = (0..22).map(|bone| u8::from(bone == 9)).collect();
    model["base_positions"][1] = json!([1, 2, 3, 1]);
    assert_near(&floats(tool.output("ht", "objective", &posed))[..3], &[-13.0, 1.0, -2.0], 1e-12);

    for (input, first) in [(simple, 0), (hand(), 2)] {
        let entries = floats(tool.output("ht", "jacobian", &input));
        let column = |index: usize| entries[index..].iter().step_by(first + 26).copied().collect::<Vec<_>>();
        let mut changes = |path: String| differences(&input, &path, |input| tool.output("ht", "objective", input));
        for index in 0..26 {
            assert_near(&column(first + index), &changes(format!("/theta/{index}")), 1e-6);
        }
        for index in 0..first {
            let [upper, lower] = [0, 1].map(|point| changes(format!("/us/{point}/{index}")));
            assert_near(&column(index), &[&upper[..3], &lower[3..]].concat(), 1e-6);
        }
    }
}

const MODES: [&str; 4] = ["ff", "fr", "rf", "rr"];

#[test]
fn particle() {
    // Coulomb's law gives the force without a derivative.
    let landing = |w: f64| {
        let (mut x, mut y, mut vx, mut vy) = (0.0_f64, 8.0, 0.75, 0.0);
        loop {
            let offsets = [(x - 10.0, y - 10.0 + w), (x - 10.0, y)];
            (x, y) = (x + 0.1 * vx, y + 0.1 * vy);
            if y <= 0.0 {
                return x - vx * y / vy;
            }
            for (across, up) in offsets {
                let push = 0.1 / across.hypot(up).powi(3);
                (vx, vy) = (vx + push * across, vy + push * up);
            }
        }
    };
    assert!(landing(0.19).abs() > 1e-2);
    for modes in MODES {
        let w = last(Tool::start().output("particle", modes, &json!({ "w": 0.19 })));
        assert!(landing(w).abs() < 1e-3, "{modes}: {w} lands at {}", landing(w));
    }
}

#[test]
fn saddle() {
    for modes in MODES {
        // Both descents follow the straight line to the origin, and stop just short of it.
        let point = floats(Tool::start().output("saddle", modes, &json!({ "start": [0.5, -2] })));
        assert_near(&point, &[0.0; 4], 1e-4);
        assert_near(&[point[1] / point[0], point[3] / point[2]], &[-4.0; 2], 1e-9);
    }
}
