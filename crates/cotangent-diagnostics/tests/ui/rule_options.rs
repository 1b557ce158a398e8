use cotangent::differentiable;

#[differentiable(derivative)]
fn no_value(x: f64) -> f64 {
    x
}

#[differentiable(pullback = |x| (x, |dy| dy))]
fn not_a_name(x: f64) -> f64 {
    x
}

#[differentiable(derivative = 1.0, derivative = 2.0)]
fn twice(x: f64) -> f64 {
    x
}

#[differentiable(derivative = 1.0, pullback = other)]
fn both(x: f64) -> f64 {
    x
}

#[differentiable(derivative = 1.0)]
mod on_a_module {}

#[differentiable]
trait OnATrait {
    #[differentiable(derivative = 1.0)]
    fn method(&self, x: f64) -> f64;
}

fn main() {
    no_value(not_a_name(twice(both(1.0))));
}
