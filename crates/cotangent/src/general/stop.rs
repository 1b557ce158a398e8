//! `stop_gradient`, in plain code and in a twin.

use super::lower::lower;
use crate::scalar::Mode;
use crate::scalar::watch::{self, watched};
use crate::tangent::Lower;

/// Makes `value` a constant: derivatives do not flow through the result.
///
/// In differentiated code it is also the way to hand a float to a function that has no derivative.
///
/// ```
/// use cotangent::{gradient, stop_gradient};
///
/// assert_eq!(gradient!(|x: f64| x * stop_gradient(x), 3.0), 3.0);
/// ```
#[inline(always)]
pub fn stop_gradient<T>(value: T) -> T {
    value
}

/// Finds `stop_gradient` under another name, or as a value. See Note [Asking a name].
#[doc(hidden)]
#[macro_export]
macro_rules! __stop_gradient {
    (call $M:ty, $guess:ident [$($function:tt)*] $generics:tt [$form:ident $twin:expr $(, $plain:expr)? $(; $($check:tt)*)?]) => {
        $crate::__private::lifted!(
            $M,
            $crate::__private::Cut::enter().leave($($function)*($crate::__private::stop::<$M, _, _>($twin)))
        )
    };
    (value $M:ty, $function:tt $generics:tt) => {
        |value| $crate::__stop_gradient!(call $M, concrete $function $generics [any value])
    };
    ($($question:tt)*) => { $crate::__private::unannotated! { $($question)* } };
}

/// What `stop_gradient` can find every float in.
#[diagnostic::on_unimplemented(
    message = "`stop_gradient` cannot reach the floats of `{Self}`",
    note = "give it a float or owned `Differentiable` data, as in `&stop_gradient(slice.to_vec())`"
)]
pub trait Stop<M> {
    type Plain;
    fn stop(self) -> Self::Plain;
}

#[diagnostic::do_not_recommend]
impl<M: Mode, T: Lower<M>> Stop<M> for T {
    type Plain = T::Plain;

    #[inline(always)]
    #[track_caller]
    fn stop(self) -> T::Plain {
        watched!(M, watch::cut("stop_gradient", &self));
        lower(&self)
    }
}

#[inline(always)]
#[track_caller]
pub fn stop<M, T: Stop<M, Plain = P>, P>(twin: T) -> P {
    twin.stop()
}
