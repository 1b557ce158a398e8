//! The maps and operators of [`Grads`].

use core::ops::{Add, AddAssign, Div, Mul, Neg, Sub};
use std::vec::Vec;

use super::{AnyTangent, Grads};
use crate::tangent::{ShapeError, fitting};

impl Grads {
    /// Applies `map` to each float.
    ///
    /// # Panics
    ///
    /// As [`to_flat`](Self::to_flat) does.
    ///
    /// ```
    /// let w = cotangent::Param::new([1.0, 9.0]);
    /// let grads = cotangent::gradient!(|| w.read()[0] * w.read()[1], &cotangent::params![w]);
    /// assert_eq!(grads.map_scalars(|g| g.min(5.0))[&w], [5.0, 1.0]);
    /// ```
    #[track_caller]
    pub fn map_scalars(&self, mut map: impl FnMut(f64) -> f64) -> Grads {
        fitting(self.zip_many(&[], |floats| map(floats[0])))
    }

    /// Combines each float with its counterpart in `other`.
    ///
    /// # Errors
    ///
    /// If the two have different parameters, or gradients of different shapes. Their order may differ.
    ///
    /// ```
    /// let w = cotangent::Param::new(3.0);
    /// let grads = cotangent::gradient!(|| *w.read() * *w.read(), &cotangent::params![w]);
    /// assert_eq!(grads.zip_scalars(&grads, |g, h| g * h).unwrap()[&w], 36.0);
    /// ```
    pub fn zip_scalars(&self, other: &Grads, mut combine: impl FnMut(f64, f64) -> f64) -> Result<Grads, ShapeError> {
        self.zip_many(&[other], |floats| combine(floats[0], floats[1]))
    }

    /// Like [`zip_scalars`](Self::zip_scalars) for any number. `combine` gets this one's float, and then the others'.
    ///
    /// # Errors
    ///
    /// As `zip_scalars`.
    ///
    /// ```
    /// let w = cotangent::Param::new(3.0);
    /// let grads = cotangent::gradient!(|| 2.0 * *w.read(), &cotangent::params![w]);
    /// assert_eq!(grads.zip_many(&[&grads, &-&grads], |g| g[0] * g[1] + g[2]).unwrap()[&w], 2.0);
    /// ```
    pub fn zip_many(&self, others: &[&Grads], mut combine: impl FnMut(&[f64]) -> f64) -> Result<Grads, ShapeError> {
        let operands = [self].into_iter().chain(others.iter().copied());
        let operands = operands.map(|grads| self.aligned(grads)).collect::<Result<Vec<_>, _>>()?;
        let mut counterparts = Vec::new();
        let combined = |(at, gradient): (usize, &AnyTangent)| {
            let float = |index: usize| {
                counterparts.clear();
                counterparts.extend(operands.iter().map(|operand| operand[at][index]));
                combine(&counterparts)
            };
            gradient.0.with_floats(&(0..operands[0][at].len()).map(float).collect::<Vec<_>>())
        };
        Ok(Grads { keys: self.keys.clone(), values: self.values().enumerate().map(combined).collect() })
    }
}

macro_rules! operators {
    (@binary $Left:ty, $Trait:ident $method:ident $Right:ty, |$left:ident, $right:ident| $result:expr) => {
        impl $Trait<$Right> for $Left {
            type Output = Grads;

            #[track_caller]
            #[inline]
            fn $method(self, $right: $Right) -> Grads {
                let $left = self;
                $result
            }
        }
    };
    ($($Grads:ty),*) => {$(
        operators!(@binary $Grads, Add add Grads, |a, b| fitting(a.zip_scalars(&b, f64::add)));
        operators!(@binary $Grads, Add add &Grads, |a, b| fitting(a.zip_scalars(b, f64::add)));
        operators!(@binary $Grads, Sub sub Grads, |a, b| fitting(a.zip_scalars(&b, f64::sub)));
        operators!(@binary $Grads, Sub sub &Grads, |a, b| fitting(a.zip_scalars(b, f64::sub)));
        operators!(@binary $Grads, Mul mul f64, |a, factor| a.map_scalars(|g| g * factor));
        operators!(@binary $Grads, Div div f64, |a, divisor| a.map_scalars(|g| g / divisor));

        impl Neg for $Grads {
            type Output = Grads;

            #[track_caller]
            #[inline]
            fn neg(self) -> Grads {
                self.map_scalars(f64::neg)
            }
        }

        impl AddAssign<$Grads> for Grads {
            #[track_caller]
            #[inline]
            fn add_assign(&mut self, other: $Grads) {
                *self = &*self + other;
            }
        }
    )*};
}
operators!(Grads, &Grads);
