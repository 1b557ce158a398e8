fn main() {
    cotangent::gradient!(|x: &[f64]| x[0] * cotangent::stop_gradient(x)[0], &[1.0]);
}
