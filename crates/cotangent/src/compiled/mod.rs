//! What the compiled tier's sweeps run on.

mod arrays;
pub mod audit;
mod lanes;
mod roots;
mod workspace;

/// All that is in scope in a module of sweeps.
pub mod sweeps {
    pub use super::arrays::{Borrowed, Sink, Source, Store, Window, WordCells, check_index, independent, offset};
    pub use super::lanes::{Lanes, with_vector_unit};
    pub use super::roots::{Heap, Root};
    pub use super::workspace::Workspace;
    pub use crate::scalar::{Mode, Num, constant, convert, partials, times, value};
}
