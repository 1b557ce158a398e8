//! The run time of the general tier.

mod local;
mod reverse;
mod tape;

pub use reverse::Rev;
pub use tape::{Adjoints, Opaque, Recording, Slot, Tape};
