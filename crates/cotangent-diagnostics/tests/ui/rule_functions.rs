use cotangent::differentiable;

#[differentiable(pullback = misspelt)]
fn missing(x: f64) -> f64 {
    x
}

#[differentiable(pullback = one_tangent)]
fn product(a: f64, b: f64) -> f64 {
    a * b
}

fn one_tangent(a: f64, b: f64) -> (f64, impl Fn(f64) -> f64) {
    (a * b, move |dy| b * dy)
}

#[differentiable(pushforward = only_the_closure)]
fn double(x: f64) -> f64 {
    2.0 * x
}

fn only_the_closure(_: f64) -> impl Fn(f64) -> f64 {
    |dx| 2.0 * dx
}

#[differentiable(pullback = still_borrowing)]
fn negate(x: &mut f64) {
    *x = -*x;
}

fn still_borrowing(x: &mut f64) -> ((), impl Fn(f64) -> f64) {
    (negate(x), |dx| -dx)
}

#[differentiable(derivative = slope(x))]
fn unseen(x: f64) -> f64 {
    x
}

fn slope(x: f64) -> f64 {
    x
}

fn main() {}
