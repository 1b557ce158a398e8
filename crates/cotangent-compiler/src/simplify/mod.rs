//! Passes that make a function cheaper without changing its value, before it is differentiated.

mod constants;
mod copies;
mod dead;
mod extremes;
mod fills;
mod fold;
mod fuse;
mod hoist;
mod inline;
mod promote;
mod roots;
mod scratch;
mod searches;
mod split;
mod stores;
mod unroll;

pub use copies::move_copies;
pub use extremes::narrow_extremes;
pub use fills::remove_fills;
pub use fuse::fuse_loops;
pub use hoist::hoist;
pub use inline::{callees_first, inline};
pub use promote::promote;
pub use roots::{FrozenEscapes, assign_roots};
pub use scratch::privatise_scratch;
pub use searches::stage_searches;
pub use split::split_loops;
pub use stores::remove_dead_stores;
pub use unroll::unroll;

use crate::ir::Function;

/// Folds what is known and removes what is dead. Every other pass leaves this work to it.
pub fn clean(function: &mut Function) {
    const MOST_ROUNDS: usize = 4;
    for _ in 0..MOST_ROUNDS {
        let size = function.body.size();
        fold::fold(function);
        dead::remove_dead(function);
        if function.body.size() == size {
            break;
        }
    }
}
