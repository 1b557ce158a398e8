use cotangent::{check_derivatives, differentiable};

struct Plain(f64);

#[differentiable]
fn scaled(x: f64, #[no_derivative] by: Plain) -> f64 {
    x * by.0
}

fn main() {
    let _ = check_derivatives!(|p: &Plain| p.0, &Plain(1.0));
    let _ = check_derivatives!(|_: f64| Plain(1.0), 1.0);
    let _ = check_derivatives!(scaled, 1.0, Plain(1.0));
}
