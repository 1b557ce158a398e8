//! One item of each kind that can be annotated.

use ad::{Differentiable, differentiable, no_derivative};

#[differentiable(compiled)]
pub fn square(x: f64) -> f64 {
    x * x
}

#[differentiable(compiled)]
pub fn squares(x: &[f64]) -> f64 {
    let each: Vec<f64> = x.iter().map(|&x| square(x)).collect();
    each.iter().sum()
}

#[differentiable(compiled)]
pub fn square_in_place(x: &mut [f64]) -> f64 {
    x[0] *= x[0];
    x[0]
}

#[ad::differentiable(compiled)]
pub fn frozen(x: f64) -> f64 {
    x * ad::stop_gradient(x) + ::ad::stop_gradient(x)
}

#[differentiable(compiled)]
pub fn smooth(x: f64) -> f64 {
    ad::special::softplus(x)
}

#[differentiable]
pub fn twice(f: &dyn Fn(f64) -> f64, x: f64) -> f64 {
    f(f(x))
}

#[no_derivative]
pub fn magnitude(x: f64) -> f64 {
    f64::from_bits(x.to_bits() << 1 >> 1)
}

#[derive(Clone, Differentiable)]
pub struct Spring {
    pub stiffness: f64,
    #[no_derivative]
    pub stretch: f64,
}

#[differentiable]
pub type Length = f64;

#[differentiable]
pub trait Energy {
    fn energy(&self) -> f64;

    fn doubled(&self) -> f64 {
        2.0 * self.energy()
    }
}

#[differentiable]
impl Energy for Spring {
    fn energy(&self) -> f64 {
        self.stiffness * square(self.stretch)
    }
}

#[differentiable]
pub mod shapes {
    #[derive(ad::Differentiable)]
    pub struct Pair<T>(pub T, pub T);

    pub trait Area {
        fn area(&self, sides: &Pair<f64>) -> f64;
    }

    #[derive(ad::Differentiable)]
    pub struct Rectangle;

    impl Area for Rectangle {
        fn area(&self, sides: &Pair<f64>) -> f64 {
            sides.0 * sides.1
        }
    }
}

ad::differentiable_items! {
    use ad::stop_gradient;

    fn half(x: f64) -> f64 {
        x / 2.0
    }

    pub fn kinetic(speed: f64) -> f64 {
        half(speed * speed) + stop_gradient(speed)
    }
}

#[differentiable(derivative = |y| y * (1.0 - y))]
pub fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
}

#[differentiable(pullback = cube_linear, pushforward = cube_linear)]
pub fn cube(x: f64) -> f64 {
    x * x * x
}

fn cube_linear(x: f64) -> (f64, impl Fn(f64) -> f64) {
    (cube(x), move |change| 3.0 * x * x * change)
}

#[differentiable(checkpoint)]
pub fn eighth_power(x: f64) -> f64 {
    (0..3).fold(x, |x, _| x * x)
}

#[differentiable]
fn residual(x: f64, a: f64) -> f64 {
    x * x - a
}

#[differentiable(root_of = residual)]
pub fn heron(a: f64) -> f64 {
    (0..20).fold(1.0, |x, _| 0.5 * (x + a / x))
}

#[ad::autodiff_forward(weighted_ahead, Dual, Const, Dual)]
#[ad::autodiff_reverse(weighted_back, Active, Const, Active)]
pub fn weighted(x: f64, #[no_derivative] weight: f64) -> f64 {
    weight * x * x
}

#[ad::autodiff(quartic_back, Reverse, Active, Active)]
pub fn quartic(x: f64) -> f64 {
    square(square(x))
}
