struct Spring(f64);

#[cotangent::differentiable]
impl Spring {
    fn force(&self, stretch: f64) -> f64 {
        self.0 * stretch
    }
}

fn main() {
    Spring(1.0).force(1.0);
}
