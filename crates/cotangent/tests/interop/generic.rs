use cotangent::{Differentiable, check_derivatives, derivative, differentiable, gradient};
use num_traits::float::FloatCore;
use num_traits::{Bounded, Euclid, Float, FloatConst, FromPrimitive, Inv, MulAdd, NumAssign, Pow, Signed, Zero};

use crate::{check, equalities};

fn every_function<T: Float + FloatConst>(x: T, y: T) -> T {
    let (sin, cos) = x.sin_cos();
    let terms = [
        x.sqrt() + y.cbrt() + x.hypot(y) + x.powf(y) + y.powi(3) + x.recip() + x.mul_add(y, x),
        x.exp() + y.exp2() + x.exp_m1() + y.ln() + x.ln_1p() + y.log2() + x.log10() + x.log(y),
        sin * y.cos() + cos * y.sin() + x.tan() + x.asin() * x.acos() + y.atan() + x.atan2(y),
        x.sinh() + y.cosh() + x.tanh() + x.asinh() + y.acosh() + x.atanh(),
        (-x).abs() + x.max(y) * x.min(y) + x.clamp(T::zero(), y) + x.copysign(-y) + y.abs_sub(x) + x.abs_sub(y),
        y.fract() * y.floor() + x * y.ceil() * y.round() * y.trunc() * x.signum() + x.to_degrees() * y.to_radians(),
        x * T::PI() + y * T::LN_2() + T::epsilon(),
    ];
    terms.into_iter().fold(T::zero(), |sum, term| sum + term)
}

fn every_operator<T>(x: T, y: T) -> T
where
    T: FloatCore + Signed + Bounded + Euclid + NumAssign + Inv<Output = T> + MulAdd<Output = T>,
    T: Pow<T, Output = T> + Pow<u8, Output = T>,
{
    let mut sum = Signed::abs(&-x) + Signed::abs_sub(&y, &x) + y.rem_euclid(&x) + x * y.div_euclid(&x);
    sum += x.inv() + x.mul_add(y, y) + x.pow(y) + y.pow(3_u8) + x.powi(-2);
    sum *= y.min(<T as Bounded>::max_value());
    sum
}

#[test]
fn every_method_has_its_derivative() {
    #[differentiable]
    fn both(x: &[f64]) -> f64 {
        every_function(x[0], x[1]) * every_operator(x[0], x[1])
    }
    check!(both, [0.4, 1.7]);
}

fn gaussian<T: num_traits::real::Real>(x: T, width: T) -> T {
    (-(x / width).powi(2)).exp()
}

#[test]
fn generic_code_gives_every_order_and_width() {
    assert_eq!(derivative!(|x: f64| derivative!(|y: f64| gaussian(y, 1.0), x), 0.0), -2.0);
    assert_eq!(gradient!(|x: f32| gaussian(x, 1.0), 1.0), -2.0 * (-1.0_f32).exp());
}

#[test]
fn constants_and_captures_become_the_callees_type() {
    fn dot<T: Float>(a: &[T], b: &[T]) -> T {
        a.iter().zip(b).fold(T::zero(), |sum, (&a, &b)| sum + a * b)
    }
    fn scaled<T: Float>(by: f64, x: T) -> T {
        x * T::from(by).unwrap()
    }
    const WIDTH: f64 = 2.0;
    let (width, data, slope) = (2.0, vec![3.0, 4.0], -(-1.0_f64).exp());
    assert_eq!(gradient!(|x: f64| gaussian(x, width), 2.0), slope);
    assert_eq!(gradient!(|x: f64| gaussian(WIDTH, x), 2.0), -slope);
    assert_eq!(gradient!(|x: f64| scaled(width, x), 5.0), 2.0);
    let gradient = gradient!(
        |w: &[f64]| {
            let data = &data;
            dot(w, data)
        },
        &[1.0, 1.0]
    );
    assert_eq!(gradient, data);
}

#[derive(Differentiable)]
struct Spring<T: Float + Signed> {
    stiffness: T,
}

#[differentiable]
impl<T: Float + Signed + FromPrimitive> Spring<T> {
    fn energy(&self, stretch: T, coils: usize) -> T {
        let half = T::from(0.5).unwrap();
        half * self.stiffness * stretch.powi(2) / T::from_f64(coils as f64).unwrap() + T::from_f32(1.5).unwrap()
    }
}

#[test]
fn generic_code_may_have_the_attribute() {
    #[differentiable]
    fn weighted<T: Float + FloatConst>(x: T, weight: f64) -> T {
        let two: T = num_traits::cast(2).unwrap();
        (x * T::PI()).sin() * T::from(weight).unwrap() / two + Float::epsilon()
    }
    #[differentiable]
    fn total(x: &[f64]) -> f64 {
        Spring { stiffness: x[0] }.energy(x[1], 3) + weighted(x[0], x[1])
    }
    check!(total, [0.4, 1.7]);
}

#[test]
fn importing_the_traits_changes_nothing() {
    #[differentiable(compiled)]
    fn inherent(x: &[f64]) -> f64 {
        x.iter().map(|v| v.sqrt().max(0.9) * f64::exp(*v)).sum()
    }
    #[differentiable]
    fn imported(x: &[f64]) -> f64 {
        let sum: f64 = x.iter().map(|v| v.abs() * v.signum() + v.pow(2) + v.pow(1.5)).sum();
        let floor = if x[0].is_zero() { f64::zero() } else { <f64 as Float>::epsilon() };
        sum * f64::PI() + Float::sqrt(x[0]) + x[1].inv() + 2.0.pow(x[0]) + floor
    }
    check!(inherent, [0.4, 1.7]);
    check!(imported, [0.4, 1.7]);
}

#[test]
fn the_checker_names_the_line_in_generic_code() {
    const LINE: u32 = line!();
    fn short_cut<T: Float>(x: T) -> T {
        let is_origin = x.is_zero();
        if x == T::zero() && is_origin { T::zero() } else { x.sin() }
    }
    let report = check_derivatives!(|x: f64| short_cut(x), 0.0).unwrap_err();
    assert_eq!(equalities(&report, file!()), [LINE + 2, LINE + 3]);
}
