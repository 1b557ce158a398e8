use cotangent::{gradient, sparse_hessian, sparse_jacobian_into};

fn main() {
    gradient!(|x: f64| sparse_hessian!(|y: f64| y * y * y, x)[(0, 0)], 1.0);
    sparse_jacobian_into!(|x: f64| x, 1.0);
}
