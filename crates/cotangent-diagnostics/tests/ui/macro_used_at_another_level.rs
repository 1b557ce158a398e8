use cotangent::{derivative, differentiable};

#[differentiable]
fn slope(at: f64) -> f64 {
    macro_rules! slope_of_sum {
        ($x:expr) => {
            derivative!(|y: f64| $x + y, 1.0)
        };
    }
    derivative!(|x: f64| x * slope_of_sum!(x), at)
}

fn main() {}
