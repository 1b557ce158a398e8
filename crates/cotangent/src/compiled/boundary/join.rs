//! Decides whether a twin on the tape calls its compiled sweeps in place of its own body.

use core::marker::PhantomData;

#[cfg(feature = "std")]
use {
    super::{Crossing, Entry, Returned},
    crate::scalar::Mode,
};

/// With fewer elements than this, one loop over them is quicker on the tape.
#[cfg(feature = "std")]
const SHORTEST: usize = 24;

/// The result type of a twin in mode `M`. The inherent method wins wherever that is [`Returned`].
pub struct Join<M, R>(pub PhantomData<(M, R)>);

pub trait Unjoinable<R>: Sized {
    #[inline(always)]
    fn try_compiled<E, Arguments>(self, _: E, _: Arguments) -> Option<R> {
        None
    }
}

impl<M, R> Unjoinable<R> for Join<M, R> {}

#[cfg(feature = "std")]
impl<M: Mode, R: Returned> Join<M, R> {
    /// Runs the compiled function in place of its twin, where that is possible and pays.
    #[inline(always)]
    pub fn try_compiled<E: Entry<Arguments, M::Swept, Roots: Send + 'static>, Arguments>(
        self,
        _: E,
        arguments: Arguments,
    ) -> Option<R> {
        // A constant condition keeps rustc from generating sweeps that cannot be called.
        if const { M::IS_TAPED && E::IS_READY && !matches!(E::CROSSING, Crossing::Never) } {
            let is_short = E::CROSSING == Crossing::WhenLong && E::elements(&arguments) < SHORTEST;
            if is_short || !super::node::may_cross::<M::Swept>(E::KEY) {
                return None;
            }
            return super::node::cross::<E, _, _, M::Swept>(arguments);
        }
        None
    }
}
