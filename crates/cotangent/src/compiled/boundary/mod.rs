//! Where Rust values enter the workspace and leave it again.
//!
//! A compiled function's arguments are copied into one record in the heap, in the layout that its [`Shape`]s give, and
//! its result is read from another. A value that does not have the expected shape is refused before anything has run,
//! and the general tier takes over.

mod argument;
mod cursor;
mod direct;
mod exchange;
mod fused;
mod given;
mod join;
#[cfg(feature = "std")]
mod node;
mod paired;
mod products;
mod scalars;
mod shape;
mod sweeping;
mod variants;

pub use argument::{Argument, Fields, Returned};
pub use cursor::{Cursor, Transfer};
pub use direct::{gradient, take_direct_run};
pub use exchange::{Exchange, Intake, Outlet, Record};
pub use fused::{Fused, fused_gradient, fused_jvp, fused_twin};
pub use given::{Given, Offer, Refusing, Unreadable, Wanted};
pub use join::{Join, Unjoinable};
#[cfg(feature = "rayon")]
pub(crate) use node::replace_sweeps_allowed;
#[cfg(feature = "std")]
pub use node::without_sweeps;
pub use paired::{Paired, Pairing, Unpaired};
pub use products::{products, take_direct_products};
pub use scalars::{Moving, Operand, Sought, Unshaped};
pub use shape::Shape;
pub use sweeping::Sweeping;

use crate::scalar::{Mode, Plain};

/// The way into a compiled function, given a tuple of [`Given`] arguments. The defaults are for one that was declined.
pub trait Entry<Arguments, M: Mode = Plain> {
    /// The roots of its borrowed slices.
    type Roots: Copy;

    const IS_READY: bool = false;
    const KEY: u64 = 0;
    const RESULT: Shape = Shape::Record("", &[]);
    const CROSSING: Crossing = Crossing::Never;

    /// Carries the shadows of the output record to those of the input record, and of all that they point to.
    const REVERSE: fn(&mut Exchange<M>, Call<Self::Roots>) = |_, _| {};

    /// How many elements the sequences among the arguments have, not counting nested ones.
    fn elements(_: &Arguments) -> usize {
        0
    }

    fn forward(_: &mut Exchange<M>, _: Arguments) -> Option<Call<Self::Roots>> {
        None
    }
}

/// A forward sweep that has run.
#[derive(Clone, Copy)]
pub struct Call<Roots> {
    pub input: Record,
    pub output: Record,
    pub roots: Roots,
}

/// When a caller on the tape gains by copying its arguments across.
#[derive(Clone, Copy, PartialEq)]
pub enum Crossing {
    /// The function does too little.
    Never,
    /// It may read only a little of a long argument, so many calls would be quadratic. The first on a tape is safe.
    First,
    /// It loops once over each sequence that it is given, which pays if they are long.
    WhenLong,
    /// It does much with each argument, unless a call shows otherwise.
    Always,
}
