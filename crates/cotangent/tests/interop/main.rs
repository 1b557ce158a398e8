//! Code that is generic over other crates' traits. Generated code must raise no warning here.
#![cfg_attr(not(feature = "serde"), forbid(unused))]

mod annotated;
mod casts;
mod generic;
mod tolerances;

use cotangent::{CheckReport, HazardKind};

/// Holds the value to the plain function's, and both modes to finite differences.
macro_rules! check {
    ($function:path, $point:expr) => {{
        let point: &[f64] = &$point;
        assert_eq!(cotangent::value_and_gradient!($function, point).0, $function(point));
        cotangent::check_derivatives!($function, point).unwrap();
    }};
}
use check;

/// The lines of `file` at which the checker met an equality.
fn equalities(report: &CheckReport, file: &str) -> Vec<u32> {
    let hazards = report.hazards().iter();
    hazards
        .filter(|hazard| hazard.kind == HazardKind::Equality && hazard.file == file)
        .map(|hazard| hazard.line)
        .collect()
}
