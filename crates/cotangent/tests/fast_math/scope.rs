//! The option holds for the code that is written under it, wherever that is inlined.

use cotangent::{differentiable, explain, value_and_gradient};

/// In order, each 1 is lost. In lanes, the large terms cancel in the first, and the others count.
const TERMS: [f64; 8] = [1e17, 1.0, 1.0, 1.0, -1e17, 0.0, 0.0, 0.0];

#[differentiable]
mod mixed {
    #[derive(cotangent::Differentiable)]
    pub struct Terms(pub f64);

    pub fn ordered(x: &[f64]) -> f64 {
        x.iter().sum()
    }

    #[differentiable(fast_math)]
    pub fn free(x: &[f64]) -> f64 {
        x.iter().sum()
    }

    #[differentiable(fast_math)]
    pub fn free_around_ordered(x: &[f64]) -> f64 {
        ordered(x) + 0.5
    }

    pub fn ordered_around_free(x: &[f64]) -> f64 {
        10.0 * free(x) + x.iter().sum::<f64>()
    }

    #[differentiable(fast_math)]
    fn apply(x: f64, function: impl Fn(f64) -> f64) -> f64 {
        function(x).tanh()
    }

    pub fn lends_a_closure(x: f64) -> f64 {
        apply(x, |x| x.exp())
    }

    #[differentiable(fast_math)]
    impl Terms {
        fn grown(&self) -> f64 {
            self.0.exp()
        }
    }

    impl Terms {
        #[differentiable(fast_math)]
        fn rising(&self) -> f64 {
            self.0.sin()
        }

        fn falling(&self) -> f64 {
            self.0.cos()
        }
    }

    pub fn methods(x: f64) -> f64 {
        Terms(x).grown() * Terms(x).rising() * Terms(x).falling()
    }
}

#[differentiable(compiled)]
fn outside(x: f64) -> f64 {
    x.cos()
}

#[differentiable(compiled, fast_math)]
mod whole {
    pub fn calls(x: f64) -> f64 {
        fn nested(x: f64) -> f64 {
            x.ln()
        }
        nested(x) * super::outside(x) * f64::exp(x)
    }
}

fn fast_functions(explanation: impl ToString) -> Vec<&'static str> {
    let text = explanation.to_string();
    ["exp", "ln", "tanh", "sin", "cos"].into_iter().filter(|name| text.contains(&format!(".fast_{name} "))).collect()
}

#[test]
fn inlining_spreads_it_neither_way() {
    assert_eq!(mixed::free(&TERMS), 0.0);
    assert_eq!(value_and_gradient!(mixed::ordered, &TERMS[..]), (0.0, vec![1.0; 8]));
    assert_eq!(value_and_gradient!(mixed::free, &TERMS[..]), (3.0, vec![1.0; 8]));
    assert_eq!(value_and_gradient!(mixed::free_around_ordered, &TERMS[..]), (0.5, vec![1.0; 8]));
    assert_eq!(value_and_gradient!(mixed::ordered_around_free, &TERMS[..]), (30.0, vec![11.0; 8]));
}

#[test]
fn a_closure_follows_the_function_that_it_is_written_in() {
    assert_eq!(fast_functions(explain!(mixed::lends_a_closure)), ["tanh"]);
}

#[test]
fn it_covers_a_method_an_impl_or_a_module() {
    assert_eq!(fast_functions(explain!(mixed::methods)), ["exp", "sin"]);
    assert_eq!(fast_functions(explain!(whole::calls)), ["exp", "ln"]);
}
