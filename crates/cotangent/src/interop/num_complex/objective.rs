//! The error for the gradient of a complex result.

use core::convert::Infallible;

use num_complex::Complex;

use crate::general::Objective;
use crate::scalar::{Mode, Num, Real};

/// Nothing implements this.
#[diagnostic::on_unimplemented(
    message = "a gradient needs a real result, and this one is complex",
    label = "this returns a complex number",
    note = "return its `.re`, `.im` or `.norm_sqr()`, or use `jacobian!` for both parts"
)]
pub trait RealResult {
    /// Stays unknown, which silences further errors.
    type Unknown;

    fn never(self) -> !;
}

/// It never applies, and only words the error.
impl<F: Real, M: Mode> Objective<M> for Complex<Num<F, M>>
where
    Num<F, M>: RealResult,
{
    type Itself = <Num<F, M> as RealResult>::Unknown;
    type Float = F;
    type ByProduct = ();
    type Error = Infallible;
    type Value<N, B> = N;
    type Outcome<T, E> = Result<T, E>;

    fn split(self) -> Result<(Num<F, M>, ()), Infallible> {
        self.re.never()
    }

    fn value<N, B>(float: N, _: B) -> N {
        float
    }

    fn outcome<T, E>(result: Result<T, E>) -> Result<T, E> {
        result
    }
}
