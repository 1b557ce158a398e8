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
    static HAS_RUN: core::cell::Cell<bool> = const { core::cell::Cell::new(false) };
}

impl<M: Mode> Workspace<M> {
    /// A forward sweep calls this if its value may differ from the plain function's.
    #[inline(always)]
    pub fn note_fast_math(&mut self) {
        #[cfg(feature = "std")]
        HAS_RUN.set(true);
    }
}

/// Whether this thread has run a sweep under `fast_math` since it last asked.
#[cfg(feature = "std")]
pub(crate) fn take_fast_math_run() -> bool {
    HAS_RUN.replace(false)
}
