//! Generated functions are differentiable.

use std::ops::Mul;

use cotangent::{Differentiable, autodiff_forward, autodiff_reverse, derivative, differentiable, gradient, jvp};

#[autodiff_reverse(power_back, Active, ActiveOnly)]
#[autodiff_forward(power_ahead, Dual, Dual)]
#[autodiff_forward(power_wide, 2, Dual, DualOnly)]
fn power(x: f64) -> f64 {
    x.powi(4)
}

#[autodiff_reverse(third_back, Active, Active)]
fn second(x: f64) -> f64 {
    slope_ahead(x, 1.0)
}

#[autodiff_forward(slope_ahead, Dual, DualOnly)]
fn slope(x: f64) -> f64 {
    power_back(x, 1.0)
}

#[test]
fn by_the_point_and_by_the_seed() {
    assert_eq!(third_back(2.0, 1.0), (48.0, 48.0));
    assert_eq!(gradient!(power_back, 2.0, 3.0), (144.0, 32.0));
    assert_eq!(gradient!(|x: f64, dx: f64| power_ahead(x, dx).1, 2.0, 3.0), (144.0, 32.0));
    assert_eq!(derivative!(|x: f64| power_wide(x, 1.0, x), 2.0), [48.0, 128.0]);
}

#[autodiff_reverse(cubes_back, Duplicated, Duplicated)]
#[autodiff_forward(cubes_packed, 2, Dualv, Dualv)]
fn cubes(x: &[f64], y: &mut [f64]) {
    y[0] *= x[0] * x[0] * x[1];
}

#[differentiable]
fn pulled(x: &[f64]) -> Vec<f64> {
    let (mut dx, mut y, mut dy) = (vec![x[0], 0.0, x[1]], [1.0], [x[1]]);
    cubes_back(x, &mut dx, &mut y, &mut dy);
    vec![dx[0], dx[1], dx[2], y[0], dy[0]]
}

#[differentiable]
fn pushed(x: &[f64]) -> f64 {
    let mut lanes = [0.0; 2];
    cubes_packed(x, &[1.0, 0.0, 0.0, 1.0], &mut [1.0], &mut lanes);
    lanes[0] + 10.0 * lanes[1]
}

#[test]
fn through_shadows() {
    // With x = (a, b) these are a + 2ab², a²b, b, a²b and a²b².
    let (values, slopes) = jvp!(pulled, &[2.0, 3.0] => vec![1.0, 10.0]);
    assert_eq!((values, slopes), (vec![38.0, 12.0, 3.0, 12.0, 36.0], vec![259.0, 52.0, 10.0, 52.0, 276.0]));
    // 2ab + 10a²
    assert_eq!(gradient!(pushed, &[2.0, 3.0]), [46.0, 4.0]);
}

#[autodiff_reverse(d_cube, Active, ActiveOnly)]
fn cube<T: Copy + Mul<Output = T>>(x: T) -> T {
    x * x * x
}

#[derive(Differentiable)]
struct Well {
    depth: f64,
}

#[differentiable]
impl Well {
    #[autodiff_reverse(force, Const, Active, ActiveOnly)]
    fn energy(&self, r: f64) -> f64 {
        self.depth * r * r
    }
}

#[test]
fn of_generic_functions_and_methods() {
    assert_eq!(derivative!(|x: f64| d_cube(x, x), 2.0), 36.0);
    let (by_well, by_r) = gradient!(|well: &Well, r: f64| well.force(r, 1.0), &Well { depth: 5.0 }, 3.0);
    assert_eq!((by_well.depth, by_r), (6.0, 10.0));
}
