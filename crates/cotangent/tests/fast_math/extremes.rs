//! A maximum or a minimum keeps the plain function's value and the tape's conventions.

use cotangent::{differentiable, explain, value_and_gradient};

macro_rules! searches {
    ($($name:ident: |$best:ident, $term:ident| $step:expr, $shares:expr;)*) => {$(
        #[test]
        fn $name() {
            /// The first number is where the search starts.
            #[differentiable(compiled, fast_math)]
            fn fast(x: &[f64]) -> f64 {
                x[1..].iter().fold(x[0], |$best, &$term| $step) - 1.0
            }
            #[differentiable]
            fn ordered(x: &[f64]) -> f64 {
                x[1..].iter().fold(x[0], |$best, &$term| $step) - 1.0
            }
            assert!(explain!(fast).to_string().contains("fast::m"));
            let shares = value_and_gradient!(fast, &[0.0, 3.0, -3.0, 1.0, 3.0, -3.0, 3.0, -3.0, 2.0][..]).1;
            assert_eq!(shares, $shares);
            for x in lists() {
                let [fast, ordered] = [value_and_gradient!(fast, &x[..]), value_and_gradient!(ordered, &x[..])];
                assert_eq!(format!("{fast:?}"), format!("{ordered:?}"), "{x:?}");
            }
        }
    )*};
}

/// Lists of every length to 14, full of ties, infinities and NaNs.
fn lists() -> impl Iterator<Item = Vec<f64>> {
    const TERMS: [f64; 7] = [f64::NAN, f64::NEG_INFINITY, f64::INFINITY, 0.0, -0.0, 2.0, -2.0];
    let mut state = 1_u64;
    (0..3000).map(move |round| {
        let term = |_| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            TERMS[((state >> 40) as usize % (1 + round % 5) + round / 70) % TERMS.len()]
        };
        (0..=round % 14).map(term).collect()
    })
}

searches! {
    first_greatest: |top, x| if x > top { x } else { top }, [0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];
    last_greatest: |top, x| if top <= x { x } else { top }, [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0];
    first_least: |low, x| if low > x { x } else { low }, [0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];
    shared_greatest: |top, x| top.max(x), [0.0, 0.25, 0.0, 0.0, 0.25, 0.0, 0.5, 0.0, 0.0];
    shared_least: |low, x| (2.0 * x).min(low), [0.0, 0.0, 0.5, 0.0, 0.0, 0.5, 0.0, 1.0, 0.0];
}
