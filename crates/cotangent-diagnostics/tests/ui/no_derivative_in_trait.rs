#[cotangent::differentiable]
trait Scale {
    #[no_derivative]
    fn scale(&self, x: f64) -> f64 {
        2.0 * x
    }
}

fn main() {}
