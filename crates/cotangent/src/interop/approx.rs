//! The traits of `approx`. A tolerance is a number of the same type, as generic code's `Epsilon = T` demands.

use approx::{AbsDiffEq, RelativeEq, UlpsEq};

use crate::scalar::watch::near;
use crate::scalar::{Mode, Num, Real, constant};

/// A comparison of the values and its negation, which is written out so that it knows its caller's line.
macro_rules! comparison {
    ($equal:ident $unequal:ident ($($tolerance:ident: $Tolerance:ty => $plain:expr),*)) => {
        #[inline]
        #[track_caller]
        fn $equal(&self, other: &Self, $($tolerance: $Tolerance),*) -> bool {
            let holds = self.value.$equal(&other.value, $($plain),*);
            near::<M>(stringify!($equal), holds && !(self.derivative.is_constant() && other.derivative.is_constant()));
            holds
        }

        #[inline]
        #[track_caller]
        fn $unequal(&self, other: &Self, $($tolerance: $Tolerance),*) -> bool {
            !self.$equal(other, $($tolerance),*)
        }
    };
}

impl<F: Real + AbsDiffEq<Epsilon = F>, M: Mode> AbsDiffEq for Num<F, M> {
    type Epsilon = Self;

    fn default_epsilon() -> Self {
        constant(F::default_epsilon())
    }

    comparison!(abs_diff_eq abs_diff_ne (epsilon: Self => epsilon.value));
}

impl<F: Real + RelativeEq<Epsilon = F>, M: Mode> RelativeEq for Num<F, M> {
    fn default_max_relative() -> Self {
        constant(F::default_max_relative())
    }

    comparison!(relative_eq relative_ne (epsilon: Self => epsilon.value, max_relative: Self => max_relative.value));
}

impl<F: Real + UlpsEq<Epsilon = F>, M: Mode> UlpsEq for Num<F, M> {
    fn default_max_ulps() -> u32 {
        F::default_max_ulps()
    }

    comparison!(ulps_eq ulps_ne (epsilon: Self => epsilon.value, max_ulps: u32 => max_ulps));
}
