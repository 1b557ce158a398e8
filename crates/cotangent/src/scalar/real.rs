//! `f64` and `f32` behind one trait.

use core::cmp::Ordering;
use core::fmt::{Debug, Display, LowerExp, UpperExp};
use core::num::{FpCategory, ParseFloatError};
use core::ops::{Add, Div, Mul, Neg, Rem, Sub};
use core::str::FromStr;

#[cfg(not(feature = "std"))]
use libm::Libm;

/// Declares [`Real`] from two lists: what `core` has, and what needs `std` or else the expression after `=`.
macro_rules! real {
    (
        constants { $($constant:ident: $Constant:ty),* }
        core { $(fn $core:ident($($core_arg:ident: $CoreArg:ty),*) -> $CoreOutput:ty;)* }
        std { $(fn $std:ident($x:ident $(, $arg:ident: $Arg:ty)*) = $libm:expr;)* }
    ) => {
        /// `f64` or `f32`. Each method and constant is the primitive's own.
        pub trait Real:
            Copy + Default + PartialOrd + Send + Sync + Unpin + 'static
            + Debug + Display + LowerExp + UpperExp + FromStr<Err = ParseFloatError>
            + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self> + Rem<Output = Self>
            + Neg<Output = Self>
        {
            const ZERO: Self;
            const ONE: Self;
            $(const $constant: $Constant;)*
            /// `self as f64`.
            fn widen(self) -> f64;
            /// `wide as Self`.
            fn narrow(wide: f64) -> Self;
            $(fn $core(self $(, $core_arg: $CoreArg)*) -> $CoreOutput;)*
            $(fn $std(self $(, $arg: $Arg)*) -> Self;)*
            fn total_cmp(&self, other: &Self) -> Ordering;
        }
        real!(@impl f64 { $($constant: $Constant),* } { $($core($($core_arg: $CoreArg),*) $CoreOutput;)* }
            { $($std($x $(, $arg: $Arg)*) $libm;)* });
        real!(@impl f32 { $($constant: $Constant),* } { $($core($($core_arg: $CoreArg),*) $CoreOutput;)* }
            { $($std($x $(, $arg: $Arg)*) $libm;)* });
    };
    (
        @impl $F:ident { $($constant:ident: $Constant:ty),* }
        { $($core:ident($($core_arg:ident: $CoreArg:ty),*) $CoreOutput:ty;)* }
        { $($std:ident($x:ident $(, $arg:ident: $Arg:ty)*) $libm:expr;)* }
    ) => {
        impl Real for $F {
            const ZERO: Self = 0.0;
            const ONE: Self = 1.0;
            $(const $constant: $Constant = $F::$constant;)*
            #[inline(always)]
            fn widen(self) -> f64 {
                self as f64
            }
            #[inline(always)]
            fn narrow(wide: f64) -> Self {
                wide as $F
            }
            $(#[inline(always)]
            fn $core(self $(, $core_arg: $CoreArg)*) -> $CoreOutput {
                $F::$core(self $(, $core_arg)*)
            })*
            $(#[inline(always)]
            fn $std(self $(, $arg: $Arg)*) -> Self {
                let $x = self;
                #[cfg(feature = "std")]
                return $F::$std($x $(, $arg)*);
                #[cfg(not(feature = "std"))]
                return $libm;
            })*
            #[inline(always)]
            fn total_cmp(&self, other: &Self) -> Ordering {
                $F::total_cmp(self, other)
            }
        }
    };
}

real! {
    constants {
        EPSILON: Self, MIN: Self, MIN_POSITIVE: Self, MAX: Self, NAN: Self, INFINITY: Self, NEG_INFINITY: Self,
        RADIX: u32, MANTISSA_DIGITS: u32, DIGITS: u32, MIN_EXP: i32, MAX_EXP: i32, MIN_10_EXP: i32, MAX_10_EXP: i32
    }
    core {
        fn abs() -> Self;
        fn signum() -> Self;
        fn recip() -> Self;
        fn to_degrees() -> Self;
        fn to_radians() -> Self;
        fn next_up() -> Self;
        fn next_down() -> Self;
        fn copysign(sign: Self) -> Self;
        fn max(other: Self) -> Self;
        fn min(other: Self) -> Self;
        fn midpoint(other: Self) -> Self;
        fn clamp(low: Self, high: Self) -> Self;
        fn is_nan() -> bool;
        fn is_infinite() -> bool;
        fn is_finite() -> bool;
        fn is_normal() -> bool;
        fn is_subnormal() -> bool;
        fn is_sign_positive() -> bool;
        fn is_sign_negative() -> bool;
        fn classify() -> FpCategory;
    }
    std {
        fn floor(x) = Libm::<Self>::floor(x);
        fn ceil(x) = Libm::<Self>::ceil(x);
        fn round(x) = Libm::<Self>::round(x);
        fn round_ties_even(x) = Libm::<Self>::rint(x);
        fn trunc(x) = Libm::<Self>::trunc(x);
        fn fract(x) = x - Libm::<Self>::trunc(x);
        fn mul_add(x, factor: Self, addend: Self) = Libm::<Self>::fma(x, factor, addend);
        fn div_euclid(x, by: Self) = Libm::<Self>::trunc(x / by) - if x % by < 0.0 { by.signum() } else { 0.0 };
        fn rem_euclid(x, by: Self) = if x % by < 0.0 { x % by + by.abs() } else { x % by };
        fn powi(x, exponent: i32) = power_by_squaring(x, exponent);
        fn powf(x, exponent: Self) = Libm::<Self>::pow(x, exponent);
        fn sqrt(x) = Libm::<Self>::sqrt(x);
        fn cbrt(x) = Libm::<Self>::cbrt(x);
        fn hypot(x, other: Self) = Libm::<Self>::hypot(x, other);
        fn exp(x) = Libm::<Self>::exp(x);
        fn exp2(x) = Libm::<Self>::exp2(x);
        fn exp_m1(x) = Libm::<Self>::expm1(x);
        fn ln(x) = Libm::<Self>::log(x);
        fn ln_1p(x) = Libm::<Self>::log1p(x);
        fn log(x, base: Self) = Libm::<Self>::log(x) / Libm::<Self>::log(base);
        fn log2(x) = Libm::<Self>::log2(x);
        fn log10(x) = Libm::<Self>::log10(x);
        fn sin(x) = Libm::<Self>::sin(x);
        fn cos(x) = Libm::<Self>::cos(x);
        fn tan(x) = Libm::<Self>::tan(x);
        fn asin(x) = Libm::<Self>::asin(x);
        fn acos(x) = Libm::<Self>::acos(x);
        fn atan(x) = Libm::<Self>::atan(x);
        fn atan2(x, other: Self) = Libm::<Self>::atan2(x, other);
        fn sinh(x) = Libm::<Self>::sinh(x);
        fn cosh(x) = Libm::<Self>::cosh(x);
        fn tanh(x) = Libm::<Self>::tanh(x);
        fn asinh(x) = Libm::<Self>::asinh(x);
        fn acosh(x) = Libm::<Self>::acosh(x);
        fn atanh(x) = Libm::<Self>::atanh(x);
    }
}

#[cfg(not(feature = "std"))]
#[inline(always)]
fn power_by_squaring<F: Real>(mut base: F, exponent: i32) -> F {
    let (mut power, mut bits) = (F::ONE, exponent.unsigned_abs());
    while bits != 0 {
        if bits & 1 == 1 {
            power = power * base;
        }
        (base, bits) = (base * base, bits >> 1);
    }
    if exponent < 0 { power.recip() } else { power }
}
