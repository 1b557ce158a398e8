struct Mass {
    kilograms: f64,
}

fn main() {
    cotangent::gradient!(|m: &Mass| m.kilograms * 9.81, &Mass { kilograms: 2.0 });
}
