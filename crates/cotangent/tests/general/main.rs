//! The general tier, as a user meets it. Generated code must raise no warning here.
#![forbid(unused)]

mod boundaries;
mod calls;
mod diagnostics;
mod generated_items;
mod hazards;
mod idioms;
mod language;
mod partials;
mod types;

/// Holds the value to the plain function's, and both modes to central differences.
macro_rules! check {
    ($function:path, $point:expr) => {{
        let point: &[f64] = &$point;
        let (value, gradient) = cotangent::value_and_gradient!($function, point);
        assert_eq!(value, $function(point));
        for (index, &slope) in gradient.iter().enumerate() {
            let axis: Vec<f64> = (0..point.len()).map(|other| f64::from(other == index)).collect();
            let at = |step: f64| $function(&point.iter().zip(&axis).map(|(x, d)| x + step * d).collect::<Vec<_>>());
            let expected = (at(1e-6) - at(-1e-6)) / 2e-6;
            let (_, forward): (f64, f64) = cotangent::jvp!($function, point => &axis);
            for found in [slope, forward] {
                assert!((found - expected).abs() <= 1e-6 * (1.0 + expected.abs()), "[{index}]: {found} for {expected}");
            }
        }
    }};
}
use check;
