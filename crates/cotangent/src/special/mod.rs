//! The special functions that likelihoods need, for `f64` and `f32`.
//!
//! Each works in plain and in differentiated code, has derivatives of every order in both modes, and leaves its caller
//! in the compiled tier. Derivatives are computed directly, so they keep their digits in the tails.
//!
//! ```
//! use cotangent::special::{ln_gamma, ln_normal_cdf};
//! use cotangent::{differentiable, gradient};
//!
//! #[differentiable(compiled)]
//! fn ln_posterior(rate: f64, count: f64) -> f64 {
//!     count * rate.ln() - rate - ln_gamma(count + 1.0) + ln_normal_cdf(rate)
//! }
//!
//! assert_eq!(gradient!(|rate| ln_posterior(rate, 32.0), 64.0), -0.5);
//! ```

mod float;
pub(crate) mod outcome;

pub use float::Float;

use crate::scalar::{Real, constant, special};

macro_rules! functions {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        #[track_caller]
        pub fn $name<F: Float>(x: F) -> F {
            F::__of(special::value(stringify!($name), special::$name, x.__number()))
        }
    )*};
}

functions! {
    /// ln |Γ(x)|. It is +∞ at the poles 0, -1, -2 and so on.
    ///
    /// ```
    /// assert!((cotangent::special::ln_gamma(5.0) - 24.0_f64.ln()).abs() < 1e-15);
    /// ```
    ln_gamma;

    /// The derivative of [`ln_gamma()`]. It is ∓∞ at ±0, and NaN at a negative integer.
    ///
    /// ```
    /// assert!((cotangent::special::digamma(1.0_f64) + 0.577_215_664_901_532_9).abs() < 1e-15);
    /// ```
    digamma;

    /// The error function.
    ///
    /// ```
    /// assert_eq!(cotangent::special::erf(f64::INFINITY), 1.0);
    /// ```
    erf;

    /// `1 - erf(x)`, which keeps its digits for large `x`.
    ///
    /// ```
    /// assert!(cotangent::special::erfc(20.0) > 0.0);
    /// ```
    erfc;

    /// The distribution function of the standard normal distribution.
    ///
    /// ```
    /// assert_eq!(cotangent::special::normal_cdf(0.0), 0.5);
    /// ```
    normal_cdf;

    /// The logarithm of [`normal_cdf()`], also where that underflows or rounds to 1.
    ///
    /// ```
    /// assert_eq!(cotangent::special::ln_normal_cdf(-40.0_f64).round(), -805.0);
    /// ```
    ln_normal_cdf;

    /// `1 / (1 + exp(-x))`, the sigmoid.
    ///
    /// ```
    /// assert_eq!(cotangent::derivative!(cotangent::special::logistic, 0.0), 0.25);
    /// ```
    logistic;

    /// `ln(1 + exp(x))`, which does not overflow. The logarithm of `logistic(x)` is `-softplus(-x)`.
    ///
    /// ```
    /// assert_eq!(cotangent::special::softplus(800.0), 800.0);
    /// ```
    softplus;
}

/// The logarithm of the sum of the terms' exponentials, which does not overflow. Its gradient is their softmax.
///
/// It is -∞ for no terms, and NaN if any is. Where it is infinite, the terms that equal it share a slope of 1 evenly.
///
/// ```
/// use cotangent::special::log_sum_exp;
///
/// let terms = [1000.0, f64::NEG_INFINITY, 1000.0];
/// assert_eq!(log_sum_exp(&terms), 1000.0 + 2.0_f64.ln());
/// assert_eq!(cotangent::gradient!(|terms: &[f64]| log_sum_exp(terms), &terms), [0.5, 0.0, 0.5]);
/// ```
// The compiler's library has the same operations in the same order.
pub fn log_sum_exp<F: Float>(terms: &[F]) -> F {
    let (zero, one) = (F::__Width::ZERO, F::__Width::ONE);
    let numbers = || terms.iter().map(|term| term.__number());
    let Some((place, largest)) = numbers().enumerate().reduce(|a, b| if b.1.value > a.1.value { b } else { a }) else {
        return F::__of(constant(Real::NEG_INFINITY));
    };
    let top = largest.value;
    if top.is_infinite() {
        let winners = numbers().filter(|term| term.value == top || term.value.is_nan());
        let (sum, count) = winners.fold((constant(zero), zero), |(sum, count), term| (sum + term, count + one));
        return F::__of(sum * count.recip());
    }
    let others = numbers().take(place).chain(numbers().skip(place + 1));
    let rest = others.fold(constant(zero), |sum, term| sum + (term - top).exp());
    // The slope by the largest term is 1 less those by the others, in the first form. That is what keeps a dominant
    // term's curvature from cancelling, but it cancels itself if the others outweigh it.
    F::__of(match rest.value < one {
        true => largest + (rest * (-largest + top).exp()).ln_1p(),
        false => (rest + (largest - top).exp()).ln() + top,
    })
}

/// Gives each function its macro, which tells the compiler which it is: see Note [Asking for signatures]. A twin calls
/// the generic function itself. `$d` is a dollar sign.
macro_rules! answers {
    ($d:tt [$($name:ident $hidden:ident)*]) => {$(
        #[doc(hidden)]
        #[macro_export]
        macro_rules! $hidden {
            (call $d M:ty, $d guess:ident $d($d call:tt)*) => {
                $crate::__private::Outcome($crate::__private::unannotated!(call $d M, generic $d($d call)*))
                    .__settle(::core::marker::PhantomData::<$d M>)
            };
            (signature else $d otherwise:tt $d later:tt [$d($d answer:tt)*] $d unit:tt) => {
                $crate::__private::ask_signatures! { $d later [$d($d answer)* ($name)] $d unit }
            };
            ($d($d question:tt)*) => { $crate::__private::unannotated! { $d($d question)* } };
        }
        #[doc(hidden)]
        pub use $hidden as $name;
    )*};
}

answers! { $ [
    ln_gamma __ln_gamma  digamma __digamma  erf __erf  erfc __erfc
    normal_cdf __normal_cdf  ln_normal_cdf __ln_normal_cdf
    logistic __logistic  softplus __softplus  log_sum_exp __log_sum_exp
] }
