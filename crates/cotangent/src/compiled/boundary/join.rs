//! Decides whether a twin on the tape calls its compiled sweeps in place of its own body.

use core::any::TypeId;
use core::marker::PhantomData;

use super::argument::Returned;
use super::{Crossing, Entry};
use crate::general::Taped;
use crate::scalar::Mode;

/// With fewer elements than this, one loop over them is quicker on the tape.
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

impl<M: Mode, R: Returned> Join<M, R> {
    /// Runs the compiled function in place of its twin, where that is possible and pays.
    #[inline(always)]
    pub fn try_compiled<E: Entry<Arguments, Roots: Send + 'static>, Arguments>(
        self,
        _: E,
        arguments: Arguments,
    ) -> Option<R> {
        let is_possible = TypeId::of::<M>() == TypeId::of::<Taped>() && E::IS_READY;
        let may_pay = match E::CROSSING {
            Crossing::Never => false,
            Crossing::WhenLong => E::elements(&arguments) >= SHORTEST,
            Crossing::First | Crossing::Always => true,
        };
        match is_possible && may_pay {
            #[cfg(feature = "std")]
            true => super::node::cross::<E, _, _>(arguments),
            _ => None,
        }
    }
}
