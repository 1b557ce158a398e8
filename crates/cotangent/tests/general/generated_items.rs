//! Items and calls that a user's `macro_rules!` writes.

use cotangent::{derivative, differentiable, gradient, value_and_gradient};

#[test]
fn an_expression_fragment_keeps_its_precedence() {
    macro_rules! define {
        ($x:ident, $sum:expr, $difference:expr, $negative:expr) => {
            #[differentiable]
            fn function($x: f64) -> f64 {
                let products = vec![$sum * $difference; 1];
                $sum * products.iter().sum::<f64>() - $difference + $negative.abs()
            }
        };
    }
    define!(x, x + 1.0, 3.0 - 1.0, -x);
    assert_eq!(function(3.0), 33.0);
    assert_eq!(value_and_gradient!(function, 3.0), (33.0, 17.0));
    assert_eq!(derivative!(function, 3.0), 17.0);
}

#[test]
fn so_it_does_in_a_call_macro() {
    macro_rules! slope_of_square {
        (|$x:ident| $body:expr, $at:expr) => {
            gradient!(|$x: f64| $body * $body, 2.0 * $at)
        };
    }
    assert_eq!(slope_of_square!(|x| x + 1.0, 1.0 + 0.5), 8.0);
}

const HALF: f32 = 0.5;

#[test]
fn one_macro_defines_a_function_for_each_width() {
    macro_rules! define {
        ($($name:ident: $float:ty),*) => {$(
            #[differentiable]
            fn $name(x: &[$float]) -> $float {
                x.iter().map(|v| v * v).sum::<$float>() * x.len() as $float * <$float>::from($crate::generated_items::HALF)
            }
        )*};
    }
    define!(wide: f64, narrow: f32);
    assert_eq!((gradient!(wide, &[3.0]), gradient!(narrow, &[3.0])), (vec![3.0], vec![3.0]));
}
