use num_complex::Complex64;

fn main() {
    cotangent::gradient!(|z: Complex64| z * z, Complex64::I);
}
