#[cotangent::differentiable]
fn area(radius: f64) -> f64 {
    3.0 * radius * raduis
}

fn main() {
    cotangent::gradient!(area, 1.0);
}
