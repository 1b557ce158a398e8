use cotangent::differentiable;

#[differentiable]
fn square(x: f64, a: f64) -> f64 {
    x * x - a
}

fn unmarked(x: f64, a: f64) -> f64 {
    x * x - a
}

#[differentiable(root_of = unmarked)]
fn residual_without_attribute(a: f64) -> f64 {
    a.sqrt()
}

#[differentiable(root_of = square)]
fn too_few_arguments() -> f64 {
    2.0
}

#[differentiable(root_of = square)]
fn another_result(a: f64) -> Vec<f64> {
    vec![a.sqrt()]
}

#[differentiable(root_of = square)]
fn another_argument(a: &[f64]) -> f64 {
    a[0].sqrt()
}

#[differentiable(root_of = square)]
fn writes_its_root(a: f64, root: &mut f64) {
    *root = a.sqrt();
}

#[differentiable(root_of = square, checkpoint)]
fn with_checkpoint(a: f64) -> f64 {
    a.sqrt()
}

#[differentiable(root_of = square, derivative = |y| 0.5 / y)]
fn with_rule(a: f64) -> f64 {
    a.sqrt()
}

#[differentiable(root_of = square)]
fn omitted_argument(a: f64, shift: f64, #[no_derivative] _guess: f64, _steps: usize) -> f64 {
    (a + shift).sqrt()
}

fn main() {}
