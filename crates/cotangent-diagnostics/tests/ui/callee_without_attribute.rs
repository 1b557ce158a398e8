fn helper(x: f64) -> f64 {
    x * x
}

#[cotangent::differentiable]
fn outer(x: f64) -> f64 {
    let y = x.sin();
    helper(y) + x
}

fn main() {
    cotangent::gradient!(outer, 1.0);
}
