//! A real number on the left of a complex one. The arithmetic is that of `num-complex` for a plain float.

use core::ops::{Add, Div, Mul, Rem, Sub};

use num_complex::Complex;
use num_traits::ConstZero;

use crate::scalar::{Mode, Num, Real};

macro_rules! real_on_the_left {
    ($($Op:ident $op:ident |$x:ident, $z:ident| $result:expr;)*) => {$(
        real_on_the_left!(@one $Op $op |$x: Num<F, M>, $z: Complex<Num<F, M>>| $result);
        real_on_the_left!(@one $Op $op |x: Num<F, M>, z: &Complex<Num<F, M>>| x.$op(*z));
        real_on_the_left!(@one $Op $op |x: &Num<F, M>, z: Complex<Num<F, M>>| (*x).$op(z));
        real_on_the_left!(@one $Op $op |x: &Num<F, M>, z: &Complex<Num<F, M>>| (*x).$op(*z));
    )*};
    (@one $Op:ident $op:ident |$x:ident: $X:ty, $z:ident: $Z:ty| $result:expr) => {
        impl<F: Real + num_traits::Num, M: Mode> $Op<$Z> for $X {
            type Output = Complex<Num<F, M>>;

            #[inline]
            fn $op(self, $z: $Z) -> Self::Output {
                let $x = self;
                $result
            }
        }
    };
}

real_on_the_left! {
    Add add |x, z| Complex::new(x + z.re, z.im);
    Sub sub |x, z| Complex::new(x - z.re, Num::<F, M>::ZERO - z.im);
    Mul mul |x, z| Complex::new(x * z.re, x * z.im);
    Div div |x, z| {
        let scale = z.norm_sqr();
        Complex::new(x * z.re / scale, Num::<F, M>::ZERO - x * z.im / scale)
    };
    Rem rem |x, z| Complex::from(x) % z;
}
