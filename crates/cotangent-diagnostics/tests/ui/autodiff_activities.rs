use cotangent::{autodiff_forward, autodiff_reverse};

#[autodiff_reverse(d, Duplicated, Active)]
#[autodiff_reverse(d, Active, Duplicated)]
#[autodiff_reverse(d, 2, Active, Active)]
#[autodiff_reverse(d, Active, Const)]
#[autodiff_forward(d, Dual, Const)]
#[autodiff_forward(d, Dualv, Dual)]
#[autodiff_forward(d, 2, Dual, Dualv)]
fn square(x: f64) -> f64 {
    x * x
}

type Row<'a> = &'a [f64];

#[autodiff_reverse(d, Active, Const, Const, Const, Const, Const, Const)]
#[autodiff_reverse(d, Const, Active, Const, Const, Const, Const, Const)]
#[autodiff_reverse(d, Const, Const, DuplicatedOnly, Const, Const, Const, Const)]
#[autodiff_reverse(d, Const, Const, Const, Duplicated, Const, Const, Const)]
#[autodiff_reverse(d, Const, Const, Const, Const, Duplicated, Const, Const)]
#[autodiff_forward(d, Const, Const, Const, Const, Const, Dual, Const)]
#[autodiff_reverse(d, Const, Const, Const, Const, Const, Const, Active)]
fn each(_: &f64, count: usize, _: Vec<f64>, _: Row, _: &[&[f64]], _: *const f64) -> usize {
    count
}

struct Line;

impl Line {
    #[autodiff_reverse(d, Duplicated, Active)]
    fn length(self) -> f64 {
        1.0
    }
}

#[autodiff_reverse(d, Active, Active)]
fn cut(#[no_derivative] x: f64) -> f64 {
    x
}

fn main() {}
