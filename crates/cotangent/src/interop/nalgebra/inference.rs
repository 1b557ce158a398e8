//! A constructor such as `zeros` leaves the type of the entries to be inferred, and a probe cannot wait for that.
//!
//! So a step of [`Lift`] takes unknown entries to be numbers. See Note [Probes].

use nalgebra::{Complex, Isometry, Matrix, Point, Quaternion, Rotation, Scale, Similarity, Translation, Unit};

use crate::general::Lift;
use crate::scalar::{Mode, Num, Real};

macro_rules! of_numbers {
    ($([$($generics:tt)*] $Twin:ty;)*) => {$(
        impl<F: Real, M: Mode, $($generics)*> Lift<$Twin> {
            #[inline(always)]
            pub fn __entries(self) -> Self {
                self
            }
        }
    )*};
}
of_numbers! {
    [R, C, S] Matrix<Num<F, M>, R, C, S>;
    [R, C, S] Unit<Matrix<Num<F, M>, R, C, S>>;
    [const D: usize] Point<Num<F, M>, D>;
    [const D: usize] Translation<Num<F, M>, D>;
    [const D: usize] Scale<Num<F, M>, D>;
    [const D: usize] Rotation<Num<F, M>, D>;
    [] Quaternion<Num<F, M>>;
    [] Unit<Quaternion<Num<F, M>>>;
    [] Unit<Complex<Num<F, M>>>;
    [R, const D: usize] Isometry<Num<F, M>, R, D>;
    [R, const D: usize] Similarity<Num<F, M>, R, D>;
}

pub trait WithoutEntries: Sized {
    #[inline(always)]
    fn __entries(self) -> Self {
        self
    }
}

impl<T> WithoutEntries for T {}
