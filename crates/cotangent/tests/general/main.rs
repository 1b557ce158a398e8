//! The general tier, as a user meets it. Generated code must raise no warning here.
#![cfg_attr(not(feature = "serde"), forbid(unused))]

mod boundaries;
mod calls;
mod generated_items;
mod hazards;
mod idioms;
mod language;
mod partials;
mod types;

/// Holds the value to the plain function's, bit for bit, and every derivative to differences that can tell 1%.
macro_rules! check {
    ($function:path, $point:expr) => {{
        let point: &[f64] = &$point;
        assert_eq!(cotangent::value_and_gradient!($function, point).0, $function(point));
        let report = cotangent::check_derivatives!($function, point).unwrap();
        assert!(!report.to_string().contains("too coarse"), "{report}");
    }};
}
use check;
