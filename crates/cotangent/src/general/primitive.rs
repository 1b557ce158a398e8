//! `f64::exp` and its kin in a twin.
//!
//! A twin writes `f64::__exp`. If an annotated module named `f64` is in scope it has that function, and otherwise
//! rustc falls back to the primitive, which has it from this trait.

use crate::scalar::{Mode, Num, Real};

macro_rules! primitive {
    ($($twin:ident=$method:ident($($operand:ident)*))*) => {
        pub trait Primitive: Real {
            $(#[inline(always)]
            #[track_caller]
            fn $twin<M: Mode>(x: Num<Self, M> $(, $operand: Num<Self, M>)*) -> Num<Self, M> {
                x.$method($($operand),*)
            })*

            #[inline(always)]
            #[track_caller]
            fn __powi<M: Mode>(x: Num<Self, M>, exponent: i32) -> Num<Self, M> {
                x.powi(exponent)
            }
        }
    };
}

primitive! {
    __abs=abs() __signum=signum() __recip=recip() __to_degrees=to_degrees() __to_radians=to_radians()
    __next_up=next_up() __next_down=next_down() __floor=floor() __ceil=ceil() __round=round()
    __round_ties_even=round_ties_even() __trunc=trunc() __fract=fract() __sqrt=sqrt() __cbrt=cbrt() __exp=exp()
    __exp2=exp2() __exp_m1=exp_m1() __ln=ln() __ln_1p=ln_1p() __log2=log2() __log10=log10() __sin=sin() __cos=cos()
    __tan=tan() __asin=asin() __acos=acos() __atan=atan() __sinh=sinh() __cosh=cosh() __tanh=tanh() __asinh=asinh()
    __acosh=acosh() __atanh=atanh()
    __copysign=copysign(b) __max=max(b) __min=min(b) __midpoint=midpoint(b) __div_euclid=div_euclid(b)
    __rem_euclid=rem_euclid(b) __powf=powf(b) __hypot=hypot(b) __log=log(b) __atan2=atan2(b)
    __clamp=clamp(low high) __mul_add=mul_add(b c)
}

impl Primitive for f64 {}
impl Primitive for f32 {}
