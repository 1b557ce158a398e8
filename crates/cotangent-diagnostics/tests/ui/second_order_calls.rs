use cotangent::{gradient, hessian, hvp};

fn main() {
    hvp!(|x: f64| x * x, 1.0);
    gradient!(|x: f64| hvp!(|y: f64| y * y * y, x => 1.0), 1.0);
    gradient!(|x: f64| hessian!(|y: f64| y * y * y, x)[(0, 0)], 1.0);
}
