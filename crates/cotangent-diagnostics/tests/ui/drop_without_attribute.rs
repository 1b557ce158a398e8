#[derive(cotangent::Differentiable)]
struct Guard(f64);

impl Drop for Guard {
    fn drop(&mut self) {}
}

fn main() {}

#[derive(cotangent::Differentiable)]
struct Generic<T: Copy>(T);

impl<T: Copy> Drop for Generic<T> {
    fn drop(&mut self) {}
}
