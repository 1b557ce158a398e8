//! Rules for other crates' matrices, and the probes that find them.

mod arrays;
mod decompositions;
mod namesakes;
mod products;
mod programs;
mod sums;
mod tape;

/// Irregular numbers between -1 and 1.
fn numbers(count: usize) -> Vec<f64> {
    (1..=count).map(|k| ((k * k) as f64 * 0.37).sin()).collect()
}

#[track_caller]
fn assert_near(actual: &[f64], expected: &[f64], tolerance: f64) {
    let scale = expected.iter().fold(1e-3, |most, x| x.abs().max(most));
    assert_eq!(actual.len(), expected.len());
    for (k, (a, b)) in actual.iter().zip(expected).enumerate() {
        assert!((a - b).abs() <= tolerance * scale, "entry {k} is {a}, not {b}");
    }
}

fn moved(x: &[f64], direction: &[f64], step: f64) -> Vec<f64> {
    x.iter().zip(direction).map(|(x, v)| x + step * v).collect()
}

/// Holds a function of a slice to its plain value, bit for bit, and its derivatives in both modes to differences.
macro_rules! check {
    ($f:expr, $x:expr) => {{
        const STEP: f64 = 1e-5;
        let x: &[f64] = &$x;
        let direction: Vec<f64> = $crate::numbers(2 * x.len()).split_off(x.len());
        let (ahead, behind) = ($crate::moved(x, &direction, STEP), $crate::moved(x, &direction, -STEP));
        let gradient = |x: &[f64]| cotangent::value_and_gradient!($f, x);
        let (value, slopes) = gradient(x);
        let (forward_value, forward) = cotangent::jvp!($f, x => &direction);
        assert_eq!([value, forward_value], [$f(x); 2]);
        let reverse = slopes.iter().zip(&direction).map(|(slope, v)| slope * v).sum();
        $crate::assert_near(&[forward, reverse], &[($f(&ahead) - $f(&behind)) / (2.0 * STEP); 2], 1e-6);
        let bends = $crate::moved(&gradient(&ahead).1, &gradient(&behind).1, -1.0);
        let bends: Vec<f64> = bends.iter().map(|bend| bend / (2.0 * STEP)).collect();
        $crate::assert_near(&cotangent::hvp!($f, x => &direction), &bends, 1e-6);
    }};
}
pub(crate) use check;
