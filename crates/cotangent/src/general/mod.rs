//! The run time of the general tier.

mod cast;
mod companion;
mod field_stores;
mod fields;
mod formula;
mod forward;
mod gradient;
mod handles;
mod input;
mod leaning;
mod level;
mod lift;
pub(crate) mod local;
mod lockstep;
mod lookup;
mod lower;
mod nested;
mod objective;
mod once;
mod primitive;
mod pullback;
mod referent;
mod refusals;
mod reverse;
mod second_order;
mod shelf;
mod shift;
mod sparse;
mod std_traits;
mod stop;
mod table;
mod tape;
mod types;
mod warm;

pub use cast::*;
pub use companion::*;
pub use field_stores::*;
pub use fields::*;
pub use formula::{Formula, Results, inlined};
pub(crate) use formula::{MOST_LANES, apply_formula, unguarded};
pub use forward::*;
pub use gradient::*;
pub use handles::*;
pub use input::*;
pub use leaning::{Swayed, Unswayed};
pub use level::*;
pub use lift::*;
pub(crate) use lockstep::refuse_communication;
pub use lower::*;
pub use nested::*;
pub use objective::*;
pub use once::{Once, shared_cell};
pub use primitive::Primitive;
pub use pullback::*;
pub use referent::*;
pub use refusals::*;
pub use reverse::Rev;
pub use second_order::*;
pub use shift::*;
pub(crate) use sparse::Sparse;
pub use std_traits::*;
pub use stop::*;
pub use table::{Table, captures_nothing, promoted, untyped_cell};
#[cfg(any(feature = "nalgebra", feature = "ndarray"))]
pub(crate) use tape::operands::Places;
#[cfg(feature = "rayon")]
pub(crate) use tape::strands;
pub use tape::{Adjoints, Opaque, Recording, Slot, Tape};
pub use types::*;
pub(crate) use warm::Warm;

/// The traits behind Note [Probes], without their names.
pub mod probes {
    pub use super::{
        ByValue as _, Copied as _, Entering as _, Fieldwise as _, IfEmpty as _, Inner as _, LiftedDefault as _,
        MaybeTwin as _, OtherCast as _, Passed as _, PlainCast as _, Primitive as _, Refused as _, Structured as _,
        Uncloneable as _, Unconvertible as _, Uncut as _, Unlifted as _, Unlowered as _, Unproven as _, Unshifted as _,
        Unwritten as _, WithoutTwin as _,
    };
    pub use crate::interop::OtherComparand as _;
    #[cfg(feature = "nalgebra")]
    pub use crate::interop::OtherFactors as _;
    pub use crate::interop::divert::{Unchosen as _, Undiverted as _, Unruled as _};
    #[cfg(feature = "nalgebra")]
    pub use crate::interop::nalgebra::inference::WithoutEntries as _;
    #[cfg(any(feature = "nalgebra", feature = "ndarray"))]
    pub use crate::interop::operands::NoArray as _;
    #[cfg(any(feature = "nalgebra", feature = "ndarray"))]
    pub use crate::interop::receivers::{Borrowed as _, Consumed as _};
    pub use crate::params::OtherAssignee as _;
    pub use crate::rules::{Unkept as _, Unwatched as _};
    pub use crate::special::outcome::GenericOutcome as _;
    pub use crate::threads::Serial as _;
}
