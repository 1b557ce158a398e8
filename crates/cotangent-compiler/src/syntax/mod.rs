//! What can be told from tokens alone.

mod attributes;
mod depth;
mod groups;
pub mod names;
mod runtime;
mod tokens;
mod walk;

pub use attributes::{Marking, Options, Rule, cfgs, derives_differentiable, inherited, marking, rule, take_marking};
pub use depth::check_depth;
pub use groups::with_visible_groups;
pub use runtime::{import_alias, private, private_at, runtime, runtime_name, through_alias};
pub use tokens::{Key, generated, located, mentions, respanned, substitute, without_clippy};
pub use walk::{visit, visit_mut};
