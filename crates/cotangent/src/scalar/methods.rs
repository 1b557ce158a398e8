//! The methods and constants of `f64` and `f32`, on [`Num`].

use core::cmp::Ordering;
use core::num::FpCategory;

use super::watch::{self, watched};
use super::{Mode, Num, Operation, Plain, Real, constant, partials};

/// Applies the operation whose partials the table has under `$name`, and whose value is `$value`.
macro_rules! tabulated {
    ($name:ident($($operand:ident),*) = $value:expr) => {{
        const N: usize = [$(stringify!($operand)),*].len();
        #[derive(Clone, Copy)]
        struct Tabulated;
        impl Operation<N> for Tabulated {
            #[inline(always)]
            fn value<F: Real>(&self, [$(Num { value: $operand, .. }),*]: [Num<F, $crate::scalar::Plain>; N]) -> F {
                $value
            }
            #[inline(always)]
            fn partials<F: Real, M: Mode>(&self, [$($operand),*]: [Num<F, M>; N], y: Num<F, M>) -> [Num<F, M>; N] {
                partials::$name($($operand,)* y)
            }
        }
        watched!(M, watch::operation(stringify!($name), Tabulated, [$($operand),*]));
        M::apply(Tabulated, [$($operand),*])
    }};
}
pub(super) use tabulated;

macro_rules! differentiable {
    ($($name:ident($($operand:ident),*))*) => {$(
        #[inline(always)]
        #[track_caller]
        pub fn $name(self $(, $operand: Self)*) -> Self {
            let x = self;
            tabulated!($name(x $(, $operand)*) = x.$name($($operand),*))
        }
    )*};
}

macro_rules! flat {
    ($($name:ident($($operand:ident),*))*) => {$(
        #[inline(always)]
        #[track_caller]
        pub fn $name(self $(, $operand: Self)*) -> Self {
            watched!(M, watch::step(stringify!($name), &[self $(, $operand)*]));
            constant(self.value.$name($($operand.value),*))
        }
    )*};
}

macro_rules! queries {
    ($($name:ident -> $Answer:ty),*) => {$(
        #[inline(always)]
        #[track_caller]
        pub fn $name(self) -> $Answer {
            watched!(M, watch::query(stringify!($name), self));
            self.value.$name()
        }
    )*};
}

impl<F: Real, M: Mode> Num<F, M> {
    differentiable! {
        rem_euclid(by) mul_add(factor, addend) midpoint(other) recip() fract() next_up() next_down()
        to_degrees() to_radians()
        abs() copysign(sign) max(other) min(other) clamp(low, high)
        sqrt() cbrt() hypot(other) powf(exponent)
        exp() exp2() exp_m1() ln() ln_1p() log2() log10() log(base)
        sin() cos() tan() asin() acos() atan() atan2(other)
        sinh() cosh() tanh() asinh() acosh() atanh()
    }

    flat! { floor() ceil() round() round_ties_even() trunc() signum() div_euclid(by) }

    queries! {
        is_nan -> bool, is_infinite -> bool, is_finite -> bool, is_normal -> bool, is_subnormal -> bool,
        is_sign_positive -> bool, is_sign_negative -> bool, classify -> FpCategory
    }

    #[inline(always)]
    #[track_caller]
    pub fn powi(self, exponent: i32) -> Self {
        #[derive(Clone, Copy)]
        struct Power(i32);
        impl Operation<1> for Power {
            #[inline(always)]
            fn value<F: Real>(&self, [x]: [Num<F, Plain>; 1]) -> F {
                x.value.powi(self.0)
            }
            #[inline(always)]
            fn partials<F: Real, M: Mode>(&self, [x]: [Num<F, M>; 1], y: Num<F, M>) -> [Num<F, M>; 1] {
                partials::powi(x, self.0, y)
            }
        }
        watched!(M, watch::operation("powi", Power(exponent), [self]));
        M::apply(Power(exponent), [self])
    }

    #[inline(always)]
    pub fn sin_cos(self) -> (Self, Self) {
        (self.sin(), self.cos())
    }

    #[inline(always)]
    #[track_caller]
    pub fn total_cmp(&self, other: &Self) -> Ordering {
        watched!(M, watch::comparison("total_cmp", *self, *other));
        self.value.total_cmp(&other.value)
    }
}
