//! Rules on methods, and inside annotated modules.

use cotangent::{derivative, differentiable, gradient, jvp};

use self::shapes::{Area, Circle, CircleTangent, Special, rounded};
use crate::assert_close;

#[differentiable]
pub mod shapes {
    use cotangent::{Differentiable, differentiable};

    #[derive(Clone, Copy, Differentiable)]
    pub struct Circle {
        pub radius: f64,
    }

    impl Circle {
        #[differentiable(pullback = Self::grow_pullback)]
        pub fn grow(&mut self, by: f64) {
            self.radius = f64::from_bits((self.radius * by).to_bits());
        }

        fn grow_pullback(&mut self, by: f64) -> ((), impl Fn(CircleTangent) -> (CircleTangent, f64) + use<>) {
            let before = f64::from_bits(self.radius.to_bits());
            (self.grow(by), move |d| (CircleTangent { radius: d.radius * by }, d.radius * before))
        }

        #[differentiable(derivative = self.diameter() / 2.0)]
        pub fn arc(&self, angle: f64) -> f64 {
            self.radius * angle
        }

        #[differentiable(derivative = self.radius)]
        pub fn fixed_arc(#[no_derivative] &self, angle: f64) -> f64 {
            self.radius * angle
        }

        fn diameter(&self) -> f64 {
            2.0 * self.radius
        }

        #[differentiable]
        fn area_pushforward(&self) -> (f64, impl Fn(CircleTangent) -> f64) {
            (self.area(), |d: CircleTangent| 3.0 * self.diameter() * d.radius)
        }
    }

    pub trait Area {
        fn area(&self) -> f64;
    }

    impl Area for Circle {
        #[differentiable(pullback = area_pullback, pushforward = Self::area_pushforward)]
        fn area(&self) -> f64 {
            3.0 * f64::from_bits(self.radius.to_bits()).powi(2)
        }
    }

    fn area_pullback(circle: &Circle) -> (f64, impl Fn(f64) -> CircleTangent) {
        (circle.area(), |dy| CircleTangent { radius: 6.0 * f64::from_bits(circle.radius.to_bits()) * dy })
    }

    impl std::ops::Mul<f64> for Circle {
        type Output = f64;

        #[differentiable(derivative = self.radius)]
        fn mul(self, factor: f64) -> Self::Output {
            self.radius * factor
        }
    }

    pub trait Special {
        fn sine(self) -> Self;
    }

    impl Special for f64 {
        #[differentiable(derivative = self.cos())]
        fn sine(self) -> Self {
            f64::from_bits(self.to_bits()).sin()
        }
    }

    #[differentiable(derivative = 1.0)]
    pub fn rounded(x: f64) -> f64 {
        x.round()
    }
}

#[differentiable]
fn grown_area(circle: &Circle, by: f64) -> f64 {
    let mut grown = *circle;
    grown.grow(by);
    let shape: &dyn Area = &grown;
    shape.area()
}

#[test]
fn a_receiver_is_an_argument() {
    let circle = Circle { radius: 2.0 };
    assert_eq!(gradient!(grown_area, &circle, 3.0), (CircleTangent { radius: 108.0 }, 72.0));
    assert_eq!(jvp!(|circle: &Circle| circle.area(), &circle => CircleTangent { radius: 1.0 }), (12.0, 12.0));
    assert_close(derivative!(|x: f64| x.sine() + rounded(x), 0.3), 0.3f64.cos() + 1.0);
}

#[test]
fn a_derivative_may_read_a_constant_receiver() {
    assert_eq!(gradient!(|x: f64| Circle { radius: 2.0 }.arc(x) + Circle { radius: 3.0 } * x, 1.0), 5.0);
    assert_eq!(gradient!(|x: f64| Circle { radius: x }.fixed_arc(x), 2.0), 2.0);
}

#[test]
#[should_panic(expected = "the rule of `Circle::arc` gives no derivative by `self`")]
fn a_derivative_does_not_silently_cut_its_receiver() {
    gradient!(|x: f64| Circle { radius: x }.arc(1.0), 2.0);
}

#[derive(Clone, cotangent::Differentiable)]
struct Polynomial<const N: usize>([f64; N]);

#[differentiable]
impl<const N: usize> Polynomial<N> {
    #[differentiable(pullback = Self::at_pullback)]
    fn at(&self, x: f64) -> f64 {
        self.0.iter().rfold(0.0, |sum, term| sum * x + f64::from_bits(term.to_bits()))
    }

    #[differentiable]
    fn at_pullback(&self, x: f64) -> (f64, impl Fn(f64) -> (PolynomialTangent<N>, f64)) {
        let slope: f64 = (1..N).map(|k| k as f64 * self.0[k] * x.powi(k as i32 - 1)).sum();
        (self.at(x), move |dy: f64| (PolynomialTangent(std::array::from_fn(|k| dy * x.powi(k as i32))), dy * slope))
    }

    #[differentiable(derivative = N as f64 * scales[0])]
    fn repeated(x: f64, #[no_derivative] scales: &[f64]) -> f64 {
        x * N as f64 * scales[0]
    }
}

#[test]
fn a_generic_impl() {
    let cubic = Polynomial([1.0, 2.0, 0.0, 1.0]);
    let (by_terms, by_x) = gradient!(|cubic: &Polynomial<4>, x: f64| cubic.at(x), &cubic, 2.0);
    assert_eq!((by_terms.0, by_x), ([1.0, 2.0, 4.0, 8.0], 14.0));
    assert_eq!(gradient!(|x: f64| gradient!(|x: f64| Polynomial([0.0, 0.0, 0.0, 1.0]).at(x), x), 2.0), 12.0);
    assert_eq!(derivative!(|x: f64| Polynomial::<3>::repeated(x, &[x]), 2.0), 6.0);
}
