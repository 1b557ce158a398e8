//! The bounds that docs/compiled.md states, against `libm`, through the sweeps.

use std::f64::consts::{FRAC_PI_2, LN_2, SQRT_2};

use cotangent::{differentiable, gradient, hvp, value_and_gradient};

use crate::assert_close;

/// The edges of each format, of each function's range, and of the reductions.
const EDGES: [f64; 28] = [
    0.0,
    5e-324,
    1e-310,
    f64::MIN_POSITIVE,
    1e-200,
    1.4e-45,
    1e-40,
    1e-17,
    LN_2 / 4.0,
    LN_2 / 2.0,
    1.0,
    SQRT_2,
    19.1,
    20.0,
    45.553093477052,
    88.72284,
    103.97208,
    708.4,
    709.782712893384,
    745.1332191019411,
    746.0,
    2097152.0,
    1e22,
    3.4e38,
    1e300,
    f64::MAX,
    f64::INFINITY,
    f64::NAN,
];

/// The edges with their neighbours, and seeded numbers of every size.
fn arguments() -> Vec<f64> {
    let mut state = 0x2545_f491_4f6c_dd1d_u64;
    let mut all: Vec<f64> = EDGES.iter().flat_map(|&x| [x.next_down(), x, x.next_up()]).collect();
    for _ in 0..4000 {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        let share = (state >> 11) as f64 / (1_u64 << 53) as f64;
        all.extend([0.01, 1.0, 3.0, 25.0, 110.0, 750.0, 3e6].map(|range| range * share));
        all.extend([f64::from_bits(state), f32::from_bits(state as u32).into(), 1.0 + (share - 0.5) * 1e-3]);
        all.push((state >> 44) as f64 * FRAC_PI_2);
    }
    all.iter().flat_map(|&x| [x, -x]).collect()
}

macro_rules! assert_within {
    ($got:expr, $expected:expr, $ulps:expr, $x:expr) => {{
        let (got, expected) = ($got, $expected);
        let ulps = if got.is_finite() && expected.is_finite() && $x != 0.0 { $ulps } else { 0 };
        let is_near = got.to_bits().abs_diff(expected.to_bits()) <= ulps;
        assert!(is_near || got.is_nan() && expected.is_nan(), "at {:e} it is {got:e}, not {expected:e}", $x);
    }};
}

macro_rules! functions {
    ($($name:ident: $reference:path, $ulps:literal, $first:expr, $second:expr;)*) => {$(
        mod $name {
            use super::*;

            #[differentiable(compiled, fast_math)]
            fn double(x: f64) -> f64 {
                x.$name()
            }

            #[differentiable(compiled, fast_math)]
            fn single(x: f32) -> f32 {
                x.$name()
            }

            /// The gradient by `weights` is the function of each `x`.
            #[differentiable(compiled, fast_math)]
            fn weighted(weights: &[f64], x: &[f64]) -> f64 {
                (0..x.len()).map(|i| weights[i] * x[i].$name()).sum()
            }

            #[test]
            fn stays_within_its_bound() {
                for x in arguments() {
                    assert_within!(value_and_gradient!(double, x).0, $reference(x), $ulps, x);
                    let x = x as f32;
                    assert_within!(value_and_gradient!(single, x).0, $reference(x.into()) as f32, 1, x);
                }
            }

            #[test]
            fn has_the_same_bits_in_lanes() {
                let x = &arguments()[..2001];
                let (values, slopes) = gradient!(weighted, &vec![1.0; x.len()][..], x);
                for (at, &x) in x.iter().enumerate() {
                    let (value, slope) = value_and_gradient!(double, x);
                    assert_within!(values[at], value + 0.0, 0, x);
                    assert_within!(slopes[at], slope + 0.0, 0, x);
                }
            }

            #[test]
            fn has_two_derivatives() {
                let x = [1e-9, 0.3, -0.9, 1.1, 2.5, -4.2, 7.0, 30.0, -200.0, 0.5, 1e-3];
                let ones = [1.0; 11];
                let x: Vec<f64> = x.into_iter().map(|x| if $reference(x).is_nan() { -x } else { x }).collect();
                let expected = |slope: fn(f64) -> f64| x.iter().copied().map(slope).collect::<Vec<_>>();
                assert_close(&gradient!(|x: &[f64]| weighted(&ones, x), &x), &expected($first), 1e-14);
                assert_close(&hvp!(|x: &[f64]| weighted(&ones, x), &x => &ones), &expected($second), 1e-14);
                assert!(cotangent::__private::take_direct_products::<1>());
            }
        }
    )*};
}

functions! {
    exp: libm::exp, 2, f64::exp, f64::exp;
    ln: libm::log, 2, f64::recip, |x| -x.powi(-2);
    tanh: libm::tanh, 5, |x| x.cosh().powi(-2), |x| -2.0 * x.tanh() * x.cosh().powi(-2);
    sin: libm::sin, 3, f64::cos, |x| -x.sin();
    cos: libm::cos, 3, |x| -x.sin(), |x| -x.cos();
}

#[test]
fn a_huge_angle_has_two_derivatives() {
    #[differentiable(compiled, fast_math)]
    fn waves(x: &[f64]) -> f64 {
        x.iter().map(|x| x.sin()).sum()
    }
    let x = [0.5, 1e22, -2.0, 3e300, 1e9];
    assert_close(&gradient!(waves, &x[..]), &x.map(libm::cos), 1e-15);
    assert_close(&hvp!(waves, &x[..] => &[-1.0; 5]), &x.map(libm::sin), 1e-15);
}
