//! Joins the compiled tier to everything else: to the units that it calls, to twins, and to the call macros.
//!
//! Each function of a unit gets a *handle*, a type that is found by the function's key. It has the function's sweeps,
//! its entry and its explanation, and it exists even if the function was declined, since others name it before that is
//! known. See Note [Asking for signatures] in the run-time crate.

mod assemble;
mod candidates;
mod cells;
mod chain;
mod checkpoint;
mod compile;
mod crossing;
mod derive;
mod direct;
mod entry;
mod explain;
mod fused;
mod handle;
mod join;
mod parallel;
mod plain_types;
mod record;
mod references;
mod rule_sweeps;
mod rules;
mod shapes;
mod wrapper;
mod writing;

pub use candidates::method_key;
pub use chain::{function_arms, link, start};
pub use derive::{Variant, boundary_impls, paired_impl};
pub use direct::{direct_gradient, direct_products};
pub use explain::explain;
pub use fused::Fusible;
pub use join::join;

use proc_macro2::TokenStream;
use quote::quote;

/// The path of what the code around sweeps needs.
fn bridge() -> TokenStream {
    let private = crate::syntax::private();
    quote!(#private::bridge)
}
