//! Calls whose inputs are whole matrices. The entries of one mostly have consecutive slots, and then need no list.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::Range;

use super::recording::{foreign_number, with_log};
use super::sweep::AdjointStore;
use super::{Log, Pullback, Slot, Tape};
use crate::scalar::{Mode, Num};

/// Where the entries of an operand are on the tape.
pub(crate) enum Places {
    From(Slot),
    Listed(Vec<Slot>),
}

impl Places {
    /// `None` if every entry is a constant.
    pub(crate) fn of(slots: impl Iterator<Item = Slot> + Clone) -> Option<Self> {
        let first = slots.clone().next()?;
        let step = u64::from(!first.is_none());
        // This has no early exit, so that it is vectorised.
        let (strays, _) =
            slots.clone().fold((0, first.0), |(strays, next), slot| (strays | slot.0 ^ next, next + step));
        if strays == 0 { (!first.is_none()).then_some(Self::From(first)) } else { Some(Self::Listed(slots.collect())) }
    }

    fn is_foreign<M: Mode>(&self, log: &Log<M>) -> bool {
        match self {
            Self::From(first) => log.is_foreign(*first),
            Self::Listed(slots) => slots.iter().fold(false, |has, &slot| has | log.is_foreign(slot)),
        }
    }
}

type Cotangents<M> = Vec<Num<f64, M>>;

pub(super) struct OnOperands<M> {
    places: Vec<Places>,
    #[expect(clippy::type_complexity, reason = "it is named once")]
    pullback: Box<dyn Fn(&[Num<f64, M>]) -> Vec<Cotangents<M>> + Send>,
}

impl<M: Mode> OnOperands<M> {
    pub(super) fn sweep(&self, outputs: Range<usize>, cotangents: &mut (impl AdjointStore<M> + ?Sized)) {
        for (places, terms) in self.places.iter().zip((self.pullback)(cotangents.of(outputs))) {
            match places {
                Places::From(first) => cotangents.add_each(first.index(), &terms),
                Places::Listed(slots) => {
                    let active = slots.iter().zip(terms).filter(|(slot, _)| !slot.is_none());
                    active.for_each(|(slot, term)| cotangents.add(slot.index(), term));
                }
            }
        }
    }
}

impl<M: Mode> Tape<M> {
    /// Like [`Tape::call`]. From the outputs' cotangents, `pullback` gives those of each operand.
    pub(crate) fn call_on_operands(
        places: Vec<Places>,
        outputs: usize,
        pullback: impl Fn(&[Num<f64, M>]) -> Vec<Cotangents<M>> + Send + 'static,
    ) -> Slot {
        let first = with_log(|log: &mut Log<M>| {
            if places.iter().any(|places| places.is_foreign(log)) {
                foreign_number();
            }
            log.push_call(outputs, Pullback::OnOperands(OnOperands { places, pullback: Box::new(pullback) }))
        });
        first.unwrap_or_else(|| foreign_number())
    }
}
