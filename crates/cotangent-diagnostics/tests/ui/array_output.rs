fn main() {
    cotangent::gradient!(|x: &[f64]| x.to_vec(), &[1.0, 2.0]);
}
