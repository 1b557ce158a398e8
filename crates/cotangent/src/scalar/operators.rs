//! The standard traits of `f64` and `f32`, on [`Num`]. A plain float may stand on either side of an operator.

use core::cmp::Ordering;
use core::fmt;
use core::iter::{Product, Sum};
use core::num::ParseFloatError;
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Rem, RemAssign, Sub, SubAssign};
use core::str::FromStr;

use super::methods::tabulated;
use super::watch::{self, watched};
use super::{Mode, Num, Operation, Real, constant, convert, partials};

macro_rules! operator {
    ($Op:ident $op:ident $Assign:ident $assign:ident |$a:ident, $b:ident| $result:expr) => {
        impl<F: Real, M: Mode> $Op for Num<F, M> {
            type Output = Self;
            #[inline(always)]
            #[track_caller]
            fn $op(self, $b: Self) -> Self {
                let $a = self;
                $result
            }
        }
        operator!(@forward $Op $op [F: Real,] F, |a, b|
            Num<F, M>, &Num<F, M> => a, *b;
            &Num<F, M>, Num<F, M> => *a, b;
            &Num<F, M>, &Num<F, M> => *a, *b;
            Num<F, M>, F => a, constant(b);
            Num<F, M>, &F => a, constant(*b);
            &Num<F, M>, F => *a, constant(b);
            &Num<F, M>, &F => *a, constant(*b));
        operator!(@plain $Op $op f64);
        operator!(@plain $Op $op f32);
        operator!(@assign $Op $op $Assign $assign Num<F, M>, &Num<F, M>, F, &F);
    };
    (@plain $Op:ident $op:ident $F:ty) => {
        operator!(@forward $Op $op [] $F, |a, b|
            $F, Num<$F, M> => constant(a), b;
            $F, &Num<$F, M> => constant(a), *b;
            &$F, Num<$F, M> => constant(*a), b;
            &$F, &Num<$F, M> => constant(*a), *b);
    };
    (@forward $Op:ident $op:ident $width:tt $F:ty, |$a:ident, $b:ident| $($A:ty, $B:ty => $left:expr, $right:expr);*) => {
        $(operator!(@one $Op $op $width $F, |$a: $A, $b: $B| $left, $right);)*
    };
    (@one $Op:ident $op:ident [$($width:tt)*] $F:ty, |$a:ident: $A:ty, $b:ident: $B:ty| $left:expr, $right:expr) => {
        impl<$($width)* M: Mode> $Op<$B> for $A {
            type Output = Num<$F, M>;
            #[inline(always)]
            #[track_caller]
            fn $op(self, $b: $B) -> Num<$F, M> {
                let $a = self;
                <Num<$F, M> as $Op>::$op($left, $right)
            }
        }
    };
    (@assign $Op:ident $op:ident $Assign:ident $assign:ident $($B:ty),*) => {$(
        impl<F: Real, M: Mode> $Assign<$B> for Num<F, M> {
            #[inline(always)]
            #[track_caller]
            fn $assign(&mut self, other: $B) {
                *self = $Op::$op(*self, other);
            }
        }
    )*};
}

operator!(Add add AddAssign add_assign |a, b| Num { value: a.value + b.value, derivative: a.derivative.add(b.derivative) });
operator!(Sub sub SubAssign sub_assign |a, b| Num { value: a.value - b.value, derivative: a.derivative.sub(b.derivative) });
operator!(Mul mul MulAssign mul_assign |a, b| tabulated!(mul(a, b) = a * b));
operator!(Div div DivAssign div_assign |a, b| tabulated!(div(a, b) = a / b));
operator!(Rem rem RemAssign rem_assign |a, b| tabulated!(rem(a, b) = a % b));

impl<F: Real, M: Mode> Neg for Num<F, M> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Num { value: -self.value, derivative: M::CONSTANT.sub(self.derivative) }
    }
}

impl<F: Real, M: Mode> Neg for &Num<F, M> {
    type Output = Num<F, M>;
    #[inline(always)]
    fn neg(self) -> Num<F, M> {
        -*self
    }
}

macro_rules! comparisons {
    ($([$($width:tt)*] |$a:ident: $A:ty, $b:ident: $B:ty| $left:expr, $right:expr;)*) => {$(
        #[expect(clippy::partialeq_ne_impl, reason = "std's `ne` would hide the caller's line")]
        impl<$($width)* M: Mode> PartialEq<$B> for $A {
            comparisons!(@methods $B, |$a, $b| $left, $right; eq "==" -> bool, ne "!=" -> bool);
        }
        impl<$($width)* M: Mode> PartialOrd<$B> for $A {
            comparisons!(@methods $B, |$a, $b| $left, $right;
                partial_cmp "partial_cmp" -> Option<Ordering>, lt "<" -> bool, le "<=" -> bool, gt ">" -> bool, ge ">=" -> bool);
        }
    )*};
    (@methods $B:ty, |$a:ident, $b:ident| $left:expr, $right:expr; $($name:ident $written:literal -> $Answer:ty),*) => {$(
        #[inline(always)]
        #[track_caller]
        fn $name(&self, $b: &$B) -> $Answer {
            let $a = self;
            let (left, right): (Num<_, M>, Num<_, M>) = ($left, $right);
            watched!(M, watch::comparison($written, left, right));
            left.value.$name(&right.value)
        }
    )*};
}

comparisons! {
    [F: Real,] |a: Num<F, M>, b: Num<F, M>| *a, *b;
    [F: Real,] |a: Num<F, M>, b: F| *a, constant(*b);
    [] |a: f64, b: Num<f64, M>| constant(*a), *b;
    [] |a: f32, b: Num<f32, M>| constant(*a), *b;
}

macro_rules! reductions {
    ($($Item:ty),*) => {$(
        impl<'a, F: Real, M: Mode> Sum<$Item> for Num<F, M> {
            #[inline]
            fn sum<I: Iterator<Item = $Item>>(terms: I) -> Self {
                terms.fold(constant(-F::ZERO), |sum, term| sum + term)
            }
        }
        impl<'a, F: Real, M: Mode> Product<$Item> for Num<F, M> {
            #[inline]
            fn product<I: Iterator<Item = $Item>>(factors: I) -> Self {
                factors.fold(constant(F::ONE), |product, factor| product * factor)
            }
        }
    )*};
}
reductions!(Num<F, M>, &'a Num<F, M>, F, &'a F);

macro_rules! formats {
    ($($Format:ident)*) => {$(
        impl<F: Real, M> fmt::$Format for Num<F, M> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::$Format::fmt(&self.value, formatter)
            }
        }
    )*};
}
formats!(Debug Display LowerExp UpperExp);

impl<F: Real, M: Mode> Default for Num<F, M> {
    #[inline(always)]
    fn default() -> Self {
        constant(F::ZERO)
    }
}

impl<F: Real, M: Mode> FromStr for Num<F, M> {
    type Err = ParseFloatError;
    fn from_str(text: &str) -> Result<Self, ParseFloatError> {
        text.parse().map(constant)
    }
}

macro_rules! conversions {
    ($($F:ty: $($From:ty)*;)*) => {$($(
        impl<M: Mode> From<$From> for Num<$F, M> {
            #[inline(always)]
            fn from(source: $From) -> Self {
                constant(<$F>::from(source))
            }
        }
    )*)*};
}
conversions! {
    f64: f64 f32 bool u8 i8 u16 i16 u32 i32;
    f32: f32 bool u8 i8 u16 i16;
}

impl<M: Mode> From<Num<f32, M>> for Num<f64, M> {
    #[inline(always)]
    fn from(narrow: Num<f32, M>) -> Self {
        convert(narrow)
    }
}
