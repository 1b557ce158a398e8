//! What can be told from tokens alone.

mod attributes;
mod depth;
mod groups;
pub mod names;
mod runtime;
mod signatures;
mod tokens;
mod walk;

pub use attributes::{
    Marking, Options, Rule, cfgs, checkpoint, derives_differentiable, has_no_derivative, inherited, marking, misplaced,
    rule, take_marking,
};
pub use depth::check_depth;
pub use groups::with_visible_groups;
pub use runtime::{import_alias, private, private_at, runtime, runtime_name, through_alias};
pub use signatures::{
    Passing, bare, generic_arguments, input_type, is_abstract, is_floatless, is_free, is_unit, may_borrow, referent,
    typed_parameters, with_arguments, without_bounds_on_self,
};
pub use tokens::{
    Key, continues_path, generated, is_punct, located, mentions, mentions_before, numbered, one_or_tuple, regroup,
    respanned, row, substitute, without_clippy,
};
pub use walk::{visit, visit_mut};
