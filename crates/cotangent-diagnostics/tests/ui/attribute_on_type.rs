#[cotangent::differentiable]
struct Spring(f64);

fn main() {
    let _ = Spring(1.0).0;
}
