//! Tells a call macro, by which traits are in scope, whether it stands in differentiated code. See Note [Probes].
//!
//! A twin tells each call that it sees. The numbers of a call that it does not see would have the type of the outer
//! call's, and their derivatives would be confused.

pub struct Level;

pub trait Outermost: Sized {
    #[inline(always)]
    fn enter_level(self) {}
}

impl Outermost for &Level {}

#[diagnostic::on_unimplemented(
    message = "the differentiated code around this derivative cannot see it",
    note = "call the macro directly and by its own name, or move it into a `#[differentiable]` function"
)]
pub trait Nestable {}

/// In scope in every twin.
pub trait Inner: Sized {
    fn enter_level(self)
    where
        Self: Nestable,
    {
    }
}

impl Inner for Level {}
