//! Passes over the sweeps, after the reverse transformation.

mod fuse;
mod pieces;
mod products;
mod shadows;
mod stencils;
mod vectorise;
mod widen;

pub use fuse::{fuse, is_formula};
pub use pieces::cut_into_pieces;
pub use products::fuse_products;
pub use shadows::keep_shadows;
pub use stencils::vectorise_stencils;
pub use vectorise::vectorise;
