macro_rules! slope_of_sum {
    ($x:ident) => {
        cotangent::derivative!(|y: f64| $x + y, 1.0)
    };
}

fn main() {
    cotangent::derivative!(|x: f64| x * slope_of_sum!(x), 1.0);
}
