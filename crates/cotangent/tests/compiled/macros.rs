//! Users' own `macro_rules!`.

use cotangent::{differentiable, explain, gradient};

use crate::{check, point};

#[differentiable(compiled)]
mod expanded {
    macro_rules! horner {
        ($t:expr; $c:expr) => { $c };
        ($t:expr; $c:expr, $($rest:expr),+) => { $c + $t * horner!($t; $($rest),+) };
    }

    pub fn objective(x: &[f64]) -> f64 {
        macro_rules! sum_over {
            ($i:ident in $range:expr => $term:expr) => {{
                let mut total = 0.0;
                for $i in $range {
                    total += $term;
                }
                total
            }};
        }
        let total = x[0];
        sum_over!(i in 1..x.len() => total * horner!(x[i] + 1.0; 0.5, total, -2.0))
    }
}

#[test]
fn a_macro_keeps_its_precedence_and_its_variables() {
    check!(expanded::objective, point(4));
}

#[test]
#[expect(non_upper_case_globals)]
fn an_expansion_is_audited() {
    const pivot: usize = 1;
    #[differentiable]
    fn compares(x: &[f64]) -> f64 {
        macro_rules! chosen {
            ($count:expr) => {
                match $count {
                    pivot => 0,
                    _ => 1,
                }
            };
        }
        x[chosen!(x.len())]
    }
    assert!(explain!(compares).reason().unwrap().contains("rustc finds"), "{}", explain!(compares));
    assert_eq!(gradient!(compares, &[1.0, 2.0][..]), [0.0, 1.0]);
}
