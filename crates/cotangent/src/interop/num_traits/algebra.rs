//! Identities, signs, bounds and operators.

use num_traits::{Bounded, ConstOne, ConstZero, Euclid, Inv, MulAdd, MulAddAssign, One, Pow, Signed, Zero};

use super::{constants, inherent};
use crate::scalar::{Mode, Num, Real, constant, convert};

impl<F: Real, M: Mode> ConstZero for Num<F, M> {
    const ZERO: Self = constant(F::ZERO);
}

impl<F: Real, M: Mode> ConstOne for Num<F, M> {
    const ONE: Self = constant(F::ONE);
}

impl<F: Real, M: Mode> Zero for Num<F, M> {
    #[inline(always)]
    fn zero() -> Self {
        Self::ZERO
    }

    /// It asks about the value alone, so that the caller takes the plain function's path.
    #[inline(always)]
    #[track_caller]
    fn is_zero(&self) -> bool {
        *self == F::ZERO
    }
}

impl<F: Real, M: Mode> One for Num<F, M> {
    #[inline(always)]
    fn one() -> Self {
        Self::ONE
    }

    #[inline(always)]
    #[track_caller]
    fn is_one(&self) -> bool {
        *self == F::ONE
    }
}

impl<F: Real + num_traits::Num, M: Mode> num_traits::Num for Num<F, M> {
    type FromStrRadixErr = F::FromStrRadixErr;

    fn from_str_radix(text: &str, radix: u32) -> Result<Self, Self::FromStrRadixErr> {
        F::from_str_radix(text, radix).map(constant)
    }
}

impl<F: Real + Bounded, M: Mode> Bounded for Num<F, M> {
    constants!(Bounded: min_value max_value);
}

/// `abs_sub`. Unlike `(a - b).max(0.0)`, it keeps a NaN.
#[inline]
#[track_caller]
pub(super) fn positive_difference<F: Real, M: Mode>(a: Num<F, M>, b: Num<F, M>) -> Num<F, M> {
    if a.is_nan() || b.is_nan() { a - b } else { (a - b).max(Num::ZERO) }
}

/// Like [`inherent!`], for methods that borrow their operands.
macro_rules! borrowing {
    ($($name:ident = $inherent:ident($($operand:ident)?) -> $Output:ty;)*) => {$(
        #[inline(always)]
        #[track_caller]
        fn $name(&self $(, $operand: &Self)?) -> $Output {
            Num::$inherent(*self $(, *$operand)?)
        }
    )*};
}

impl<F: Real + num_traits::Num, M: Mode> Signed for Num<F, M> {
    borrowing! {
        abs = abs() -> Self;
        signum = signum() -> Self;
        is_positive = is_sign_positive() -> bool;
        is_negative = is_sign_negative() -> bool;
    }

    #[inline]
    #[track_caller]
    fn abs_sub(&self, other: &Self) -> Self {
        positive_difference(*self, *other)
    }
}

impl<F: Real, M: Mode> Euclid for Num<F, M> {
    borrowing! {
        div_euclid = div_euclid(by) -> Self;
        rem_euclid = rem_euclid(by) -> Self;
    }

    #[inline]
    #[track_caller]
    fn div_rem_euclid(&self, by: &Self) -> (Self, Self) {
        (Num::div_euclid(*self, *by), Num::rem_euclid(*self, *by))
    }
}

impl<F: Real, M: Mode> MulAdd for Num<F, M> {
    type Output = Self;

    inherent!(mul_add(factor: Self, addend: Self) -> Self;);
}

impl<F: Real, M: Mode> MulAddAssign for Num<F, M> {
    #[inline(always)]
    #[track_caller]
    fn mul_add_assign(&mut self, factor: Self, addend: Self) {
        *self = Num::mul_add(*self, factor, addend);
    }
}

macro_rules! inverses {
    ($($Operand:ty),*) => {$(
        impl<F: Real, M: Mode> Inv for $Operand {
            type Output = Num<F, M>;

            #[inline(always)]
            #[track_caller]
            fn inv(self) -> Num<F, M> {
                self.recip()
            }
        }
    )*};
}
inverses!(Num<F, M>, &Num<F, M>);

/// `Pow` with either operand borrowed or not.
macro_rules! powers {
    (@one [$($width:tt)*] $F:ty, |$x:ident: $Base:ty, $n:ident: $Exponent:ty| $power:expr) => {
        impl<$($width)* M: Mode> Pow<$Exponent> for $Base {
            type Output = Num<$F, M>;

            #[inline(always)]
            #[track_caller]
            fn pow(self, $n: $Exponent) -> Num<$F, M> {
                let $x = self;
                $power
            }
        }
    };
    ($($width:tt $F:ty: $($Exponent:ty),* => |$x:ident, $n:ident| $power:expr;)*) => {$($(
        powers!(@one $width $F, |$x: Num<$F, M>, $n: $Exponent| $power);
        powers!(@one $width $F, |$x: &Num<$F, M>, $n: $Exponent| $power);
        powers!(@one $width $F, |$x: Num<$F, M>, $n: &$Exponent| { let $n = *$n; $power });
        powers!(@one $width $F, |$x: &Num<$F, M>, $n: &$Exponent| { let $n = *$n; $power });
    )*)*};
}

powers! {
    [F: Real,] F: i8, u8, i16, u16 => |x, n| x.powi(i32::from(n));
    [F: Real,] F: i32 => |x, n| x.powi(n);
    [F: Real,] F: Num<F, M> => |x, n| x.powf(n);
    [F: Real,] F: f32 => |x, n| x.powf(convert(constant::<f32, M>(n)));
    [] f64: f64, Num<f32, M> => |x, n| x.powf(n.into());
}
