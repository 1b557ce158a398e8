use cotangent::{autodiff_forward, autodiff_forward as ahead, differentiable};

#[autodiff_forward(d, Dual)]
struct Line;

#[autodiff_forward(d, Dual, Dual)]
const fn constant(x: f64) -> f64 {
    x
}

#[autodiff_forward(d, Dual, Dual)]
async fn later(x: f64) -> f64 {
    x
}

unsafe extern "C" {
    #[autodiff_forward(d, Dual, Dual)]
    fn cos(x: f64) -> f64;
}

trait Curve {
    #[autodiff_forward(d, Const, Dual, Dual)]
    fn at(&self, x: f64) -> f64;
}

#[autodiff_forward(twice, Dual, Dual)]
#[autodiff_forward(twice, Dual, DualOnly)]
fn stacked(x: f64) -> f64 {
    x
}

#[differentiable]
#[ahead(backwards, Active, Active)]
fn renamed(x: f64) -> f64 {
    x
}

#[differentiable]
mod unit {
    #[cotangent::autodiff_forward(other, Dual, Dual)]
    fn one(x: f64) -> f64 {
        x
    }

    fn other() {}
}

fn main() {}
