//! The traits of `simba`, which `nalgebra` asks of an entry. Each method takes the path that it takes for a float.

use simba::scalar::{ComplexField, Field, RealField, SubsetOf};
use simba::simd::{PrimitiveSimdValue, SimdValue};

use super::series::{is_small, sine_ratio};
use crate::general::CastToFloat;
use crate::interop::num_traits::casts::{plain, truncated};
use crate::interop::num_traits::{constants, inherent};
use crate::scalar::{Mode, Num, Real, constant, convert};

impl<F: Real, M: Mode> SimdValue for Num<F, M> {
    const LANES: usize = 1;
    type Element = Self;
    type SimdBool = bool;

    #[inline(always)]
    fn splat(lane: Self) -> Self {
        lane
    }

    #[inline(always)]
    fn extract(&self, _: usize) -> Self {
        *self
    }

    #[inline(always)]
    unsafe fn extract_unchecked(&self, _: usize) -> Self {
        *self
    }

    #[inline(always)]
    fn replace(&mut self, _: usize, lane: Self) {
        *self = lane;
    }

    #[inline(always)]
    unsafe fn replace_unchecked(&mut self, _: usize, lane: Self) {
        *self = lane;
    }

    #[inline(always)]
    fn select(self, condition: bool, other: Self) -> Self {
        if condition { self } else { other }
    }
}

impl<F: Real, M: Mode> PrimitiveSimdValue for Num<F, M> {}

impl<F: Real + RealField, M: Mode> Field for Num<F, M> {}

/// Trait methods that are one expression.
macro_rules! methods {
    ($($name:ident($x:ident $(, $operand:ident)*) -> $Output:ty = $result:expr;)*) => {$(
        #[inline(always)]
        #[track_caller]
        fn $name(self $(, $operand: Self)*) -> $Output {
            let $x = self;
            $result
        }
    )*};
}

impl<F: Real + RealField, M: Mode> ComplexField for Num<F, M> {
    type RealField = Self;

    inherent! {
        floor() ceil() round() trunc() fract() abs() signum() recip() mul_add(factor: Self, addend: Self) -> Self;
        sqrt() cbrt() hypot(other: Self) powi(exponent: i32) powf(exponent: Self) -> Self;
        exp() exp2() exp_m1() ln() ln_1p() log2() log10() log(base: Self) -> Self;
        sin() cos() tan() asin() acos() atan() sinh() cosh() tanh() asinh() acosh() atanh() -> Self;
        sin_cos() -> (Self, Self);
    }

    methods! {
        real(x) -> Self = x;
        imaginary(_x) -> Self = constant(F::ZERO);
        conjugate(x) -> Self = x;
        modulus(x) -> Self = x.abs();
        modulus_squared(x) -> Self = x * x;
        norm1(x) -> Self = x.abs();
        argument(x) -> Self = constant(if x >= F::ZERO { F::ZERO } else { F::pi() });
        to_exp(x) -> (Self, Self) = if x >= F::ZERO { (x, constant(F::ONE)) } else { (-x, constant(-F::ONE)) };
        scale(x, factor) -> Self = x * factor;
        unscale(x, factor) -> Self = x / factor;
        sinc(x) -> Self = Num { value: x.value.sinc(), ..sine_ratio(x * x) };
        sinhc(x) -> Self = if is_small(x.value * x.value) { Num { value: x.value.sinhc(), ..sine_ratio(-x * x) } } else { x.sinh() / x };
        powc(x, exponent) -> Self = x.powf(exponent);
        try_sqrt(x) -> Option<Self> = if x >= F::ZERO { Some(x.sqrt()) } else { None };
    }

    #[inline(always)]
    fn from_real(real: Self) -> Self {
        real
    }

    #[inline(always)]
    fn is_finite(&self) -> bool {
        Num::is_finite(*self)
    }
}

impl<F: Real + RealField, M: Mode> RealField for Num<F, M> {
    inherent!(copysign(sign: Self) max(other: Self) min(other: Self) atan2(other: Self) -> Self;);

    // Unlike the inherent method, it accepts bounds in either order.
    methods!(clamp(x, low, high) -> Self = if x < low { low } else if x > high { high } else { x };);

    constants! {
        RealField: pi two_pi frac_pi_2 frac_pi_3 frac_pi_4 frac_pi_6 frac_pi_8 frac_1_pi frac_2_pi frac_2_sqrt_pi
        e log2_e log10_e ln_2 ln_10
    }

    #[inline(always)]
    #[track_caller]
    fn is_sign_positive(&self) -> bool {
        Num::is_sign_positive(*self)
    }

    #[inline(always)]
    #[track_caller]
    fn is_sign_negative(&self) -> bool {
        Num::is_sign_negative(*self)
    }

    fn min_value() -> Option<Self> {
        Some(constant(F::MIN))
    }

    fn max_value() -> Option<Self> {
        Some(constant(F::MAX))
    }
}

macro_rules! subsets {
    ($([$($generics:tt)*] $Subset:ty, |$x:ident| $back:expr;)*) => {$(
        impl<F: Real, M: Mode, $($generics)*> SubsetOf<Num<F, M>> for $Subset {
            #[inline(always)]
            fn to_superset(&self) -> Num<F, M> {
                CastToFloat::cast(*self)
            }

            #[inline(always)]
            #[track_caller]
            fn from_superset_unchecked(&$x: &Num<F, M>) -> Self {
                $back
            }

            #[inline(always)]
            fn is_in_subset(_: &Num<F, M>) -> bool {
                true
            }
        }
    )*};
    ($($Integer:ty)*) => {
        subsets!($([] $Integer, |x| truncated(x).widen() as $Integer;)*);
    };
}
subsets!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
// See Note [Leaving by a trait].
subsets! {
    [G: Real] Num<G, M>, |x| convert(x);
    [] f64, |x| plain(x, "try_convert").widen();
    [] f32, |x| f32::narrow(plain(x, "try_convert").widen());
}
