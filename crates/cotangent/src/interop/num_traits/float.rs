//! `Float` and the other traits that only floats have.

use core::cmp::Ordering;
use core::num::FpCategory;

use num_traits::float::{Float, FloatConst, FloatCore, TotalOrder};

use super::algebra::positive_difference;
use super::casts::plain;
use super::{constants, inherent};
use crate::scalar::{Mode, Num, Real, constant};

/// What `Float` and `FloatCore` have in common.
macro_rules! core_methods {
    ($Trait:ident) => {
        constants!($Trait: nan infinity neg_infinity neg_zero min_value min_positive_value epsilon max_value);

        inherent! {
            is_nan() is_infinite() is_finite() is_normal() is_subnormal() is_sign_positive() is_sign_negative() -> bool;
            classify() -> FpCategory;
            floor() ceil() round() trunc() fract() abs() signum() recip() to_degrees() to_radians() -> Self;
            min(other: Self) max(other: Self) clamp(low: Self, high: Self) powi(exponent: i32) -> Self;
        }

        #[inline]
        #[track_caller]
        fn integer_decode(self) -> (u64, i16, i8) {
            $Trait::integer_decode(plain(self, "integer_decode"))
        }
    };
}

impl<F: Real + FloatCore, M: Mode> FloatCore for Num<F, M> {
    core_methods!(FloatCore);
}

impl<F: Real + Float, M: Mode> Float for Num<F, M> {
    core_methods!(Float);

    inherent! {
        mul_add(factor: Self, addend: Self) copysign(sign: Self) -> Self;
        sqrt() cbrt() hypot(other: Self) powf(exponent: Self) -> Self;
        exp() exp2() exp_m1() ln() ln_1p() log2() log10() log(base: Self) -> Self;
        sin() cos() tan() asin() acos() atan() atan2(other: Self) -> Self;
        sinh() cosh() tanh() asinh() acosh() atanh() -> Self;
        sin_cos() -> (Self, Self);
    }

    #[inline]
    #[track_caller]
    fn abs_sub(self, other: Self) -> Self {
        positive_difference(self, other)
    }
}

impl<F: Real + FloatConst, M: Mode> FloatConst for Num<F, M> {
    constants! {
        FloatConst: E PI TAU SQRT_2 LN_2 LN_10 LOG2_E LOG2_10 LOG10_E LOG10_2
        FRAC_1_PI FRAC_2_PI FRAC_2_SQRT_PI FRAC_1_SQRT_2 FRAC_PI_2 FRAC_PI_3 FRAC_PI_4 FRAC_PI_6 FRAC_PI_8
    }
}

impl<F: Real, M: Mode> TotalOrder for Num<F, M> {
    #[inline(always)]
    #[track_caller]
    fn total_cmp(&self, other: &Self) -> Ordering {
        Num::total_cmp(self, other)
    }
}
