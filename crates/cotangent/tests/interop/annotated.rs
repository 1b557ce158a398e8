//! The shapes of published crates that have been annotated.

use cotangent::{Differentiable, differentiable};

use crate::check;

/// A crate with a float trait of its own, which re-exports its types at the root.
mod library {
    pub use self::solvers::answers::Answer;

    #[cotangent::differentiable]
    pub mod float {
        pub trait Real: Copy + std::ops::Mul<Output = Self> {
            fn root(self) -> Self;
        }

        impl Real for f64 {
            fn root(self) -> f64 {
                self.sqrt()
            }
        }
    }

    #[cotangent::differentiable]
    pub mod solvers {
        pub mod answers {
            #[derive(cotangent::Differentiable)]
            pub enum Answer<F: super::super::float::Real> {
                One(F),
            }
        }

        pub mod means {
            use super::super::Answer;
            use super::super::float::Real;

            pub fn geometric<F: Real>(a: F, b: F) -> Answer<F> {
                Answer::One((a * b).root())
            }
        }
    }
}

#[test]
fn a_type_with_a_bound_is_found_through_a_re_export() {
    #[differentiable]
    fn mean(x: &[f64]) -> f64 {
        let library::Answer::One(mean) = library::solvers::means::geometric(x[0], x[1]);
        mean
    }
    check!(mean, [0.4, 1.7]);
}

#[derive(Differentiable)]
struct Waves<T> {
    sin: T,
    cos: T,
}

#[differentiable]
trait Oscillate: Sized {
    fn waves(&self) -> Result<Waves<Self>, String>;

    fn sine(&self) -> Self {
        self.waves().unwrap().sin
    }
}

#[differentiable]
impl Oscillate for f64 {
    fn waves(&self) -> Result<Waves<f64>, String> {
        Ok(Waves { sin: self.sin(), cos: self.cos() })
    }
}

#[test]
fn a_trait_may_mention_a_generic_type_out_of_its_sight() {
    #[differentiable]
    fn product(x: &[f64]) -> f64 {
        x[0].sine() * x[1].waves().unwrap().cos
    }
    check!(product, [0.4, 1.7]);
}
