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

        pub mod logs {
            use super::super::float::Real;
            use super::answers::Answer;

            #[derive(cotangent::Differentiable)]
            pub struct Log<F>
            where
                F: Real,
            {
                pub last: Answer<F>,
            }

            impl<F: Real> Log<F> {
                pub fn value(self: &Log<F>) -> F {
                    let Answer::One(value) = self.last;
                    value
                }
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

#[test]
fn a_type_with_a_bound_may_be_imported_into_a_field() {
    #[differentiable]
    fn logged(x: &[f64]) -> f64 {
        let mut log = library::solvers::logs::Log { last: library::Answer::One(x[0]) };
        let first = log.value();
        log.last = library::solvers::means::geometric(x[0], x[1]);
        first * log.value()
    }
    check!(logged, [0.4, 1.7]);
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
