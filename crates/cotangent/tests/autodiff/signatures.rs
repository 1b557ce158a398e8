//! The type of each generated function, as a function pointer pins it, and what it returns.
#![allow(clippy::type_complexity)]

use cotangent::{Differentiable, autodiff, autodiff_forward, autodiff_reverse};

#[autodiff_forward(scale_none, Dual, Dual)]
#[autodiff_forward(scale_wide, 2, DualOnly, Const)]
#[autodiff_reverse(scale_back, Duplicated, Active)]
#[autodiff(scale_back_wide, ReverseFirst, 2, DuplicatedOnly, ActiveOnly)]
fn scale(y: &mut f64, k: f64) {
    *y *= k;
}

#[test]
fn without_a_result() {
    let _: fn(&mut f64, &mut f64, f64, f64) = scale_none;
    let wide: unsafe fn(&mut f64, &mut f64, &mut f64, f64) = scale_wide;
    let back: fn(&mut f64, &mut f64, f64) -> f64 = scale_back;
    let (mut y, mut a, mut b) = (2.0, 1.0, 5.0);
    unsafe { wide(&mut y, &mut a, &mut b, 3.0) };
    assert_eq!((y, a, b), (6.0, 3.0, 15.0));
    assert_eq!(back(&mut y, &mut a, 2.0), 18.0);
    assert_eq!((y, a), (12.0, 6.0));
    let () = unsafe { scale_back_wide(&mut y, &mut a, &mut b, 0.5) };
    assert_eq!((y, a, b), (6.0, 3.0, 7.5));
}

#[autodiff_reverse(shift_back, Duplicated, Active)]
#[autodiff_reverse(shift_seed, Duplicated, Const)]
#[autodiff_forward(shift_ahead, Dual, Dual)]
#[allow(clippy::unused_unit)]
fn shift(y: &mut f64, by: f64) -> () {
    *y += 2.0 * by;
}

#[test]
fn a_written_unit_is_returned() {
    let (mut y, mut dy) = (1.0, 3.0);
    assert_eq!(shift_back(&mut y, &mut dy, 1.0), ((), 6.0));
    let () = shift_seed(&mut y, &mut dy, 1.0);
    assert_eq!((y, dy), (5.0, 3.0));
    let () = shift_ahead(&mut y, &mut dy, 1.0, 1.0);
    assert_eq!((y, dy), (7.0, 5.0));
}

#[autodiff_reverse(dot_wide, 2, Duplicated, Const, Active)]
#[autodiff_forward(dot_packed, 2, DualvOnly, Const, Dual)]
#[autodiff_forward(dot_one, 1, Dualv, Const, DualvOnly)]
#[autodiff_forward(dot_constant, 3, Const, Const, Const)]
#[autodiff_reverse(dot_still, Const, Const, Const)]
fn dot(x: &[f64], w: &[f64]) -> f64 {
    x.iter().zip(w).map(|(x, w)| x * w).sum()
}

#[test]
fn the_seed_scales_every_lane() {
    let (x, w, mut a, mut b) = ([1.0, 2.0], [3.0, 4.0], [0.0; 2], [1.0; 2]);
    assert_eq!(dot_wide(&x, &mut a, &mut b, &w, 2.0), 11.0);
    assert_eq!((a, b), ([6.0, 8.0], [7.0, 9.0]));
    assert_eq!(dot_packed(&x, &[1.0, 0.0, 0.0, 1.0, 9.0], &w), [11.0, 3.0, 4.0]);
    assert_eq!(dot_one(&x, &[1.0, 1.0], &w), 7.0);
    assert_eq!((dot_constant(&x, &w), dot_still(&x, &w)), (11.0, 11.0));
}

#[derive(Differentiable, Debug, PartialEq)]
struct Point {
    x: f64,
    y: f32,
}

#[autodiff_reverse(turn_back, Active, Active, Active, Active)]
#[autodiff_forward(turn_ahead, Dual, Const, Const, Dual)]
fn turn(p: Point, [a, b]: [f64; 2], (c, _): (f64, f64)) -> Point {
    Point { x: p.y as f64 * a + c, y: (p.x * b) as f32 }
}

#[test]
fn aggregates_are_passed_by_value() {
    let point = |x, y| Point { x, y };
    let gradients = turn_back(point(2.0, 3.0), [5.0, 7.0], (1.0, 9.0), point(1.0, 10.0));
    assert_eq!(gradients, (point(16.0, 14.0), point(70.0, 5.0), [3.0, 20.0], (1.0, 0.0)));
    assert_eq!(turn_ahead(point(2.0, 3.0), point(1.0, 2.0), [5.0, 7.0], (1.0, 9.0)).1, point(10.0, 7.0));
}

#[autodiff_reverse(d_clash, Duplicated, Active, Active, Active, Const, Const, ActiveOnly)]
fn clash(x: &f64, dx_0: f64, dret: f64, mut clash: f64, _: u8, r#type: impl Into<i32>) -> f64 {
    clash *= dx_0;
    x * clash * dret.powi(r#type.into())
}

#[test]
fn generated_names_clash_with_none() {
    let mut dx = 0.0;
    assert_eq!(d_clash(&2.0, &mut dx, 3.0, 1.0, 5.0, 0, 2_u8, 1.0), (10.0, 60.0, 6.0));
    assert_eq!(dx, 15.0);
}

#[autodiff_reverse(d_count, Duplicated, Duplicated, Const, Const)]
fn count(x: &[f64], out: &mut f64, label: &str) -> usize {
    *out = x[0] * x[0];
    x.len() + label.len()
}

#[autodiff_reverse(d_weigh, Active, Const, Active)]
fn weigh(x: f64, #[no_derivative] rows: &[&[f64]]) -> f64 {
    x * rows[1][0]
}

#[test]
fn constants_of_any_type() {
    let (mut dx, mut out) = ([0.0], 0.0);
    assert_eq!(d_count(&[3.0], &mut dx, &mut out, &mut 1.0, "ab"), 3);
    assert_eq!((dx, out), ([6.0], 9.0));
    assert_eq!(d_weigh(2.0, &[&[1.0], &[4.0]], 1.0), (8.0, 4.0));
}
