fn helper(x: f64) -> f64 {
    x * x
}

#[cotangent::differentiable]
fn outer(x: f64) -> f64 {
    let y = x.sin();
    helper(y) + x
}

fn first(x: &[f64]) -> f64 {
    x[0]
}

fn main() {
    cotangent::gradient!(outer, 1.0);
    // Each of these macros expands its function in several modes.
    cotangent::jacobian!(first, &[1.0]);
    cotangent::check_derivatives!(|x: f64| helper(x), 1.0).unwrap();
}
