#[cotangent::differentiable(compield)]
fn square(x: f64) -> f64 {
    x * x
}

fn main() {
    square(2.0);
}
