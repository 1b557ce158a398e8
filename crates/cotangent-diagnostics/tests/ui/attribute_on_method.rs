#[derive(cotangent::Differentiable)]
struct Spring(f64);

impl Spring {
    #[cotangent::differentiable]
    fn force(&self, stretch: f64) -> f64 {
        self.0 * stretch
    }
}

fn main() {
    Spring(1.0).force(1.0);
}
