#[derive(cotangent::Differentiable)]
struct Guard(f64);

impl Drop for Guard {
    fn drop(&mut self) {}
}

fn main() {}
