//! The run time of custom rules: functions that a mode applies whole, without seeing their bodies.

mod block;
mod calling;
mod declining;
mod flat;
mod kept;

pub use block::{Block, Linearised};
pub(crate) use block::{apply_forward, apply_plain, apply_reverse, apply_whole};
pub use calling::{Calling, Form, Unmentioned, Unwatched};
#[cfg(feature = "rayon")]
pub(crate) use declining::replace_may_decline;
pub(crate) use declining::unless_declined;
pub use flat::{Flat, Refill};
pub use kept::{Arena, Keepable, Kept, Lent, Unkept};

use crate::general::Registered;

/// Registers the rule of the function with key `K`, which its twin and its sweeps share.
pub struct Rules<const K: u64>;

#[inline(always)]
pub const fn rule<const K: u64, Handle>() -> Handle
where
    Rules<K>: Registered<Handle>,
{
    <Rules<K> as Registered<Handle>>::HANDLE
}
