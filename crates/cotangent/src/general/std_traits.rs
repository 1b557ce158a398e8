//! `Clone` and `Default` of a derived type's twin, whether the original's are derived or written by hand.

use crate::scalar::Mode;
use crate::tangent::{Constants, Differentiable, Lower};

/// Clones a field of a twin whose `Clone` impl exists only if the field has one. See Note [Probes].
pub struct Cloning<'a, T>(pub &'a T);

impl<T: Clone> Cloning<'_, T> {
    #[inline(always)]
    pub fn field(self) -> T {
        self.0.clone()
    }
}

pub trait Uncloneable<T> {
    fn field(self) -> T;
}

impl<T> Uncloneable<T> for Cloning<'_, T> {
    fn field(self) -> T {
        panic!("a hand-written `impl Clone` needs `#[differentiable]`")
    }
}

/// What a twin's `Clone` does, unless an annotated impl has given it an inherent method of this name.
pub trait Fieldwise {
    fn __clone(&self) -> Self;
}

/// What a twin's `Default` does, unless an annotated impl has given it an inherent function of this name.
pub trait LiftedDefault<M> {
    fn __default() -> Self;
}

impl<M: Mode, T: Lower<M, Plain: Default + Differentiable<Twin<M> = T>>> LiftedDefault<M> for T {
    fn __default() -> T {
        T::Plain::default().__twin::<M>(&mut Constants::default())
    }
}
