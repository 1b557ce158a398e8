//! Each way to misread a function that only rustc can see, beside its nearest neighbour that is read rightly.

use cotangent::{Tier, differentiable, explain, gradient};

macro_rules! assert_misread {
    ($function:path) => {{
        let explanation = explain!($function);
        assert_eq!(explanation.tier(), Tier::General);
        assert!(explanation.reason().is_some_and(|reason| reason.contains("rustc finds")), "{explanation}");
    }};
}

#[test]
fn the_type_of_an_outside_constant() {
    const SIZE: usize = 3;
    const SIGNED: i32 = -3;
    #[differentiable(compiled)]
    fn guessed(x: f64) -> f64 {
        x * SIZE as f64
    }
    #[differentiable]
    fn missed(x: f64) -> f64 {
        x * SIGNED as f64
    }
    assert_misread!(missed);
    assert_eq!((gradient!(guessed, 1.0), gradient!(missed, 1.0)), (3.0, -3.0));
}

#[test]
fn a_trait_that_takes_over_a_method() {
    #[differentiable]
    trait Soft {
        fn abs(&self) -> f64;
    }
    #[differentiable]
    impl Soft for f64 {
        fn abs(&self) -> f64 {
            self * self
        }
    }
    #[differentiable(compiled)]
    fn of_value(x: &[f64]) -> f64 {
        x[0].abs()
    }
    #[differentiable]
    fn of_reference(x: &[f64]) -> f64 {
        x.iter().map(|v| v.abs()).sum()
    }
    assert_misread!(of_reference);
    assert_eq!(gradient!(of_value, &[-3.0][..]), [-1.0]);
    assert_eq!(gradient!(of_reference, &[-3.0][..]), [-6.0]);
}

mod beside_a_module_named_f64 {
    use super::*;

    #[differentiable]
    mod f64 {
        pub fn exp(t: f64) -> f64 {
            2.0 * t
        }
    }

    #[differentiable]
    fn by_path(x: f64) -> f64 {
        f64::exp(x)
    }

    #[differentiable(compiled)]
    fn by_method(x: f64) -> f64 {
        x.exp()
    }

    #[test]
    fn a_path_is_not_the_method() {
        assert_misread!(by_path);
        assert_eq!((gradient!(by_path, 0.0), gradient!(by_method, 0.0)), (2.0, 1.0));
    }
}

#[test]
#[expect(non_upper_case_globals)]
fn a_constant_that_looks_like_a_binding() {
    const pivot: usize = 1;
    #[differentiable]
    fn compares(x: &[f64]) -> f64 {
        match x.len() {
            pivot => x[0],
            _ => x[1],
        }
    }
    #[differentiable(compiled)]
    fn binds(x: &[f64]) -> f64 {
        match x.len() {
            0 => 0.0,
            count => x[count - 1],
        }
    }
    assert_misread!(compares);
    assert_eq!(gradient!(compares, &[1.0, 2.0][..]), [0.0, 1.0]);
    assert_eq!(gradient!(binds, &[1.0, 2.0][..]), [0.0, 1.0]);
}

mod a_destructor_outside_the_unit {
    use super::*;

    #[differentiable]
    mod unit {
        pub struct Guard(pub usize);

        pub fn guarded(x: f64) -> f64 {
            x * Guard(2).0 as f64
        }
    }

    impl Drop for unit::Guard {
        fn drop(&mut self) {
            assert_eq!(self.0, 2);
        }
    }

    #[test]
    fn is_found() {
        assert_misread!(unit::guarded);
        assert_eq!(gradient!(unit::guarded, 1.0), 2.0);
    }
}

mod an_impl_outside_the_unit {
    use super::*;

    #[differentiable]
    mod unit {
        pub struct Steps(pub i64);

        impl std::ops::Add<u8> for Steps {
            type Output = i64;
            fn add(self, more: u8) -> i64 {
                self.0 + i64::from(more)
            }
        }

        pub fn scaled(x: f64) -> f64 {
            let count: i64 = Steps(5) + 2;
            x * count as f64
        }
    }

    #[expect(clippy::suspicious_arithmetic_impl, reason = "it must differ from a sum to be told from one")]
    impl std::ops::Add<i32> for unit::Steps {
        type Output = i64;
        fn add(self, more: i32) -> i64 {
            self.0 * i64::from(more)
        }
    }

    #[test]
    fn gives_a_literal_another_type() {
        assert_misread!(unit::scaled);
        assert_eq!((unit::scaled(1.0), gradient!(unit::scaled, 1.0)), (10.0, 10.0));
    }
}

mod a_method_outside_the_unit {
    use super::*;

    #[differentiable]
    mod unit {
        #[derive(cotangent::Differentiable)]
        pub struct Square(pub f64);

        trait Shape {
            type Size;
            fn area(&self) -> Self::Size;
            fn girth(&self) -> Self::Size;
        }

        impl Shape for Square {
            type Size = f64;
            fn area(&self) -> f64 {
                0.0
            }
            fn girth(&self) -> f64 {
                let sides: Self::Size = 4.0;
                sides * self.0 + Shape::area(self)
            }
        }

        pub fn area(side: f64) -> f64 {
            Square(side).area()
        }

        #[differentiable(compiled)]
        pub fn girth(side: f64) -> f64 {
            Square(side).girth()
        }
    }

    #[differentiable]
    impl unit::Square {
        fn area(&self) -> f64 {
            self.0 * self.0
        }
    }

    #[test]
    fn comes_before_that_of_a_trait() {
        assert_misread!(unit::area);
        assert_eq!((gradient!(unit::area, 3.0), gradient!(unit::girth, 3.0)), (6.0, 4.0));
    }
}

#[test]
#[expect(non_snake_case)]
fn variables_that_look_like_constants_and_types() {
    #[differentiable(compiled)]
    fn friction(Re: f64) -> f64 {
        let (C, Re2) = (64.0, Re * Re);
        C * Re2
    }
    assert_eq!(gradient!(friction, 0.5), 64.0);
    assert_eq!(cotangent::derivative!(friction, 0.5), 64.0);
}

#[test]
fn two_variables_of_one_name_from_two_macros() {
    macro_rules! define {
        ($parameter:ident) => {
            #[differentiable]
            fn scaled($parameter: f64) -> f64 {
                let x = 2.0;
                $parameter * x
            }
        };
    }
    define!(x);
    assert!(explain!(scaled).reason().unwrap().contains("two variables"));
    assert_eq!(gradient!(scaled, 5.0), 2.0);
}

/// The copy of a body must compile, and raise no lint, wherever the body does.
#[cfg_attr(not(feature = "serde"), forbid(unused))]
#[differentiable(compiled)]
mod awkward_to_copy {
    #[derive(cotangent::Differentiable)]
    struct View<'a>(&'a [f64]);

    impl<'a> View<'a> {
        fn first_in_range(&self) -> &'a f64 {
            let all: &'a [f64] = View::<'a>(self.0).0;
            let lowest: i8 = -128;
            let position = if all[0] > f64::from(lowest) { None } else { Some(&1) };
            let position = position.unwrap_or(&0);
            &all[*position]
        }
    }

    impl std::ops::Mul<f64> for View<'_> {
        type Output = f64;
        fn mul(self, by: f64) -> Self::Output {
            self.0[1] * by * 2.0
        }
    }

    pub fn objective(x: &[f64]) -> f64 {
        const GAIN: f64 = 3.0;
        fn amplified(t: f64) -> f64 {
            GAIN * t + 1.0
        }
        let ones = vec![1.0; x.len()];
        assert!(matches!(ones.len(), 2..), "{ones:?} is shorter than {}", 2);
        amplified(*View(x).first_in_range()) + View(x) * ones[1]
    }
}

#[test]
fn lifetimes_nested_items_and_macros_survive_the_copy() {
    assert_eq!(gradient!(awkward_to_copy::objective, &[1.0, 2.0][..]), [3.0, 2.0]);
}
