//! Passes over the sweeps, after the reverse transformation.

mod shadows;
mod vectorise;

pub use shadows::keep_shadows;
pub use vectorise::vectorise;
