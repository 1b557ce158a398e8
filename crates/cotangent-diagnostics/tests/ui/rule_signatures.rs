use cotangent::{differentiable, gradient};

#[differentiable(derivative = 2.0 * a)]
fn too_few(a: f64, b: f64) -> f64 {
    a * b
}

#[differentiable(derivative = |x, y| x * y)]
fn two_results(x: f64) -> f64 {
    x
}

#[differentiable(derivative = 1.0)]
fn of_a_slice(x: f64, rest: &[f64]) -> f64 {
    x + rest[0]
}

#[differentiable(derivative = 1.0)]
fn to_a_pair(x: f64) -> (f64, f64) {
    (x, x)
}

#[differentiable(derivative = 1.0)]
fn in_place(x: &mut f64) -> f64 {
    *x
}

#[differentiable(pullback = rule)]
fn generic<T: Copy>(x: f64, _other: T) -> f64 {
    x
}

#[differentiable(pullback = rule)]
fn borrowing(x: &[f64]) -> &f64 {
    &x[0]
}

fn main() {
    gradient!(|x: f64| too_few(x, two_results(x)) + of_a_slice(x, &[x]), 1.0);
}
