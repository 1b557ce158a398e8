//! Parameters in derivative calls that stand inside others.

use cotangent::{Param, derivative, differentiable, gradient, jvp, no_derivative, params};

#[differentiable]
fn cubic(w: &Param<Vec<f64>>, x: f64) -> f64 {
    w.read()[0] * w.read()[1] * x.powi(3)
}

#[test]
fn an_inner_call_reads_a_listed_parameter_with_its_derivative() {
    let w = Param::new(vec![2.0, 5.0]);
    let set = params![w];
    assert_eq!(gradient!(|| derivative!(|x: f64| cubic(&w, x), 2.0), &set)[&w], [60.0, 24.0]);
    assert_eq!(gradient!(|| gradient!(|x: f64| cubic(&w, x), 2.0) + cubic(&w, 1.0), &set)[&w], [65.0, 26.0]);
    let curvature = gradient!(|| derivative!(|x: f64| gradient!(|y: f64| cubic(&w, y), x), 3.0), &set);
    assert_eq!(curvature[&w], [90.0, 36.0]);
}

#[test]
fn an_inner_call_reads_what_the_outer_one_assigned() {
    let state = Param::new(0.0_f64);
    let outer = jvp!(|a: f64| { state.set(a * a); derivative!(|x: f64| x * x * *state.read(), a) }, 2.0 => 1.0);
    assert_eq!(outer, (16.0, 24.0));
}

#[test]
#[should_panic(expected = "inside a nested derivative call")]
fn an_inner_call_cannot_assign_a_derivative() {
    let state = Param::new(0.0_f64);
    gradient!(
        |a: f64| derivative!(
            |x: f64| {
                state.set(a * x);
                x
            },
            1.0
        ) * *state.read(),
        2.0
    );
}

#[test]
fn a_call_in_a_cut_assigns_a_constant() {
    #[no_derivative]
    fn overwrite(state: &Param<f64>) -> f64 {
        gradient!(
            |x: f64| {
                state.set(x * x);
                *state.read()
            },
            3.0
        )
    }
    let state = Param::new(2.0_f64);
    assert_eq!(gradient!(|| *state.read() * overwrite(&state) * *state.read(), &params![state])[&state], 54.0);
}
