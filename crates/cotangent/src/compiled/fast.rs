//! What sweeps under `fast_math` need besides [the functions](crate::scalar::fast).

use super::lanes::Lanes;
use super::workspace::Workspace;
use crate::scalar::fast::{by_angle, is_small_angle};
use crate::scalar::{Mode, Num, Real};

impl<F: Real, M: Mode, const N: usize> Lanes<F, M, N> {
    /// [`by_angle`] in each lane, after one test for all of them.
    #[inline(always)]
    pub fn by_angle(mut self, small: impl Fn(Num<F, M>) -> Num<F, M>, any: impl Fn(Num<F, M>) -> Num<F, M>) -> Self {
        if !self.0.iter().fold(true, |are_small, &lane| are_small & is_small_angle(lane)) {
            return self.rarely(self, |lane, _| by_angle(lane, &small, &any));
        }
        for lane in 0..N {
            self.0[lane] = small(self.0[lane]);
        }
        self
    }
}

#[cfg(feature = "std")]
std::thread_local! {
    static INEXACT_RUNS: core::cell::Cell<usize> = const { core::cell::Cell::new(0) };
}

impl<M: Mode> Workspace<M> {
    /// A forward sweep calls this if its value may differ from the plain function's.
    #[inline(always)]
    pub fn note_fast_math(&mut self) {
        Exactness::lose();
    }
}

/// Tells whether a value may have other bits than in another tier, because of `fast_math` or a parallel sum.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Exactness(usize);

impl Exactness {
    #[inline]
    pub(crate) fn from_now() -> Self {
        #[cfg(feature = "std")]
        return Self(INEXACT_RUNS.get());
        #[cfg(not(feature = "std"))]
        return Self(0);
    }

    /// Whether this thread has run no such sweep since.
    #[inline]
    pub(crate) fn holds(self) -> bool {
        self == Self::from_now()
    }

    #[inline(always)]
    pub(crate) fn lose() {
        #[cfg(feature = "std")]
        INEXACT_RUNS.set(INEXACT_RUNS.get().wrapping_add(1));
    }
}

impl Default for Exactness {
    #[inline]
    fn default() -> Self {
        Self::from_now()
    }
}
