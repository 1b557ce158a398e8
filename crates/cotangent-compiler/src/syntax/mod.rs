//! What can be told from tokens alone.

mod attributes;
mod depth;
mod groups;
pub mod names;
mod tokens;

pub use attributes::{Marking, Options, Rule, cfgs, derives_differentiable, inherited, marking, rule, take_marking};
pub use depth::check_depth;
pub use groups::with_visible_groups;
pub use tokens::{Key, generated, located, mentions, private, private_at, respanned, substitute, without_clippy};
