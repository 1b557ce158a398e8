use cotangent::{autodiff, autodiff_forward, autodiff_reverse};

const WIDTH: usize = 2;

#[autodiff_forward]
#[autodiff_forward("d", Dual, Dual)]
#[autodiff_forward(self::d, Dual, Dual)]
#[autodiff_forward(inner::d, Dual, Dual)]
#[autodiff_forward(square, Dual, Dual)]
#[autodiff(d)]
#[autodiff(d, Backward, Active, Active)]
#[autodiff_forward(d, 0, Dual, Dual)]
#[autodiff_forward(d, 2u32, Dual, Dual)]
#[autodiff_forward(d, 4294967296, Dual, Dual)]
#[autodiff_forward(d, WIDTH, Dual, Dual)]
#[autodiff_forward(d, Dual, 2, Dual)]
#[autodiff_forward(d, Duel, Dual)]
#[autodiff_forward(d, Dual, None)]
#[autodiff_forward(d, Dual, ActiveOnly)]
#[autodiff(d, Reverse, Dual, Active)]
#[autodiff_reverse(d, Active)]
#[autodiff_reverse(d, Active, Active, Const)]
fn square(x: f64) -> f64 {
    x * x
}

fn main() {
    square(WIDTH as f64);
}
