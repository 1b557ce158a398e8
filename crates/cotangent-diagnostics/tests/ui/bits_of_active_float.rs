#[cotangent::differentiable]
fn magnitude(x: f64) -> f64 {
    f64::from_bits(x.to_bits() << 1 >> 1)
}

fn main() {
    cotangent::gradient!(magnitude, -2.0);
}
