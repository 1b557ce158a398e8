//! `nalgebra`'s types in differentiated code.

mod matrices;
