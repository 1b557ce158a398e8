//! `derivative =`.

use cotangent::{NoTangent, derivative, differentiable, gradient, jvp, value_and_gradient};

use crate::assert_close;

/// No twin could be made of a body that calls this.
fn opaque(x: f64) -> f64 {
    f64::from_bits(x.to_bits())
}

#[differentiable(derivative = exponential(x))]
pub fn exponential(x: f64) -> f64 {
    opaque(x).exp()
}

#[differentiable(derivative = |y| y * (1.0 - y))]
pub fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + opaque(-x).exp())
}

#[test]
fn a_rule_may_call_its_function_or_use_the_result() {
    assert_eq!(value_and_gradient!(exponential, 0.5), (0.5f64.exp(), 0.5f64.exp()));
    assert_eq!(derivative!(|x: f64| exponential(2.0 * x), 0.5), 2.0 * 1f64.exp());
    assert_eq!(gradient!(logistic, 0.0), 0.25);
}

#[test]
fn the_rule_replaces_the_body() {
    #[differentiable(derivative = 1.0)]
    fn straight_through(mut x: f64) -> f64 {
        x += 0.5;
        x.floor()
    }
    assert_eq!(value_and_gradient!(|x: f64| 3.0 * straight_through(x), 1.2), (3.0, 3.0));
    assert_eq!(derivative!(straight_through, 1.2), 1.0);
}

#[test]
fn only_floats_have_an_entry() {
    #[differentiable(derivative = (f64::from(n) * a.powi(n - 1) * *b as f64, (a.powi(n) * table[0]) as f32))]
    fn term(a: f64, n: i32, b: &f32, #[no_derivative] table: &[f64], label: String) -> f64 {
        assert_eq!(label, "term");
        opaque(a).powi(n) * f64::from(*b) * table[0]
    }
    let gradient = gradient!(|a: f64, n: i32, b: f32| term(a, n, &b, &[1.0], "term".into()), 2.0, 3, 5.0);
    assert_eq!(gradient, (60.0, NoTangent, 8.0));
}

#[test]
fn single_precision() {
    #[differentiable(derivative = (b, a))]
    fn product(a: f32, b: f32) -> f32 {
        a * b
    }
    assert_eq!(gradient!(|x: f32| product(x, x), 3.0), 6.0);
    assert_eq!(jvp!(product, 2.0 => 1.0, 3.0 => 10.0), (6.0, 23.0));
}

#[test]
fn a_float_under_another_name() {
    type Real = f64;
    #[derive(Clone, Copy)]
    enum Sign {
        Minus = -1,
    }
    #[differentiable(derivative = (b, a))]
    fn product(a: Real, b: f64) -> Real {
        opaque(a) * b
    }
    #[differentiable(derivative = f64::from(sign as i32))]
    fn signed(x: f64, sign: Sign) -> f64 {
        opaque(x) * f64::from(sign as i32)
    }
    assert_eq!(gradient!(|a: f64, b: f64| signed(product(a, b), Sign::Minus), 2.0, 3.0), (-3.0, -2.0));
}

#[test]
fn generic_functions() {
    #[differentiable(derivative = N as f64 * x.powi(N - 1))]
    fn power<const N: i32>(x: f64) -> f64 {
        opaque(x).powi(N)
    }
    #[differentiable(derivative = items.len() as f64)]
    fn repeated<'a, T>(x: f64, #[no_derivative] items: &'a [T], _: &'a str) -> f64 {
        items.iter().map(|_| opaque(x)).sum()
    }
    assert_eq!(gradient!(|x: f64| power::<3>(x) + repeated(x, &['a', 'b'], ""), 2.0), 14.0);
}

#[test]
fn a_rule_inside_a_differentiated_function() {
    #[differentiable]
    fn outer(x: f64) -> f64 {
        #[differentiable(derivative = x.cos())]
        fn sine(x: f64) -> f64 {
            opaque(x).sin()
        }
        sine(x * x)
    }
    assert_close(gradient!(outer, 0.5), 0.25f64.cos());
}

#[test]
fn a_rule_that_a_macro_writes() {
    macro_rules! ruled {
        ($name:ident($x:ident) = $value:expr, $slope:expr) => {
            #[differentiable(derivative = 2.0 * $slope)]
            fn $name($x: f64) -> f64 {
                2.0 * $value
            }
        };
    }
    ruled!(twice(x) = opaque(x * x / 2.0 + x), x + 1.0);
    assert_eq!(gradient!(twice, 3.0), 8.0);
}
