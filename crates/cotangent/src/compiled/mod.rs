//! What the compiled tier's sweeps run on.

mod arrays;
pub mod audit;
mod boundary;
mod checkpoint;
mod dispatch;
mod explain;
mod fast;
mod lanes;
mod link;
mod parallel;
mod references;
mod roots;
mod rules;
mod stack;
mod workspace;

#[cfg(feature = "rayon")]
pub(crate) use boundary::replace_sweeps_allowed;
#[cfg(feature = "std")]
pub use boundary::without_sweeps;
pub use boundary::{take_direct_products, take_direct_run};
pub use explain::{Explanation, Tier};
pub(crate) use fast::Exactness;

/// What the code around sweeps needs: twins, call macros and the derive.
pub mod bridge {
    pub use super::boundary::{
        Argument, Fields, Given, Intake, Join, Offer, Outlet, Returned, Shape, Wanted, gradient, products,
    };
    pub use super::boundary::{Cursor, Paired, Pairing, Sweeping, Transfer};
    pub use super::boundary::{Moving, Operand, Sought, fused_gradient, fused_jvp, fused_twin};
    pub use super::link::{absent, callee, constant_as};
    pub use super::rules::{Passage, reverse_block, reverse_operation};

    /// The fall-backs for types that cannot cross, without their names.
    pub mod probes {
        pub use super::super::boundary::{
            Refusing as _, Unjoinable as _, Unpaired as _, Unreadable as _, Unshaped as _,
        };
    }
}

/// All that is in scope in a module of sweeps.
pub mod sweeps {
    pub use super::arrays::{Sink, Source, Store, Window, WordCells, check_index, independent, offset};
    pub use super::boundary::{Call, Crossing, Entry, Exchange, Fused, Given, Shape};
    pub use super::dispatch::{apart, with_vector_unit, with_widest_vector_unit};
    pub use super::explain::{Explanation, explanation};
    pub use super::lanes::{Lanes, Mask, times};
    pub use super::link::{Asked, Sweeps, callee};
    pub use super::parallel::{HAS_THREADS, ParallelLoop};
    pub use super::references::{Extent, Reference};
    pub use super::roots::{Frozen, Heap, Origin, Root};
    pub use super::workspace::Workspace;
    pub use crate::general::Registered;
    pub use crate::scalar::{Mode, Num, constant, convert, fast, partials, value};
    pub use crate::special;
}
