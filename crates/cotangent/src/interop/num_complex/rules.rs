//! The functions that `num-complex` computes by a short cut on an axis, or at a zero, which has the wrong slope there.
//!
//! Each keeps the crate's value, and takes its slopes from the table here. See Note [Diversions].

use num_complex::{Complex, ComplexFloat};
use num_traits::{Float, FloatConst};

use crate::interop::divert::tables::methods;
use crate::scalar::watch::{self, watched};
use crate::scalar::{Mode, Num, Operation, Plain, Real, constant, convert, times};

type Number<F, M> = Complex<Num<F, M>>;

/// A function of `z`, and for a power of `w` too.
#[derive(Clone, Copy)]
enum Holomorphic {
    Sqrt,
    Cbrt,
    Asin,
    Acos,
    Asinh,
    Acosh,
    Power,
}

impl Holomorphic {
    /// The derivatives by `z` and `w`. That of an inverse comes from its result `y`, so on a cut it is of the same side.
    fn slopes<M: Mode>(self, z: Number<f64, M>, w: Number<f64, M>, y: Number<f64, M>) -> [Number<f64, M>; 2] {
        let reciprocal = match self {
            Self::Sqrt => y + y,
            Self::Cbrt => y * y * constant::<f64, M>(3.0),
            Self::Asin => y.cos(),
            Self::Acos => -y.sin(),
            Self::Asinh => y.cosh(),
            Self::Acosh => y.sinh(),
            Self::Power => {
                let lower = w - constant::<f64, M>(1.0);
                let value = match plain(lower) {
                    Complex { re, im: 0.0 } => plain(z).powf(re),
                    exponent => plain(z).powc(exponent),
                };
                return [absorbing(w, self.apply(value, z, lower)), absorbing(y, z.ln())];
            }
        };
        [reciprocal.finv(), Complex::default()]
    }

    /// `value`, which is this function of `z` and `w`, with its derivatives.
    #[track_caller]
    fn apply<F: Real, M: Mode>(self, value: Complex<F>, z: Number<F, M>, w: Number<F, M>) -> Number<F, M> {
        let (value, operands) = (Complex::new(value.re.widen(), value.im.widen()), [z.re, z.im, w.re, w.im]);
        let [re, im] = [false, true].map(|is_imaginary| Part { function: self, value, is_imaginary });
        watched!(M, watch::operation("a complex root, power or inverse", re, operands));
        Complex::new(M::apply(re, operands), M::apply(im, operands))
    }
}

/// The real or the imaginary part of a function's value.
#[derive(Clone, Copy)]
struct Part {
    function: Holomorphic,
    value: Complex<f64>,
    is_imaginary: bool,
}

impl Operation<4> for Part {
    fn value<F: Real>(&self, _: [Num<F, Plain>; 4]) -> F {
        F::narrow(if self.is_imaginary { self.value.im } else { self.value.re })
    }

    /// By the Cauchy-Riemann equations.
    fn partials<F: Real, M: Mode>(&self, operands: [Num<F, M>; 4], _: Num<F, M>) -> [Num<F, M>; 4] {
        let [a, b, c, d] = operands.map(convert::<f64, F, M>);
        let (z, w) = (Complex::new(a, b), Complex::new(c, d));
        let [by_z, by_w] = self.function.slopes(z, w, self.function.apply(self.value, z, w));
        match self.is_imaginary {
            false => [by_z.re, -by_z.im, by_w.re, -by_w.im].map(convert),
            true => [by_z.im, by_z.re, by_w.im, by_w.re].map(convert),
        }
    }
}

fn plain<F: Real, M>(z: Number<F, M>) -> Complex<F> {
    Complex::new(z.re.value, z.im.value)
}

/// The product in which a zero absorbs an infinite or NaN factor.
pub fn absorbing<M: Mode>(a: Number<f64, M>, b: Number<f64, M>) -> Number<f64, M> {
    Complex::new(times(a.re, b.re) - times(a.im, b.im), times(a.re, b.im) + times(a.im, b.re))
}

methods! {
    [F: Real + Float + FloatConst, M: Mode] [] Number<F, M> as ComplexFloat:
    sqrt(z) -> Number<F, M> = Holomorphic::Sqrt.apply(plain(*z).sqrt(), *z, Complex::default());
    cbrt(z) -> Number<F, M> = Holomorphic::Cbrt.apply(plain(*z).cbrt(), *z, Complex::default());
    asin(z) -> Number<F, M> = Holomorphic::Asin.apply(plain(*z).asin(), *z, Complex::default());
    acos(z) -> Number<F, M> = Holomorphic::Acos.apply(plain(*z).acos(), *z, Complex::default());
    asinh(z) -> Number<F, M> = Holomorphic::Asinh.apply(plain(*z).asinh(), *z, Complex::default());
    acosh(z) -> Number<F, M> = Holomorphic::Acosh.apply(plain(*z).acosh(), *z, Complex::default());
    powf(z, x: Num<F, M>) -> Number<F, M> =
        Holomorphic::Power.apply(plain(*z).powf(x.value), *z, Complex::new(x, Num::default()));
    powc(z, w: Number<F, M>) -> Number<F, M> = Holomorphic::Power.apply(plain(*z).powc(plain(w)), *z, w);
}
