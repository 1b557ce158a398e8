use ndarray::Array1;
use num_complex::Complex;

trait Weighted<T> {
    fn sum(&self) -> T;
}

impl<T: Copy> Weighted<T> for Array1<T> {
    fn sum(&self) -> T {
        self[0]
    }
}

trait Root {
    fn sqrt(&self) -> Self;
}

impl<T: Copy> Root for Complex<T> {
    fn sqrt(&self) -> Self {
        *self
    }
}

#[cotangent::differentiable]
fn first(a: &Array1<f64>, z: &Complex<f64>) -> f64 {
    a.sum() + z.sqrt().re
}

fn main() {}
