fn main() {
    cotangent::gradient!(|x: f64| x);
    cotangent::gradient!(|x: f64| x, 1.0, 2.0);
    cotangent::gradient!(|x: f64| x, 1.0 => 1.0);
    cotangent::jvp!(|x: f64| x, 1.0);
    cotangent::gradient!(1.0, 2.0);
}
