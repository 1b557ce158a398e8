//! `argmin_problem!`: its derivatives against closed forms, and `argmin`'s solvers on it.

mod derivatives;
mod errors;
mod solvers;

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64], tolerance: f64) {
    let agree = found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(agree, "{found:?} is not {expected:?}");
}
