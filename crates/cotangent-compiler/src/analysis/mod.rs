//! Facts about a function. An analysis changes nothing, and holds until the function changes.

mod activity;
mod aliases;
mod effects;
pub mod methods;
mod outline;
mod pointers;
mod sums;

pub use activity::{Activity, reachable};
pub use aliases::{Aliases, Class};
pub use effects::{Effect, effect, is_cheap, is_fast_function, uses_tape};
pub use outline::{Outline, Place};
pub use pointers::{Pointers, Visit, has_call, visits};
pub use sums::accumulator;
