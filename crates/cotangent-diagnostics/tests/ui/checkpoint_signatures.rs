use cotangent::differentiable;

#[differentiable(checkpoint)]
fn takes_closure(step: impl Fn(f64) -> f64, x: f64) -> f64 {
    step(x)
}

#[differentiable(checkpoint)]
fn returns_borrow(x: &[f64]) -> &[f64] {
    &x[1..]
}

struct Handle;

#[differentiable(checkpoint)]
fn takes_handle(_handle: &Handle, x: f64) -> f64 {
    x
}

#[differentiable(checkpoint)]
mod whole {}

fn main() {}
