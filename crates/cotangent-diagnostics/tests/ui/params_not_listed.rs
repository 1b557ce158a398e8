use cotangent::{Param, gradient, params};

fn main() {
    let w = Param::new(1.0_f64);
    gradient!(|| *w.read(), &w);
    params![w, 2.0_f64];
}
