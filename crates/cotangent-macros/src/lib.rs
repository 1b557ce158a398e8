//! The procedural macros of `cotangent`, which re-exports and documents them.
